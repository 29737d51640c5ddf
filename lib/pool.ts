/**
 * Maps with at most `width` calls at once. After a failure it starts nothing new, but waits for what is under
 * way before it throws: a Lambda that returns is frozen, and with it any reply that was paid for and not stored.
 */
export async function mapPool<T, R>(
  items: readonly T[],
  width: number,
  work: (item: T, index: number) => Promise<R>,
): Promise<R[]> {
  const results = new Array<R>(items.length);
  const failures: unknown[] = [];
  const queue = items.entries();
  const lane = async () => {
    for (const [index, item] of queue) {
      try {
        results[index] = await work(item, index);
      } catch (error) {
        failures.push(error);
      }
      if (failures.length > 0) return;
    }
  };
  await Promise.all(Array.from({ length: Math.min(width, items.length) }, lane));
  if (failures.length > 0) throw failures[0];
  return results;
}

/** Gives a function that runs work at most `width` at a time, first come first served. */
export function limited(width: number) {
  const waiting: (() => void)[] = [];
  let free = width;
  return async <T>(work: () => Promise<T>): Promise<T> => {
    if (free > 0) free--;
    else await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await work();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else free++;
    }
  };
}

export type Pool = <T>(
  items: readonly T[],
  work: (item: T, index: number) => Promise<void>,
) => Promise<unknown>;

/** Like `mapPool`, for several lists that share one width. An earlier list goes first, and a failure stops them all. */
export function sharedPool(width: number): Pool {
  const inTurn = limited(width);
  const failures: unknown[] = [];
  return async (items, work) => {
    const visit = async (item: (typeof items)[number], index: number) => {
      if (failures.length === 0) await work(item, index).catch((error) => failures.push(error));
    };
    await Promise.all(items.map((item, index) => inTurn(() => visit(item, index))));
    if (failures.length > 0) throw failures[0];
  };
}
