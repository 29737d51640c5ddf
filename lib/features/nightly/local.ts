import type { Host } from '../../engine/host.ts';
import { newRunId } from '../../engine/start.ts';
import { type NightRecord, nightKey, recentNights } from './night.ts';
import { sweepTemplates } from './put.ts';
import { allSchedules, checkFormat, type ScheduleRecord } from './record.ts';
import { type OnNight, reportNights } from './report.ts';
import { type NightOptions, startNight } from './start-night.ts';
import { nextTime } from './timer.ts';

interface LocalOptions extends NightOptions {
  /** Called once for each night that has ended, could not start or was missed. */
  onNight: OnNight;
  /** What failed is tried again at the next look. */
  onError?(error: unknown): void;
}

const LOOK_MS = 10_000;
/** A night later than this is missed, so that starting a server does not spend money by surprise. */
const LATE_MS = 60 * 60_000;

async function recordMissed({ store }: Host, schedule: string, first: Date, until: Date): Promise<void> {
  const [runId, missedUntil] = [newRunId(first, schedule), until.toISOString()];
  const message = `No "thinksteps serve" was running. This night and any others up to ${missedUntil} are not made up.`;
  await store.swap(nightKey(schedule, runId), undefined, {
    schedule,
    runId,
    time: first.toISOString(),
    claimedAt: Date.now(),
    refusal: { code: 'missed', message },
    missedUntil,
  } satisfies NightRecord);
}

async function startDue(host: Host, schedule: ScheduleRecord, options: NightOptions): Promise<void> {
  const now = new Date();
  const tooLate = new Date(+now - LATE_MS);
  const [last] = await recentNights(host.store, schedule.name, 1);
  const done = Math.max(Date.parse(schedule.updatedAt), last ? Date.parse(last.missedUntil ?? last.time) : 0);
  let next = nextTime(schedule, new Date(done));
  if (next && next <= tooLate) {
    await recordMissed(host, schedule.name, next, tooLate);
    next = nextTime(schedule, tooLate);
  }
  let due: Date | undefined;
  for (; next && next <= now; next = nextTime(schedule, next)) due = next;
  if (due) await startNight(host, schedule.name, due, options);
}

/**
 * Starts nights as they fall due and reports them as they end. All that it knows is in the store, so it sees
 * what other processes add and remove, and two servers on one store make one run of a night.
 */
export function runLocalSchedules(host: Host, options: LocalOptions): { stop(): Promise<void> } {
  const { onNight, onError = console.error } = options;
  async function attend(schedule: ScheduleRecord) {
    await startDue(host, checkFormat(schedule), options);
    await reportNights(host, schedule.name, onNight);
    await sweepTemplates(host.store, schedule);
  }
  async function look() {
    for await (const schedule of allSchedules(host.store)) await attend(schedule).catch(onError);
  }
  let looking: Promise<void> | undefined;
  const tick = () => {
    looking ??= look()
      .catch(onError)
      .finally(() => {
        looking = undefined;
      });
  };
  const interval = setInterval(tick, LOOK_MS);
  tick();
  return {
    async stop() {
      clearInterval(interval);
      await looking;
    },
  };
}
