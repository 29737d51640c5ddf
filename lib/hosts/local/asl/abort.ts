import { setMaxListeners } from 'node:events';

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
  return withController(parent, async (controller) => {
    const { signal } = controller;
    const results = new Array<Result>(items.length);
    const queue = items.entries();
    const errors: unknown[] = [];
    const drain = async () => {
      try {
        for (const [index, item] of queue) {
          signal.throwIfAborted();
          results[index] = await work(item, signal);
        }
      } catch (error) {
        errors.push(error);
        controller.abort();
      }
    };
    await Promise.all(Array.from({ length: Math.min(limit, items.length) }, drain));
    if (errors.length > 0) throw errors[0];
    return results;
  });
}

function onAbort(signal: AbortSignal, listener: () => void): () => void {
  if (signal.aborted) listener();
  else signal.addEventListener('abort', listener);
  return () => signal.removeEventListener('abort', listener);
}
