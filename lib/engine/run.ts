import { InputError } from '../errors.ts';
import type { Model } from '../models/model.ts';
import type { Key, Store } from '../store/store.ts';
import type { Parent } from '../tracing/spans.ts';
import type { Findings } from './outcome.ts';

/** Format 2 packs its rows, and notes the replies that a run reuses and the uploads that it reads. */
export const RUN_FORMAT = 2;

export type Status = 'running' | 'succeeded' | 'failed' | 'stopped' | 'cancelled';

export interface ErrorInfo {
  code: string;
  message: string;
}

/** A run's record. Its format covers all the run's items. */
export interface Run {
  format: 1 | typeof RUN_FORMAT;
  runId: string;
  command: string;
  status: Status;
  error?: ErrorInfo;
  createdAt: string;
  endedAt?: string;
  /** Set if its work ran to the end. Earlier releases did not store it. */
  findings?: Findings;
  /** Counts the run's executions: 1, and one more for each resume. */
  epoch: number;
  /** If two starts race, `starter` shows which one wrote this record. Only that one launches the execution. */
  execution: { id: string; startedAt: number; starter: string; span?: Parent };
  /** Calls that failed because of their prompt in an epoch before this one are tried again. */
  retryFrom: number;
  /** By role, and in an experiment also by `role:name`. */
  models: Partial<Record<string, Model>>;
  /** The prices that its request gave, as it gave them. */
  prices?: string[];
  concurrency: number;
  /** Whether replies that other runs paid for may be reused. */
  cache: boolean;
  /** The schedule that started it. */
  schedule?: string;
  /** The SHA-256 of each upload that it was started from. */
  uploads?: string[];
  /** The digest of the idempotency key that it was started under. */
  startKey?: string;
  /** Its deletion has begun, so some of its items may be gone. */
  deleting?: boolean;
}

export const RUNS = 'runs';
export const runKey = (runId: string): Key => ({ partition: RUNS, id: runId });

export const findRun = async (store: Store, runId: string) => (await store.get<Run>(runKey(runId)))?.value;

export async function getRun(store: Store, runId: string, { deleting = false } = {}): Promise<Run> {
  const run = /^[\w-]{1,64}$/.test(runId) ? await findRun(store, runId) : undefined;
  if (!run)
    throw new InputError(
      'run_not_found',
      `There is no run "${runId}". "thinksteps runs list" shows the ids.`,
    );
  if (run.format > RUN_FORMAT) {
    throw new InputError('run_too_new', `Run ${runId} was made by a newer thinksteps. Upgrade to open it.`);
  }
  if (run.deleting && !deleting) {
    throw new InputError(
      'run_not_found',
      `Run ${runId} is partly deleted. "thinksteps runs delete ${runId}" finishes that.`,
    );
  }
  return run;
}
