import { cancelBatches } from '../models/batch-api/cancel.ts';
import type { BatchApi } from '../models/batches.ts';
import { BUDGET_REACHED, haltLedger } from '../models/budget/ledger.ts';
import { isStoreDown } from '../store/failures.ts';
import type { Store } from '../store/store.ts';
import { update } from '../store/update.ts';
import { recordEvent } from './events.ts';
import type { Host } from './host.ts';
import { type ErrorInfo, getRun, type Run, runKey, type Status } from './run.ts';
import { endRunSpan } from './run-span.ts';

const CANCELLED: ErrorInfo = { code: 'cancelled', message: 'The run was cancelled.' };
const INTERRUPTED: ErrorInfo = {
  code: 'interrupted',
  message: 'The process or execution behind this run ended before the run did.',
};

/** An execution is started just after its run is recorded, and Step Functions may take a moment to know it. */
const START_GRACE_MS = 60_000;

function statusOf(error: ErrorInfo | undefined): Status {
  if (!error) return 'succeeded';
  if (error.code === BUDGET_REACHED) return 'stopped';
  return error.code === CANCELLED.code ? 'cancelled' : 'failed';
}

/**
 * Records how an execution ended, unless the run has ended or been resumed meanwhile. Given a reason for failure,
 * it first halts the ledger to stop the spending. If the ledger had already halted, its reason is recorded instead.
 */
export async function endRun(
  store: Store,
  { runId, epoch }: Pick<Run, 'runId' | 'epoch'>,
  reason?: ErrorInfo,
  findings?: Run['findings'],
) {
  const error = reason && (await haltLedger(store, runId, epoch, reason));
  await update<Run>(store, runKey(runId), (run) =>
    run?.epoch === epoch && run.status === 'running'
      ? { ...run, status: statusOf(error), error, findings, endedAt: new Date().toISOString() }
      : undefined,
  );
  endRunSpan(runId, epoch, error?.code);
}

/** Gives the run, first marking it as interrupted if its execution is gone. It would otherwise seem to run for ever. */
export async function reconcile({ store, executions }: Host, run: Run): Promise<Run> {
  if (run.status !== 'running') return run;
  const state = await executions.stateOf(run.execution.id);
  if (state === 'running' || (state === 'unknown' && Date.now() - run.execution.startedAt < START_GRACE_MS))
    return run;
  try {
    await endRun(store, run, INTERRUPTED);
  } catch (error) {
    if (!isStoreDown(error)) throw error;
    // Its end cannot be recorded, but it can still be listed and read.
    return { ...run, status: 'failed', error: { code: error.code, message: error.message } };
  }
  return getRun(store, run.runId);
}

/** A host that has the models' keys can also stop a run's batches at the provider. */
export type CancellingHost = Host & { batches?: BatchApi };

/** Calls in flight finish and are stored, since they are paid for. No other starts, in any child execution. */
export async function cancelRun(host: CancellingHost, runId: string): Promise<void> {
  const run = await reconcile(host, await getRun(host.store, runId));
  if (run.status === 'running') await endRun(host.store, run, CANCELLED);
  try {
    // Do this even if the run has ended, since its batches go on at the provider.
    const left = await cancelBatches(host.store, runId, host.batches);
    if (left.length === 0) return;
    const message = `These batches could not be cancelled from here, so they run on, within the budget, unless you cancel them at the provider: ${left.join(', ')}.`;
    await recordEvent(host.store, runId, { type: 'warning', message });
  } finally {
    if (run.status === 'running') await host.executions.stop(run.execution.id);
  }
}
