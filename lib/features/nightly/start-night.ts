import { endRun } from '../../engine/end.ts';
import type { Host } from '../../engine/host.ts';
import { runKey } from '../../engine/run.ts';
import { newRunId, startRun } from '../../engine/start.ts';
import { messageOf, ThinkstepsError } from '../../errors.ts';
import { update } from '../../store/update.ts';
import { withBaseline } from './baseline.ts';
import { type Night, type NightRecord, nightKey, readNight } from './night.ts';
import { findSchedule, type NightPlan } from './record.ts';
import { copyTemplate } from './template.ts';

export interface NightOptions {
  /** Throws to refuse a night, as a daily ceiling does. A repeated trigger may ask twice about one run. */
  admit?(run: { runId: string; budget: number }): Promise<unknown>;
}

async function begin(
  host: Host,
  { runId, baseline }: NightRecord,
  order: NightPlan,
  { admit }: NightOptions,
) {
  const { template, terms, warnings } = order;
  await admit?.({ runId, budget: terms.budget });
  const save = () => copyTemplate(host.store, template, runId, baseline);
  await startRun(host, { command: 'experiment', warnings, save }, terms, runId);
}

/**
 * Starts the night that was due at `scheduledTime`; called twice, it makes one run. A night that cannot start
 * is recorded as such, to be reported like any other. Gives nothing if the schedule has been removed.
 */
export async function startNight(
  host: Host,
  name: string,
  scheduledTime: Date,
  options: NightOptions = {},
): Promise<Night | undefined> {
  const { store } = host;
  const schedule = await findSchedule(store, name);
  if (!schedule) return undefined;
  const { order, baseline } = await withBaseline(host, schedule);
  const runId = newRunId(scheduledTime, name);
  const key = nightKey(name, runId);
  const time = scheduledTime.toISOString();
  const mine: NightRecord = {
    schedule: name,
    runId,
    time,
    order,
    baseline: baseline?.runId,
    claimedAt: Date.now(),
  };
  let record = (await update<NightRecord>(store, key, (first) => (first ? undefined : mine))) ?? mine;

  if (record.order && !record.refusal && !record.reported && !(await store.get(runKey(runId)))) {
    try {
      await begin(host, record, record.order, options);
    } catch (error) {
      const code = error instanceof ThinkstepsError ? error.code : 'not_started';
      const refusal = { code, message: messageOf(error) };
      // It was recorded, but its execution did not start.
      if (await store.get(runKey(runId))) await endRun(store, { runId, epoch: 1 }, refusal);
      else record = (await update<NightRecord>(store, key, (now) => now && { ...now, refusal })) ?? record;
    }
  }
  return (await readNight(host, record)).night;
}
