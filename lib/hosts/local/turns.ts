import { performance } from 'node:perf_hooks';
import { setImmediate } from 'node:timers';
import type { ListOptions, Store } from '../../store/store.ts';

/**
 * About one row's work. undici sends a request only when the loop turns, so with a longer turn each request would
 * wait while the other rows' replies are handled.
 */
const TURN_MS = 0.5;

/**
 * SQLite calls are synchronous, so a run of stored replies would never let the event loop turn: no timer, signal
 * or HTTP request would be heard. Once runs have had it for a turn, they wait in line while it goes round.
 */
export function takingTurns() {
  const waiting: (() => void)[] = [];
  let turnEnds = 0;
  function wakeNext() {
    turnEnds = performance.now() + TURN_MS;
    waiting.shift()?.();
    if (waiting.length > 0) setImmediate(wakeNext);
  }
  const nextTurn = () =>
    new Promise<void>((resolve) => {
      if (waiting.push(resolve) === 1) setImmediate(wakeNext);
    });
  const pause = () => (performance.now() < turnEnds ? undefined : nextTurn());
  return {
    nextTurn,
    /** The same store, pausing before each read, with which every step begins, and each put, which precedes every request. */
    pausing: (store: Store): Store => ({
      async get(key) {
        await pause();
        return store.get(key);
      },
      async put(key, value) {
        await pause();
        return store.put(key, value);
      },
      swap: (key, expected, value) => store.swap(key, expected, value),
      delete: (key) => store.delete(key),
      async *list<T>(partition: string, options?: ListOptions) {
        for await (const item of store.list<T>(partition, options)) {
          yield item;
          await pause();
        }
      },
      checkRoom: (bytes) => store.checkRoom?.(bytes),
    }),
  };
}
