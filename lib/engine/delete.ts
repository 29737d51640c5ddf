import { InputError } from '../errors.ts';
import { KEPT_MS } from '../models/batches.ts';
import { holdingsOf, ledgerKey } from '../models/budget/ledger.ts';
import { partitionOf } from '../store/keys.ts';
import type { Store } from '../store/store.ts';
import { update } from '../store/update.ts';
import { findLedger } from './bill.ts';
import { deleteReplies, forEachId } from './delete-replies.ts';
import { reconcile } from './end.ts';
import type { Host } from './host.ts';
import { noteOldReuse } from './reuse-format-1.ts';
import { getRun, RUNS, type Run, runKey } from './run.ts';
import { releaseClaim, sweepStarts } from './unfinished-starts.ts';

async function otherRuns(store: Store, runId: string): Promise<Run[]> {
  const runs: Run[] = [];
  for await (const { value } of store.list<Run>(RUNS))
    if (value.runId !== runId && !value.deleting) runs.push(value);
  return runs;
}

/** A run of format 1 does not say which uploads it read, so it may have been any that was there when it began. */
function mayHaveRead(run: Run, hash: string, savedAt: number): boolean {
  return run.format === 1 ? savedAt <= Date.parse(run.createdAt) : (run.uploads?.includes(hash) ?? false);
}

/**
 * Removes a run with its rows and results, and the replies and uploads that no other run uses. The record goes
 * last, so a deletion that is cut short can be repeated; until then the run is marked, and cannot be read or resumed.
 */
export async function deleteRun(host: Host, runId: string, checkUnused = async () => {}): Promise<void> {
  const { store } = host;
  const run = await reconcile(host, await getRun(store, runId, { deleting: true }));
  const ledger = await findLedger(store, runId);
  const busy = new InputError(
    'run_is_running',
    `Run ${runId} is still running. Cancel it and let its calls finish, then delete it.`,
  );
  if (ledger && holdingsOf(ledger, host.isLive).live.calls > 0) throw busy;
  if (Object.values(ledger?.batches ?? {}).some(({ at }) => Date.now() < at + KEPT_MS)) {
    throw new InputError(
      'run_is_running',
      `Run ${runId} has batches at the provider. Cancel it; "thinksteps runs resume ${runId} --budget 0" then collects them and deletes their files.`,
    );
  }
  await checkUnused();
  const marked = await update<Run>(store, runKey(runId), (now) =>
    now?.epoch === run.epoch && now.status !== 'running' ? { ...now, deleting: true } : undefined,
  );
  if (marked && !marked.deleting) throw busy;

  const others = await otherRuns(store, runId);
  await noteOldReuse(host, run, others);
  await deleteReplies(store, runId, others);
  const partition = partitionOf(runId);
  await forEachId(store.list(partition), (id) => store.delete({ partition, id }));
  await host.uploads?.sweep(
    (hash, savedAt) =>
      mayHaveRead(run, hash, savedAt) && !others.some((other) => other.uploads?.includes(hash)),
  );
  await releaseClaim(store, runId, run.startKey);
  await store.delete(runKey(runId));
  await store.delete(ledgerKey(runId));
  await sweepStarts(store);
  store.compact?.();
}
