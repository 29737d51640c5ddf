import { openGraph } from '../features/script/inspect-graph.ts';
import { readLesson } from '../features/teach/result.ts';
import { mapPool } from '../pool.ts';
import { partitionOf } from '../store/keys.ts';
import type { Store } from '../store/store.ts';
import type { RunEvent } from './events.ts';
import { type Items, itemsOf } from './items.ts';
import { type BatchJob, type ExperimentJob, MAIN_JOB } from './jobs.ts';
import type { Run } from './run.ts';

/** `of` is 0 while it is unknown, and grows as a teaching finds more hard examples. */
export interface Progress {
  done: number;
  of: number;
  unit: 'rows' | 'hard examples' | 'nodes' | 'cells';
}

/** From the events, which are far smaller than the results. A pick's rows are its first batch's. */
async function rowsDone(store: Store, runId: string): Promise<number> {
  const chunks = new Map<number, number>();
  let job: string | undefined;
  for await (const { value } of store.list<RunEvent>(partitionOf(runId), { prefix: 'event#' })) {
    if (value.type !== 'rows') continue;
    job ??= value.job;
    if (value.job === job) chunks.set(value.chunk, Math.max(value.done, chunks.get(value.chunk) ?? 0));
  }
  return [...chunks.values()].reduce((sum, done) => sum + done, 0);
}

/** Judged by each repeat's last chunk, so that the cost does not grow with the rows. */
async function cellsDone(items: Items, { cells }: ExperimentJob): Promise<number> {
  const finished = await mapPool(cells, 16, async ({ repeats }) => {
    for (const { job } of repeats) {
      const { data } = (await items.job(job).need()) as BatchJob;
      if (!(await items.results(job, data.chunks - 1).get())?.every(Boolean)) return false;
    }
    return true;
  });
  return finished.filter(Boolean).length;
}

export async function progressOf(store: Store, run: Run): Promise<Progress> {
  const items = itemsOf(store, run.runId);
  const job = await items.job(MAIN_JOB).need();
  switch (job.kind) {
    case 'teach': {
      const { rounds } = await readLesson(items, MAIN_JOB);
      return { done: rounds.filter(Boolean).length, of: rounds.length, unit: 'hard examples' };
    }
    case 'solve':
    case 'script': {
      const { outcomes, script } = await openGraph(store, run, {});
      const done = [...outcomes.values()].filter(({ value }) => typeof value === 'string').length;
      return { done, of: script.steps.length, unit: 'nodes' };
    }
    case 'experiment':
      return { done: await cellsDone(items, job), of: job.cells.length, unit: 'cells' };
    default:
      return { done: await rowsDone(store, run.runId), of: job.data.rows, unit: 'rows' };
  }
}
