import { Cron } from 'croner';
import { InputError } from '../../errors.ts';
import { readCron } from './cron.ts';

export interface Timing {
  cron: string;
  timeZone: string;
}

/** What starts a schedule's nights. Both operations are safe to repeat. */
export interface Timer {
  set(name: string, timing: Timing): Promise<void>;
  remove(name: string): Promise<void>;
}

/** `runLocalSchedules` reads the store, so there is nothing to tell it. */
export const localTimer: Timer = { set: async () => {}, remove: async () => {} };

const MINUTE_MS = 60_000;
/** How far daylight saving turns a clock back, somewhere in the world. */
const SHIFTS_MS = [30, 60, 120].map((minutes) => minutes * MINUTE_MS);

function clockIn(timeZone: string): Intl.DateTimeFormat {
  const unknown = new InputError(
    'invalid_schedule',
    `"${timeZone}" is no time zone. Give an IANA name, such as Europe/Paris or UTC.`,
  );
  // Newer Nodes take an offset such as +02:00, which AWS does not.
  if (!/^[A-Za-z]/.test(timeZone)) throw unknown;
  try {
    return new Intl.DateTimeFormat('en-GB', { timeZone, dateStyle: 'short', timeStyle: 'short' });
  } catch {
    throw unknown;
  }
}

/** As on AWS, a time that daylight saving skips does not fire, and one that it repeats fires once. */
export function nextTime({ cron, timeZone }: Timing, after: Date): Date | undefined {
  const clock = clockIn(timeZone);
  const times = new Cron(readCron(cron).standard, { timezone: timeZone });
  const repeats = (time: Date) => SHIFTS_MS.some((ms) => clock.format(+time - ms) === clock.format(time));
  for (let from = after; ; ) {
    const time = times.nextRun(from);
    if (!time) return undefined;
    if (time > after && times.match(time) && !repeats(time)) return time;
    from = new Date(Math.max(+time, +from + MINUTE_MS));
  }
}

export function checkTiming({ cron, timeZone = 'UTC' }: { cron: string; timeZone?: string }): Timing {
  const known = clockIn(timeZone).resolvedOptions().timeZone;
  // On AWS a zone's name is case-sensitive.
  const timing = { cron, timeZone: known.toLowerCase() === timeZone.toLowerCase() ? known : timeZone };
  if (nextTime(timing, new Date())) return timing;
  throw new InputError('invalid_schedule', `The cron "${cron}" never fires. Check its day and month.`);
}
