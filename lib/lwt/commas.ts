/** Not every comma parts two items: `$2,400, $75` has two. */

const GROUP_OF_THREE = /^\d{3}(?!\d)/;
const BEFORE_GROUP = /(?<![\d.])\d{1,3}$/;
const AMOUNT = /\p{Sc} ?-?\d{1,3}$/u;

/**
 * Takes the untrimmed pieces between commas, and gives the places of those that continue a number. They do so
 * after a currency sign, or if every other comma has a space after it.
 */
export function thousandsIn(pieces: string[]): Set<number> {
  const endOf = (index: number) => pieces[index]?.slice(-8) ?? '';
  const tight = [...pieces.keys()].filter((index) => index > 0 && /^\S/.test(pieces[index] ?? ''));
  const groups = tight.filter(
    (index) => GROUP_OF_THREE.test(pieces[index] ?? '') && BEFORE_GROUP.test(endOf(index - 1)),
  );
  const isSpaced = pieces.some((piece, index) => index > 0 && /^ +\S/.test(piece));
  if (isSpaced && groups.length === tight.length) return new Set(groups);
  const amounts = new Set<number>();
  for (const index of groups) if (amounts.has(index - 1) || AMOUNT.test(endOf(index - 1))) amounts.add(index);
  return amounts;
}

/** Joins each item at one of `places` to the one before it. */
export function rejoin(items: string[], places: Set<number>): string[] {
  const joined: string[] = [];
  for (const [index, item] of items.entries())
    joined.push(places.has(index) ? `${joined.pop()},${item}` : item);
  return joined;
}
