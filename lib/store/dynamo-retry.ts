import { isNamed, isReset, SOCKETS } from '../aws-sdk.ts';
import { ThinkstepsError } from '../errors.ts';
import { limited } from '../pool.ts';
import { sleep } from '../time.ts';

const THROTTLING = [
  'ProvisionedThroughputExceededException',
  'RequestLimitExceeded',
  'ThrottlingException',
  'SlowDown',
];
/** About a minute in all: time for an on-demand table to split a hot partition. */
const MAX_ATTEMPTS = 32;
/** Enough to use up a whole pool of dead sockets. */
const MOST_RESETS = SOCKETS + 1;
/** Each is several tries of the SDK's own. */
const MOST_TIMEOUTS = 2;

/**
 * Gives the function through which one client's requests go. The SDK counts the wait for a socket as time spent
 * connecting, so requests wait here instead. And it gives up within seconds, or at once when its retry quota is spent.
 */
export function patientSender() {
  const inTurn = limited(SOCKETS);
  return async <T>(request: (attempt: number) => Promise<T>): Promise<T> => {
    let [throttles, resets, timeouts] = [0, 0, 0];
    for (let attempt = 1; ; attempt++) {
      try {
        return await inTurn(() => request(attempt));
      } catch (error) {
        if (isNamed(error, ...THROTTLING)) {
          if (++throttles === MAX_ATTEMPTS) throw throttled(error);
          await backOff(throttles);
        } else if (isReset(error)) {
          if (++resets === MOST_RESETS) throw error;
        } else if (!isNamed(error, 'TimeoutError') || ++timeouts === MOST_TIMEOUTS) throw error;
      }
    }
  };
}

function throttled(cause: Error): ThinkstepsError {
  const message = `AWS keeps throttling the store (${cause.name}). Resume with a lower --concurrency.`;
  return new ThinkstepsError('store_throttled', message, { cause });
}

export function backOff(attempt: number): Promise<void> {
  return sleep(Math.random() * Math.min(5000, 10 * 2 ** attempt));
}
