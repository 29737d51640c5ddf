/** A run notes each call record before it writes there, so that deleting the run can find its replies. */
import { BOUGHT, boughtId, boughtKey } from '../models/client/call-record.ts';
import type { Worker } from '../models/client/worker.ts';
import type { Key } from '../store/store.ts';
import type { Items } from './items.ts';
import { noteCalls, notedCalls } from './reuse.ts';

/** Gives the function that notes records. A frugal worker notes each once, and all that are waiting in one write. */
export function purchaseNotes({ store, frugal }: Worker, items: Items): (keys: Key[]) => Promise<void> {
  const [noted, waiting] = [new Set<string>(), new Set<string>()];
  let writing = Promise.resolve();

  async function write(): Promise<void> {
    const calls = [...waiting];
    await noteCalls(items, 'buying', calls);
    for (const call of calls) {
      waiting.delete(call);
      noted.add(call);
    }
  }
  return async (keys) => {
    store.checkRoom?.();
    if (!frugal) {
      for (const key of keys) await items.item(boughtId(key)).put(1);
      return;
    }
    const fresh = keys.filter(({ partition }) => !noted.has(partition));
    if (fresh.length === 0) return;
    for (const { partition } of fresh) waiting.add(partition);
    writing = writing.then(write, write);
    await writing;
  };
}

/** The partitions of the records that a run may have written, some at a time. */
export async function* purchasesOf(items: Items): AsyncIterable<string[]> {
  const page: string[] = [];
  for await (const { id } of items.list(BOUGHT))
    if (page.push(boughtKey(id).partition) === 500) yield page.splice(0);
  yield page;
  yield* notedCalls(items, 'buying');
}
