import { InputError } from '../errors.ts';
import { toUsd } from '../models/cost.ts';
import { update } from '../store/update.ts';
import { ledgerOf } from './bill.ts';
import { reconcile } from './end.ts';
import type { Host } from './host.ts';
import type { ResumeRequest } from './requests.ts';
import { getRun, type Run, runKey } from './run.ts';
import { executionOf, launch } from './start.ts';

/** Starts a new execution of a run. It finds the finished work in the store and pays for none of it again. */
export async function resumeRun(host: Host, runId: string, options: ResumeRequest = {}): Promise<Run> {
  const { store } = host;
  const ended = await reconcile(host, await getRun(store, runId));
  const busy = new InputError(
    'run_is_running',
    `Run ${runId} is still running. Wait for it, or cancel it first.`,
  );
  if (ended.status === 'running') throw busy;
  if (ended.status === 'succeeded' && !options.failed) return ended;

  const epoch = ended.epoch + 1;
  const execution = executionOf(host, runId, epoch);
  const next: Run = {
    ...ended,
    status: 'running',
    error: undefined,
    endedAt: undefined,
    epoch,
    execution,
    retryFrom: options.failed ? epoch : ended.retryFrom,
    concurrency: options.concurrency ?? ended.concurrency,
  };
  const run = await update<Run>(store, runKey(runId), (now) =>
    now?.epoch === ended.epoch && !now.deleting ? next : undefined,
  );
  if (run?.execution.starter !== execution.starter) throw busy;
  await launch(host, next, options.budget ?? toUsd((await ledgerOf(store, runId)).budget));
  return next;
}
