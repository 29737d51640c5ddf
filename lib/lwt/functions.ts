/** The comparisons, and the functions of an expression that work on text and lists. */
import { excerpt, ValueFault } from './errors.ts';
import type { Comparison } from './expression.ts';
import { checkSameLength, lengthOf } from './lengths.ts';
import type { Meter } from './meter.ts';
import { comparerOf, dayOf } from './ordering.ts';
import { digitsOf } from './reply.ts';
import { identityOf, isYesOrNo, says } from './sameness.ts';
import { printItems } from './structures.ts';
import { checkSize, itemsOf } from './values.ts';

export type TextFunction = Comparison | 'list' | 'count' | 'contains' | 'lookup' | 'repeat' | 'days';

const CLASS_CHARACTERS = 30;

export const yesOrNo = (holds: boolean): string => (holds ? 'yes' : 'no');

function equal(a: string, b: string): boolean {
  const numbers = [a, b].filter((value) => digitsOf(value) !== undefined);
  // "About 5" is neither 5 nor another number, so comparing it with one is a fault.
  if (numbers.length > 0 && /\d/.test(a) && /\d/.test(b)) return order(a, b) === 0;
  if (identityOf(a) === identityOf(b)) return true;
  // A short value, such as a class, is matched as COUNT matches it. Longer texts are equal as a whole, or not at all.
  const [short, long] = isYesOrNo(a) || (a.length < b.length && !isYesOrNo(b)) ? [a, b] : [b, a];
  return short.length <= CLASS_CHARACTERS && says(short)(long);
}

const order = (a: string, b: string) => comparerOf([a, b], 'never')(0, 1);

/** For one step. A list that is searched for every item is read and indexed once. */
export function textFunctions(meter: Meter): Record<TextFunction, (...values: string[]) => string> {
  const lists = new Map<string, { items: readonly string[]; places?: Map<string, number> }>();
  function open(text: string) {
    const list = lists.get(text) ?? { items: itemsOf(meter.text(text)) };
    if (!lists.has(text)) meter.operate(list.items.length);
    lists.set(text, list);
    return list;
  }
  function placeOf(value: string, text: string): number | undefined {
    const list = open(text);
    list.places ??= new Map(list.items.map((item, place) => [identityOf(item), place] as const).reverse());
    return list.places.get(identityOf(meter.text(value)));
  }
  const test =
    (holds: (a: string, b: string) => boolean) =>
    (a = '', b = '') =>
      yesOrNo(holds(meter.text(a), meter.text(b)));

  return {
    '=': test(equal),
    '!=': test((a, b) => !equal(a, b)),
    '<': test((a, b) => order(a, b) < 0),
    '<=': test((a, b) => order(a, b) <= 0),
    '>': test((a, b) => order(a, b) > 0),
    '>=': test((a, b) => order(a, b) >= 0),
    contains: test((text, part) => text.toLowerCase().includes(part.trim().toLowerCase())),
    in: (value = '', list = '') => yesOrNo(placeOf(value, list) !== undefined),
    'not in': (value = '', list = '') => yesOrNo(placeOf(value, list) === undefined),
    list: (...values) => printItems(values.map((value) => meter.text(value))),
    count: (list = '') => String(lengthOf(meter.text(list))),
    days: (from = '', to = '') => String(dayOf(meter.text(to)) - dayOf(meter.text(from))),
    lookup(value = '', keys = '', values = '', fallback?: string) {
      checkSameLength([open(keys).items, open(values).items]);
      const found = open(values).items[placeOf(value, keys) ?? -1] ?? fallback;
      if (found !== undefined) return found;
      const problem = `lookup finds no ${excerpt(value)} in ${excerpt(keys)}. Give it a fourth value for that case.`;
      throw new ValueFault('missing_item', problem);
    },
    repeat(value = '', times = '') {
      const digits = digitsOf(meter.text(times)) ?? '';
      if (!/^\d+$/.test(digits))
        throw new ValueFault('bad_value', `repeat takes a whole number of times, not ${excerpt(times)}.`);
      checkSize((value.length + 3) * Number(digits));
      meter.operate(Number(digits));
      return meter.text(printItems(Array(Number(digits)).fill(value)));
    },
  };
}
