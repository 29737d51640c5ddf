import { group } from 'd3-array';
import type { Example } from '../../../procedures/procedure.ts';

export interface Miss extends Example {
  prediction: string | null;
}

/** Misses by the pair of classes that they confuse, the most confused pair first. */
export function byConfusion(misses: Miss[]): Miss[][] {
  const pairs = group(misses, ({ label, prediction }) => JSON.stringify([label, prediction ?? ''].sort()));
  return [...pairs.values()].sort((a, b) => b.length - a.length);
}

/**
 * The errors to work on next: one of each confused pair of classes, the most confused pair first, then a
 * second of each, and so on. With `paired` off, as for answers to queries, they keep their order.
 */
export function chooseErrors(misses: Miss[], count: number, paired: boolean): Example[] {
  return (paired ? byConfusion(misses) : [misses])
    .flatMap((pair) => pair.map((miss, turn) => ({ miss, turn })))
    .sort((a, b) => a.turn - b.turn)
    .slice(0, count)
    .map(({ miss: { text, label } }) => ({ text, label }));
}
