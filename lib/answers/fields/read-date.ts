import type { DateOrder } from '../task.ts';

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const TIME = /[t ]\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m)? ?(?:z|[-+]\d\d:?\d\d)?$/;
const FILLER =
  /(?<=\d)(?:st|nd|rd|th)\b|\b(?:of|the|on|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?)\b/g;

/** As `YYYY-MM-DD`, if there is such a day. Two digits are a year from 1969 to 2068, as in POSIX. */
function dayOf(year = '', month = '', day = ''): string | undefined {
  if (!/^(\d\d){1,2} \d\d? \d\d?$/.test(`${year} ${month} ${day}`)) return undefined;
  const full = year.length === 2 ? `${Number(year) < 69 ? 20 : 19}${year}` : year;
  const iso = `${full}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  return new Date(iso).toJSON()?.startsWith(iso) ? iso : undefined;
}

/** The day that a text names if it puts the day first, and if it puts the month first. Most texts name the same. */
function readingsOf(text: string): Record<DateOrder, string | undefined> {
  const plain = text.normalize('NFKC').toLowerCase().trim().replace(TIME, '').replace(FILLER, ' ');
  const parts: string[] = plain.match(/\d+|[a-z]+/g) ?? [];
  const either = (day?: string) => ({ 'day-first': day, 'month-first': day });
  const [first = '', second, third] = parts;

  if (parts.length === 1 && first.length === 8) {
    const compact = /^(19|20)/.test(first) && dayOf(first.slice(0, 4), first.slice(4, 6), first.slice(6));
    return compact ? either(compact) : readingsOf(first.replace(/^(..)(..)/, '$1 $2 '));
  }
  if (parts.length !== 3) return either();
  const word = parts.find((part) => /[a-z]/.test(part));
  if (word) {
    const month = MONTHS.findIndex((name) => word.length > 2 && name.startsWith(word)) + 1;
    const [a = '', b] = parts.filter((part) => part !== word);
    return either(a.length === 4 ? dayOf(a, `${month}`, b) : dayOf(b, `${month}`, a));
  }
  if (first.length === 4) return either(dayOf(first, second, third));
  return { 'day-first': dayOf(third, second, first), 'month-first': dayOf(third, first, second) };
}

/** The days that a text may name: none, one, or for 03/04/2020 with no known order, two. */
export function daysIn(text: string, order?: DateOrder): string[] {
  const readings = readingsOf(text);
  const preferred = order && readings[order];
  return preferred ? [preferred] : [...new Set(Object.values(readings))].filter((day) => day !== undefined);
}

/** The order that nearly all of these dates have, judged by those that can be read in only one. */
export function orderOf(dates: string[]): DateOrder | undefined {
  const readings = dates.map(readingsOf);
  const only = (order: DateOrder, other: DateOrder) =>
    readings.filter((one) => one[order] && !one[other]).length;
  const [dayFirst, monthFirst] = [only('day-first', 'month-first'), only('month-first', 'day-first')];
  if (dayFirst > 10 * monthFirst) return 'day-first';
  return monthFirst > 10 * dayFirst ? 'month-first' : undefined;
}
