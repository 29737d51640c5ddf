import { SFNClient } from '@aws-sdk/client-sfn';
import { backoff, type Sleep } from '../../time.ts';

/** By default the SDK waits on a silent connection for ever. */
export const TIMEOUTS = { requestHandler: { connectionTimeout: 5000, socketTimeout: 20_000 } };

/** About a minute in all: time for some sixty other machines to be created, at one a second. */
const MAX_ATTEMPTS = 14;

export interface StepFunctions {
  client: SFNClient;
  sleep: Sleep;
}

export function connect(region: string, sleep: Sleep): StepFunctions {
  return { client: new SFNClient({ region, ...TIMEOUTS }), sleep };
}

const isOneOf = (error: unknown, names: string[]) => error instanceof Error && names.includes(error.name);

/** Outlasts throttling, and any other errors that pass by themselves. The SDK alone gives up within seconds. */
export async function persist<T>(
  sleep: Sleep,
  request: () => Promise<T>,
  passing: string[] = [],
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await request();
    } catch (error) {
      if (attempt === MAX_ATTEMPTS || !isOneOf(error, ['ThrottlingException', ...passing])) throw error;
      await sleep(backoff(attempt, 500, 8000));
    }
  }
}

/** For `.catch`: an error of this name is an answer, not a failure. */
export function allow(name: string) {
  return (error: unknown): undefined => {
    if (!isOneOf(error, [name])) throw error;
  };
}
