import { ValueFault } from './errors.ts';
import { readBracketed } from './list.ts';
import { itemsOf, notAList } from './values.ts';

/** A reply that reads as a list of one, but means none or several. */
const NOT_ONE = /^\W{0,3}(?:none|nothing|n\/a|no \p{Ll}[\p{L} ]{0,40})\W{0,3}$|[;；|\t]\s*\S/iu;

/** The number of items in a list. */
export function lengthOf(text: string): number {
  const items = itemsOf(text);
  if (items.length === 1 && !readBracketed(text) && NOT_ONE.test(items[0] ?? ''))
    throw notAList('its operand', text);
  return items.length;
}

export function checkSameLength(lists: (readonly string[])[]): void {
  const lengths = [...new Set(lists.map(({ length }) => length))];
  if (lengths.length <= 1) return;
  const problem = `its lists have ${lengths.join(' and ')} items, so they cannot be paired. Make one from the other, with EACH or MAP.`;
  throw new ValueFault('missing_item', problem);
}
