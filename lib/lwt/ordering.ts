import { excerpt, ValueFault } from './errors.ts';
import { type Fraction, fromDecimal } from './rational.ts';
import { digitsOf, plain } from './reply.ts';
import { keyOf } from './sameness.ts';

const DAY_MS = 86_400_000;
const MOMENTS = [/^\d{4}-\d\d-\d\d$/, /^\d\d:\d\d$/, /^\d{4}-\d\d-\d\d[t ]\d\d:\d\d(?::\d\d)?z?$/];
const PLAIN_WORDS = /^\P{N}*$/u;
const RANKING =
  /\b(?:sort(?:ed|ing)?|rank(?:ed|ing)?|(?:a|de)scending|alphabetical(?:ly)?|chronological(?:ly)?|order(?:ed)? (?:by|them|these)|(?:\w{2,12}est|most|least|best|worst) (?:\w{1,20} )?(?:first|to (?:the )?(?:\w{2,12}est|most|least|best|worst)))\b/i;

/** Whether an instruction in English asks for things to be put in order. */
export const speaksOfRanking = (text: string): boolean => RANKING.test(text);

/** The days from 1970 to a date written as 2025-03-31. */
export function dayOf(text: string): number {
  const date = plain(text);
  const ms = MOMENTS[0]?.test(date) ? Date.parse(date) : Number.NaN;
  // Date.parse takes 30 February for a day in March.
  if (!Number.isNaN(ms) && new Date(ms).toISOString().startsWith(date)) return ms / DAY_MS;
  throw new ValueFault(
    'bad_value',
    `${excerpt(text)} is not a date such as 2025-03-31. Ask for it with as="date".`,
  );
}

// Code units, because a script must sort alike on every host. Accents are set apart, so that É sorts with E.
const alphabetical = (text: string) => keyOf(text).normalize('NFD');

/**
 * Compares the values at two places. They must all be numbers, all dates or all times, or else all words if
 * `words` allows: as text, "9 km" would come after "12 km".
 */
export function comparerOf(values: readonly string[], words: 'never' | 'plain' | 'any') {
  const digits = words === 'any' ? [undefined] : values.map(digitsOf);
  if (digits.every((number) => number !== undefined)) {
    const numbers = digits.map(fromDecimal);
    return (a: number, b: number) => (numbers[a] as Fraction).compare(numbers[b] as Fraction);
  }
  const keys = values.map(alphabetical);
  const kinds = words === 'plain' ? [...MOMENTS, PLAIN_WORDS] : MOMENTS;
  if (words === 'any' || kinds.some((kind) => keys.every((key) => kind.test(key)))) {
    return (a: number, b: number) =>
      Number((keys[a] ?? '') > (keys[b] ?? '')) - Number((keys[a] ?? '') < (keys[b] ?? ''));
  }
  const odd = values.find(
    (_, i) => digits[i] === undefined && !kinds.some((kind) => kind.test(keys[i] ?? '')),
  );
  const shown = odd ?? values[digits.indexOf(undefined)] ?? '';
  const fix = `Ask for each with as="number" or as="date"${words === 'plain' ? ', or sort with order="alphabetical"' : ''}.`;
  throw new ValueFault('bad_value', `${excerpt(shown)} cannot be put in order with the other values. ${fix}`);
}
