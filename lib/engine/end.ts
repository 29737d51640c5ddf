import { cancelBatches } from '../models/batch-api/cancel.ts';
import type { BatchApi } from '../models/batches.ts';
import { BUDGET_REACHED, haltLedger } from '../models/budget/ledger.ts';
import type { Store } from '../store/store.ts';
import { update } from '../store/update.ts';
import { recordEvent } from './events.ts';
import type { Host } from './host.ts';
import { type ErrorInfo, getRun, type Run, runKey, type Status } from './run.ts';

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
 * Records how an execution ended, unless the run has ended or been resumed meanwhile. With a problem it first
 * stops the spending; if the ledger has already halted, that earlier reason is the one recorded.
 */
export async function endRun(
  store: Store,
  { runId, epoch }: Pick<Run, 'runId' | 'epoch'>,
  problem?: ErrorInfo,
) {
  const error = problem && (await haltLedger(store, runId, epoch, problem));
  await update<Run>(store, runKey(runId), (run) =>
    run?.epoch === epoch && run.status === 'running'
      ? { ...run, status: statusOf(error), error, endedAt: new Date().toISOString() }
      : undefined,
  );
}

/** The run as it truly stands: one whose execution is gone is marked so, rather than running for ever. */
export async function reconcile({ store, executions }: Host, run: Run): Promise<Run> {
  if (run.status !== 'running') return run;
  const state = await executions.stateOf(run.execution.id);
  if (state === 'running' || (state === 'unknown' && Date.now() - run.execution.startedAt < START_GRACE_MS))
    return run;
  await endRun(store, run, INTERRUPTED);
  return getRun(store, run.runId);
}

/** A host that has the models' keys can also stop a run's batches at the provider. */
export type CancellingHost = Host & { batches?: BatchApi };

/** Calls in flight finish and are stored, since they are paid for. No other starts, in any child execution. */
export async function cancelRun(host: CancellingHost, runId: string): Promise<void> {
  const run = await reconcile(host, await getRun(host.store, runId));
  if (run.status === 'running') await endRun(host.store, run, CANCELLED);
  try {
    // Also of a run that has ended: its batches go on without it.
    const left = await cancelBatches(host.store, runId, host.batches);
    if (left.length === 0) return;
    const message = `These batches could not be cancelled from here, so they run on, within the budget, unless you cancel them at the provider: ${left.join(', ')}.`;
    await recordEvent(host.store, runId, { type: 'warning', message });
  } finally {
    if (run.status === 'running') await host.executions.stop(run.execution.id);
  }
}
