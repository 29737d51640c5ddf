import { isNamed } from '../aws-sdk.ts';
import { ThinkstepsError } from '../errors.ts';
import { sleep } from '../time.ts';

const THROTTLING = [
  'ProvisionedThroughputExceededException',
  'RequestLimitExceeded',
  'ThrottlingException',
  'SlowDown',
];
/** About a minute in all: time for an on-demand table to split a hot partition. */
const MAX_ATTEMPTS = 32;

/** Retries on throttling. The SDK alone gives up within seconds, and at once when its retry quota is spent. */
export async function patiently<T>(request: (attempt: number) => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await request(attempt);
    } catch (error) {
      if (!isNamed(error, ...THROTTLING)) throw error;
      if (attempt === MAX_ATTEMPTS) {
        const message = `AWS keeps throttling the store (${error.name}). Resume with a lower --concurrency.`;
        throw new ThinkstepsError('store_throttled', message, { cause: error });
      }
      await backOff(attempt);
    }
  }
}

export function backOff(attempt: number): Promise<void> {
  return sleep(Math.random() * Math.min(5000, 10 * 2 ** attempt));
}
