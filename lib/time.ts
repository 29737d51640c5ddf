import { setTimeout } from 'node:timers/promises';

/** Injected wherever we wait, so that tests need not. */
export type Sleep = (ms: number, signal?: AbortSignal) => Promise<void>;

/** Node fires a longer timer at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

export const sleep: Sleep = async (ms, signal) => {
  await setTimeout(Math.min(ms, MAX_TIMER_MS), undefined, { signal });
  if (ms > MAX_TIMER_MS) await sleep(ms - MAX_TIMER_MS, signal);
};

/** Exponential backoff for the nth failure, counted from 1, drawn from the upper half of its range. */
export function backoff(failure: number, firstMs: number, mostMs: number): number {
  return Math.min(mostMs, firstMs * 2 ** (failure - 1)) * (0.5 + Math.random() / 2);
}
