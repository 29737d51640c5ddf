import { SFNClient } from '@aws-sdk/client-sfn';
import { isNamed, isReset, TIMEOUTS } from '../../aws-sdk.ts';
import { backoff, type Sleep, sleep } from '../../time.ts';

/** About a minute in all: time for some sixty other machines to be created, at one a second. */
const MAX_ATTEMPTS = 14;

export interface StepFunctions {
  client: SFNClient;
  sleep: Sleep;
}

export function connect(region: string): StepFunctions {
  return { client: new SFNClient({ region, ...TIMEOUTS }), sleep };
}

/** Retries on throttling, on a dead socket, and on the errors named in `passing`. The SDK alone gives up within seconds. */
export async function persist<T>(
  sleep: Sleep,
  request: () => Promise<T>,
  passing: string[] = [],
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await request();
    } catch (error) {
      const passes = isReset(error) || isNamed(error, 'ThrottlingException', ...passing);
      if (attempt === MAX_ATTEMPTS || !passes) throw error;
      await sleep(backoff(attempt, 500, 8000));
    }
  }
}
