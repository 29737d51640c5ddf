import { setMaxListeners } from 'node:events';
import { ThinkstepsError } from './errors.ts';
import { MAX_TIMER_MS } from './time.ts';

export const DEADLINE_EXCEEDED = 'deadline_exceeded';

export interface Deadline {
  /** In epoch milliseconds. */
  at: number;
  /** Aborts at that time, or when the caller gives up. */
  signal: AbortSignal;
}

/** Gives `work` a deadline, which it must heed itself. The time counts from `since`. */
export async function withDeadline<T>(
  {
    timeoutMs = Infinity,
    since = Date.now(),
    signal,
  }: { timeoutMs?: number; since?: number; signal?: AbortSignal },
  work: (deadline: Deadline) => Promise<T>,
): Promise<T> {
  signal?.throwIfAborted();
  const abort = new AbortController();
  // Each request in flight listens.
  setMaxListeners(0, abort.signal);
  const giveUp = () => abort.abort(signal?.reason);
  const expire = () =>
    abort.abort(new ThinkstepsError(DEADLINE_EXCEEDED, `There was no answer within ${timeoutMs / 1000} s.`));
  const at = since + timeoutMs;
  const timer = timeoutMs > MAX_TIMER_MS ? undefined : setTimeout(expire, Math.max(0, at - Date.now()));
  signal?.addEventListener('abort', giveUp);
  try {
    return await work({ at, signal: abort.signal });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', giveUp);
  }
}

/** Settles as `promise` does, or fails with the signal's reason as soon as it aborts. */
export function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const onAbort = () => reject(signal.reason);
    if (signal.aborted) onAbort();
    signal.addEventListener('abort', onAbort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', onAbort));
  });
}
