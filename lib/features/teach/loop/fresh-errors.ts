import type { Example } from '../../../procedures/procedure.ts';

export interface Miss extends Example {
  prediction: string | null;
}

/**
 * The errors to work on next: one of each confused pair of classes, the most confused pair first, then a
 * second of each, and so on. With `paired` off, as for answers to queries, they keep their order.
 */
export function chooseErrors(misses: Miss[], count: number, paired: boolean): Example[] {
  const pairs = new Map<string, Miss[]>();
  for (const miss of misses) {
    const pair = paired ? JSON.stringify([miss.label, miss.prediction ?? ''].sort()) : '';
    pairs.set(pair, [...(pairs.get(pair) ?? []), miss]);
  }
  return [...pairs.values()]
    .sort((a, b) => b.length - a.length)
    .flatMap((group) => group.map((miss, turn) => ({ miss, turn })))
    .sort((a, b) => a.turn - b.turn)
    .slice(0, count)
    .map(({ miss: { text, label } }) => ({ text, label }));
}
