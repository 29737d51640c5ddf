import { setImmediate } from 'node:timers/promises';
import { BOUGHT, boughtKey, type CallRecord } from '../models/client/call-record.ts';
import { mapPool } from '../pool.ts';
import type { Store } from '../store/store.ts';
import { itemsOf } from './items.ts';
import { purchasesOf } from './purchases.ts';
import { reusedCalls } from './reuse.ts';
import type { Run } from './run.ts';

/** Calls `work` on the ids, some side by side, with only a page of them in memory. */
export async function forEachId(items: AsyncIterable<{ id: string }>, work: (id: string) => Promise<void>) {
  let page: string[] = [];
  for await (const { id } of items) {
    if (page.push(id) < 500) continue;
    await mapPool(page, 32, work);
    page = [];
    // SQLite calls are synchronous, and Ctrl-C must be heard.
    await setImmediate();
  }
  await mapPool(page, 32, work);
}

/** Deletes the replies that a run bought or reused, except those that one of the `others` did too. */
export async function deleteReplies(store: Store, runId: string, others: Run[]): Promise<void> {
  const buyers = new Set(others.map((run) => run.runId));
  const kept = new Set<string>();
  await mapPool([...buyers], 16, async (other) => {
    for await (const calls of reusedCalls(itemsOf(store, other))) for (const call of calls) kept.add(call);
  });
  async function remove(call: string) {
    if (kept.has(call)) return;
    const key = boughtKey(BOUGHT + call);
    const buyer = (await store.get<CallRecord>(key))?.value.runId;
    if (buyer !== undefined && !buyers.has(buyer)) await store.delete(key);
  }
  const items = itemsOf(store, runId);
  for (const notes of [purchasesOf(items), reusedCalls(items)]) {
    for await (const calls of notes) {
      await mapPool(calls, 32, remove);
      await setImmediate();
    }
  }
}
