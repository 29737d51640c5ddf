import { backoff, sleep } from '../time.ts';
import type { Key, Store } from './store.ts';

/**
 * Reads, changes and writes one item atomically, and gives the value that then stands. `change` returns
 * `undefined` to leave the item alone. It may run again on its own result, so it must be idempotent.
 */
export async function update<T>(
  store: Store,
  key: Key,
  change: (current: T | undefined) => T | undefined | Promise<T | undefined>,
): Promise<T | undefined> {
  for (let conflicts = 1; ; conflicts++) {
    const item = await store.get<T>(key);
    const next = await change(item?.value);
    if (next === undefined) return item?.value;
    if (await store.swap(key, item?.version, next)) return next;
    await sleep(backoff(conflicts, 2, 200));
  }
}
