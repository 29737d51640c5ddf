/** A start stores its rows before its run's record. If it ends in between, only a note here leads to them. */
import { ledgerKey } from '../models/budget/ledger.ts';
import { partitionOf } from '../store/keys.ts';
import type { Key, Store } from '../store/store.ts';
import { update } from '../store/update.ts';
import { findRun } from './run.ts';

const STARTS = 'starting';
/** Far longer than any start takes, or than a caller goes on repeating one. */
const ABANDONED_MS = 24 * 3600_000;

interface Start {
  at: number;
  startKey?: string;
}

const noteKey = (runId: string): Key => ({ partition: STARTS, id: runId });

/** Where an idempotency key's claim is, by the key's digest. */
export const claimKeyOf = (startKey: string): Key => ({ partition: `start#${startKey}`, id: 'claim' });

export async function releaseClaim(store: Store, runId: string, startKey: string | undefined): Promise<void> {
  if (startKey === undefined) return;
  const claim = await store.get<{ runId: string }>(claimKeyOf(startKey));
  if (claim?.value.runId === runId) await store.delete(claimKeyOf(startKey));
}

export async function noteStart(store: Store, runId: string, startKey?: string): Promise<void> {
  await update<Start>(store, noteKey(runId), (old) => ({
    at: Date.now(),
    startKey: startKey ?? old?.startKey,
  }));
}

export const forgetStart = (store: Store, runId: string): Promise<void> => store.delete(noteKey(runId));

/** Deletes all that is stored under a run's id, other than its record and its ledger. */
export async function clearItems(store: Store, runId: string): Promise<void> {
  const partition = partitionOf(runId);
  for await (const { id } of store.list(partition)) await store.delete({ partition, id });
}

/** Removes what abandoned starts have left: their rows, and their idempotency keys. */
export async function sweepStarts(store: Store, now = Date.now()): Promise<void> {
  for await (const { id: runId, value } of store.list<Start>(STARTS)) {
    if (now - value.at < ABANDONED_MS) continue;
    if (!(await findRun(store, runId))) {
      await clearItems(store, runId);
      await store.delete(ledgerKey(runId));
      await releaseClaim(store, runId, value.startKey);
    }
    await forgetStart(store, runId);
  }
}
