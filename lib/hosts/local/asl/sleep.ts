import { setTimeout } from 'node:timers/promises';

/** Node fires a longer timer at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

export async function sleep(ms: number, signal: AbortSignal): Promise<void> {
  for (let left = ms; left > 0; left -= MAX_TIMER_MS) {
    await setTimeout(Math.min(left, MAX_TIMER_MS), undefined, { signal });
  }
}
