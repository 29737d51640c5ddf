import { endRun } from '../../engine/end.ts';
import type { Host } from '../../engine/host.ts';
import { runKey } from '../../engine/run.ts';
import { newRunId, startRun } from '../../engine/start.ts';
import { messageOf, ThinkstepsError } from '../../errors.ts';
import { update } from '../../store/update.ts';
import { withBaseline } from './baseline.ts';
import { type Night, type NightRecord, nightKey, readNight } from './night.ts';
import { findSchedule } from './record.ts';
import { copyTemplate } from './template.ts';

export interface NightOptions {
  /** Throws to refuse a night, as a daily ceiling does. A repeated trigger may ask twice about one run. */
  admit?(run: { runId: string; budget: number }): Promise<unknown>;
}

/**
 * Starts the night that was due at `scheduledTime`; called twice, it makes one run. A night that cannot start
 * is recorded as such, to be reported like any other. Gives nothing if the schedule has been removed.
 */
export async function startNight(
  host: Host,
  name: string,
  scheduledTime: Date,
  { admit }: NightOptions = {},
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
    const { template, terms: settings, warnings } = record.order;
    const save = () => copyTemplate(store, template, runId, record.baseline);
    try {
      await admit?.({ runId, budget: settings.budget });
      await startRun(host, { command: 'experiment', warnings, save }, settings, runId);
    } catch (error) {
      const code = error instanceof ThinkstepsError ? error.code : 'not_started';
      const refusal = { code, message: messageOf(error) };
      // If the run was stored before the error, it is the run that fails. Otherwise the night records why.
      if (await store.get(runKey(runId))) await endRun(store, { runId, epoch: 1 }, refusal);
      else record = (await update<NightRecord>(store, key, (now) => now && { ...now, refusal })) ?? record;
    }
  }
  return (await readNight(host, record)).night;
}
