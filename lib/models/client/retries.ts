import { ThinkstepsError } from '../../errors.ts';
import { backoff } from '../../time.ts';
import { CallError, type RequestError } from '../errors.ts';

const TRIES = 6;
/** Being told to slow down is free and normal, so it gets more patience. */
const RATE_LIMITED_TRIES = 12;
const LONGEST_WAIT_MS = 10 * 60_000;

/** These say nothing about one prompt. When they last, marking row after row as failed would only hide them. */
const ENDS_THE_RUN = new Set(['rate_limited', 'unreachable', 'not_an_api']);

/**
 * What follows a call's nth failed request: the milliseconds to wait before the next one, a `CallError` that
 * gives up on the call, or another error that ends the run.
 */
export function nextStep(error: RequestError, failures: number): number | ThinkstepsError {
  if (error.reach === 'run') return new ThinkstepsError(error.code, error.message);
  if (error.reach === 'prompt') return new CallError(error.code, error.message, false);

  const asked = error.retryAfterMs ?? 0;
  if (asked > LONGEST_WAIT_MS) {
    const minutes = Math.ceil(asked / 60_000);
    return new ThinkstepsError(
      error.code,
      `${error.message} It asks for a wait of ${minutes} minutes; resume then.`,
    );
  }
  if (failures < (error.code === 'rate_limited' ? RATE_LIMITED_TRIES : TRIES)) {
    return asked + backoff(failures, asked > 0 ? 100 : 500, 30_000);
  }
  const message = `${error.message} Gave up after ${failures} tries.`;
  return ENDS_THE_RUN.has(error.code)
    ? new ThinkstepsError(error.code, message)
    : new CallError(error.code, message, true);
}
