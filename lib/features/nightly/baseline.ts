import type { Host } from '../../engine/host.ts';
import { findRun } from '../../engine/run.ts';
import { InputError } from '../../errors.ts';
import type { Store } from '../../store/store.ts';
import { readNight, recentNights } from './night.ts';
import { allSchedules, type Baseline, changeSchedule, type ScheduleRecord } from './record.ts';

export const pinOf = (runId: string, by: Baseline['by']): Baseline => ({
  runId,
  by,
  pinnedAt: new Date().toISOString(),
});

/** Gives a schedule that has no baseline its first night that passed with no answer lost, if there is one yet. */
export async function withBaseline(host: Host, schedule: ScheduleRecord): Promise<ScheduleRecord> {
  if (schedule.baseline) return schedule;
  const { id } = schedule.order.template;
  for (const record of (await recentNights(host.store, schedule.name)).reverse()) {
    // Skip nights from before the experiment was replaced, since their cells may differ.
    if (record.order?.template.id !== id) continue;
    const { night, epoch } = await readNight(host, record);
    if (!night.gate?.passed || night.cells.some(({ lost }) => lost)) continue;
    if ((await findRun(host.store, night.runId))?.epoch !== epoch) continue;
    const baseline = pinOf(night.runId, 'first-night');
    const pinned = await changeSchedule(host.store, schedule.name, (now) =>
      now.baseline || now.order.template.id !== id ? undefined : { ...now, baseline },
    );
    return pinned ?? schedule;
  }
  return schedule;
}

/** Whether this run is the baseline of a schedule, or of a night that is not reported yet. */
export async function isPinned(store: Store, runId: string): Promise<boolean> {
  for await (const { name, baseline } of allSchedules(store)) {
    if (baseline?.runId === runId) return true;
    if ((await recentNights(store, name)).some((night) => night.baseline === runId && !night.reported))
      return true;
  }
  return false;
}

export async function checkNotPinned(store: Store, runId: string): Promise<void> {
  if (!(await isPinned(store, runId))) return;
  const message = `Run ${runId} is a schedule's baseline. Pin another, or remove the schedule.`;
  throw new InputError('run_is_baseline', message);
}
