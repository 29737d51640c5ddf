import { randomUUID } from 'node:crypto';
import { itemsOf } from '../../engine/items.ts';
import { MAIN_JOB } from '../../engine/jobs.ts';
import { RUN_FORMAT } from '../../engine/run.ts';
import type { Plan } from '../../engine/run-kind.ts';
import { clearItems } from '../../engine/unfinished-starts.ts';
import { ThinkstepsError } from '../../errors.ts';
import { partitionOf } from '../../store/keys.ts';
import type { Store } from '../../store/store.ts';
import type { ExperimentJob } from '../experiment/job.ts';

/** The items of a run that never starts. They are not changed once stored; a replacement is a new template. */
export interface Template {
  id: string;
  /** The format of runs when it was stored. */
  format: number;
  items: number;
}

const MAIN_ITEM = `job#${MAIN_JOB}`;

export async function storeTemplate(store: Store, plan: Plan): Promise<Template> {
  // No run's id has a colon.
  const id = `template:${randomUUID()}`;
  try {
    await plan.save(itemsOf(store, id));
    let items = 0;
    for await (const _ of store.list(partitionOf(id))) items++;
    return { id, format: RUN_FORMAT, items };
  } catch (error) {
    await clearItems(store, id);
    throw error;
  }
}

/** Every night has a gate, even with no floor and no baseline yet. */
export async function copyTemplate(store: Store, template: Template, runId: string, baseline?: string) {
  if (template.format > RUN_FORMAT)
    throw new ThinkstepsError('schedule_outdated', 'A newer version of thinksteps stored it. Add it again.');
  const gated = (job: ExperimentJob): ExperimentJob => ({ ...job, gate: { ...job.gate, baseline } });
  let copied = 0;
  for await (const { id, value } of store.list(partitionOf(template.id))) {
    const key = { partition: partitionOf(runId), id };
    await store.put(key, id === MAIN_ITEM ? gated(value as ExperimentJob) : value);
    copied++;
  }
  if (copied !== template.items)
    throw new ThinkstepsError('schedule_incomplete', 'Some of its stored data is gone. Add it again.');
}
