import { doubts } from './hedges.ts';

const NUMBER = /(?:\d+(?:[.,'’]\d+| \d{3}(?!\d))*|(?<![\p{L}.])\.\d+)(?:e[-+]?\d+)?/giu;
/** Words beside a number that change it or take it back. */
const QUALIFIED =
  /\b(?:not|no|never|cannot|unable|unknown|than|least|most|under|over|minus|negative|half|dozen|hundred|thousand|[mb]illion|trillion|lakh|crore)s?\b|n['’]t\b|[<>≤≥万億亿千百]|\d ?(?:k|m|mn|bn|b)\b/i;

/** Digits with their separators, such as `1,234.5`, `1.234,5` or `1 234,5`. A lone comma before three digits groups them. */
function digitsOf(written: string): number | undefined {
  if (/^\d*\.?\d+(?:e[-+]?\d+)?$/i.test(written)) return Number(written);
  if (/^[1-9]\d{0,2}(?:(?:[,'’ ]\d{3})+|(?:,\d\d)+,\d{3})(?:\.\d+)?$/.test(written))
    return Number(written.replace(/[,'’ ]/g, ''));
  if (/^(?:\d+|[1-9]\d{0,2}(?:[.'’ ]\d{3})+)(?:,\d+)?$/.test(written))
    return Number(written.replace(/[.'’ ]/g, '').replace(',', '.'));
  return undefined;
}

/** The number in a text that holds exactly one, such as "$2,400", "1.234,50 EUR" or "($5.00)". Never a guess. */
export function readNumber(given: string): number | undefined {
  // Normalising would turn 10² into 102.
  if (/\d[⁰¹²³⁴-⁹]/.test(given)) return undefined;
  const text = given
    .normalize('NFKC')
    .replace(/−|–(?=\p{Sc}?\.?\d)/gu, '-')
    .trim();
  const [match, another] = text.matchAll(NUMBER);
  if (!match || another || QUALIFIED.test(text) || doubts(text)) return undefined;
  const value = digitsOf(match[0]);
  if (value === undefined || Math.abs(value) > Number.MAX_SAFE_INTEGER) return undefined;

  const [before, after] = [text.slice(0, match.index), text.slice(match.index + match[0].length)];
  // A sign may stand before the currency or after the digits, and accountants put a loss in brackets.
  const isNegative =
    /(?:^|[^\p{L}-]|^[A-Z]{2,3})-(?:\p{Sc}|[A-Z]{2,3} ?)?$/u.test(before) ||
    after === '-' ||
    (/^\p{Sc}? ?\(\p{Sc}?$/u.test(before) && after === ')' && /[\p{Sc}.,]/u.test(text));
  // After a word, as in "COVID-19" or "Total-5", a hyphen may or may not be a sign.
  if (!isNegative && /\p{L}-$/u.test(before)) return undefined;
  return isNegative ? 0 - value : value;
}

/** As `readNumber`, but a longer sentence must state the number: "The price is missing from line 3" only has one. */
export function readStatedNumber(text: string): number | undefined {
  const words = text.match(/\p{Ideographic}|(?:(?!\p{Ideographic})\p{L})+/gu)?.length ?? 0;
  const isStated = /(?:[:=]|\b(?:is|are|was|were|costs?|totals?|equals)\b)[^\p{L}\d]*(?:[A-Z]{2,3} ?)?\d/u;
  return words <= 3 || isStated.test(text) ? readNumber(text) : undefined;
}
