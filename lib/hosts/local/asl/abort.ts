import { setMaxListeners } from 'node:events';
import { mapPool } from '../../../pool.ts';

/** Settles as `work` does, or rejects as soon as the signal aborts. The work itself goes on. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const stopListening = onAbort(signal, () => reject(signal.reason));
    work.then(resolve, reject).finally(stopListening);
  });
}

/** Runs `work` with a controller that aborts when `parent` does, and may be aborted by itself. */
export async function withController<T>(
  parent: AbortSignal,
  work: (controller: AbortController) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  // Every iteration of a Map listens at once; that is no leak.
  setMaxListeners(Number.POSITIVE_INFINITY, controller.signal);
  const stopListening = onAbort(parent, () => controller.abort(parent.reason));
  try {
    return await work(controller);
  } finally {
    stopListening();
  }
}

/**
 * Maps `items` in order, `limit` at once. The first failure aborts the rest, and is thrown once they have
 * stopped, so that nothing of a failed state runs on beside its retry or its catcher.
 */
export function mapOrAbort<Item, Result>(
  items: Item[],
  limit: number,
  parent: AbortSignal,
  work: (item: Item, signal: AbortSignal) => Promise<Result>,
): Promise<Result[]> {
  return withController(parent, (controller) =>
    mapPool(items, limit, async (item) => {
      try {
        controller.signal.throwIfAborted();
        return await work(item, controller.signal);
      } catch (error) {
        controller.abort();
        throw error;
      }
    }),
  );
}

function onAbort(signal: AbortSignal, listener: () => void): () => void {
  if (signal.aborted) listener();
  else signal.addEventListener('abort', listener);
  return () => signal.removeEventListener('abort', listener);
}
