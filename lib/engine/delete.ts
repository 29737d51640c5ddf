import { InputError } from '../errors.ts';
import { KEPT_MS } from '../models/batches.ts';
import { holdingsOf, ledgerKey } from '../models/budget/ledger.ts';
import { BOUGHT, boughtKey, type CallRecord } from '../models/client/call-record.ts';
import { mapPool } from '../pool.ts';
import { partitionOf } from '../store/keys.ts';
import type { Store } from '../store/store.ts';
import { update } from '../store/update.ts';
import { findLedger } from './bill.ts';
import { reconcile } from './end.ts';
import type { Host } from './host.ts';
import { getRun, type Run, runKey } from './run.ts';

const AT_A_TIME = 500;

async function deleteItems(store: Store, runId: string, ids: string[]): Promise<void> {
  await mapPool(ids, 32, async (id) => {
    if (id.startsWith(BOUGHT)) {
      const key = boughtKey(id);
      if ((await store.get<CallRecord>(key))?.value.runId === runId) await store.delete(key);
    }
    await store.delete({ partition: partitionOf(runId), id });
  });
}

/**
 * Removes a run with its rows, its results and the replies that it bought. The record goes last, so a deletion
 * that is cut short can be repeated; until then the run is marked, and cannot be read or resumed.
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

  let ids: string[] = [];
  for await (const { id } of store.list(partitionOf(runId))) {
    if (ids.push(id) < AT_A_TIME) continue;
    await deleteItems(store, runId, ids);
    ids = [];
  }
  await deleteItems(store, runId, ids);
  await store.delete(runKey(runId));
  await store.delete(ledgerKey(runId));
}
