import { STEP_ERROR_CODES } from '../lwt/errors.ts';
import { type Failure, stands } from '../models/client/call-record.ts';
import { CallError } from '../models/errors.ts';
import type { RowResult } from './items.ts';
import type { At } from './jobs.ts';
import type { ErrorInfo, Run } from './run.ts';

/** An error as a row or a node stores it. */
export function failureOf(error: ErrorInfo, { epoch }: At): Failure {
  return {
    code: error.code,
    message: error.message,
    transient: error instanceof CallError && error.transient,
    epoch,
  };
}

/** For `.catch`: a call that the model client gave up on becomes a value, and any other error is thrown again. */
export const asFailure = (at: At) => (error: unknown) => {
  if (error instanceof CallError) return failureOf(error, at);
  throw error;
};

/** These follow from the prompt's length or from replies that are stored, so another try changes nothing. */
const LASTING = new Set<string>([...STEP_ERROR_CODES, 'prompt_too_long', 'cut_off', 'unreadable_reply']);

export const isLasting = ({ code }: ErrorInfo): boolean => LASTING.has(code);

/** Whether this execution has nothing more to do for a row. */
export const isDone = (row: RowResult | null | undefined, run: Run): row is RowResult =>
  !!row && (!row.failure || stands(row.failure, run));
