/** Puts into words an error that a state machine has caught. */
import { z } from 'zod';
import type { Context } from './context.ts';
import type { ErrorInfo } from './run.ts';

export const Caught = z.object({ Error: z.string().optional(), Cause: z.string().optional() });
export type Caught = z.infer<typeof Caught>;

const LESS_AT_ONCE = 'Resume with a lower --concurrency, or give the function more memory.';
const OUT_OF_TIME = `A handler ran out of time. ${LESS_AT_ONCE}`;
const OUT_OF_MEMORY = `A handler ran out of memory. ${LESS_AT_ONCE}`;

/** Lambda's names for a handler that it ended or never began. Such a handler stores no error of its own. */
const BY_LAMBDA: Record<string, string> = {
  'Sandbox.Timedout': OUT_OF_TIME,
  'Runtime.OutOfMemory': OUT_OF_MEMORY,
  'Runtime.ExitError': `A handler's process ended, most likely for lack of memory. ${LESS_AT_ONCE}`,
  'Lambda.Unknown': `A handler ran out of time or memory. ${LESS_AT_ONCE}`,
  'Lambda.TooManyRequestsException':
    "The account's Lambda concurrency stayed full. Resume when fewer runs are going, or raise that quota.",
};

/** A failed child execution arrives as `States.TaskFailed`, with its own error inside the cause. */
function innermost(error: Caught): Caught {
  try {
    const inner: Caught = JSON.parse(error.Cause ?? '');
    return inner.Error ? innermost(inner) : error;
  } catch {
    return error;
  }
}

export async function explain({ at, items }: Context, error: Caught): Promise<ErrorInfo> {
  const { Error: name = '', Cause: cause = '' } = innermost(error);
  const asGiven = `${name}: ${cause.slice(0, 500)}`;
  const code = 'execution_failed';
  if (Object.hasOwn(BY_LAMBDA, name)) return { code, message: `${BY_LAMBDA[name]} (${name})` };
  // An earlier crash that a retry got over is not the cause of an error that AWS names.
  if (/^(Lambda|Runtime|StepFunctions)\./.test(name)) return { code, message: asGiven };
  return { code, message: (await items.crash(at.epoch).get()) ?? asGiven };
}
