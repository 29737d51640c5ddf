import { InputError } from '../../errors.ts';

interface Field {
  name: string;
  least: number;
  most: number;
  /** The words for the values from `least` on. */
  words?: string[];
}

const DAYS = 'SUN MON TUE WED THU FRI SAT'.split(' ');
const MONTHS = 'JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC'.split(' ');
const MINUTE: Field = { name: 'minute', least: 0, most: 59 };
const HOUR: Field = { name: 'hour', least: 0, most: 23 };
const DAY: Field = { name: 'day of the month', least: 1, most: 31 };
const MONTH: Field = { name: 'month', least: 1, most: 12, words: MONTHS };
/** Sunday is 0 or 7 in ordinary cron, and 1 on AWS. */
const WEEKDAY: Field = { name: 'day of the week', least: 0, most: 7, words: DAYS };
const AWS_WEEKDAY: Field = { ...WEEKDAY, least: 1 };

/** One set of times, written for each host in the few forms that every cron reads alike. */
export interface CronForms {
  standard: string;
  aws: string;
}

type Refuse = (why: string) => never;

function valuesOf(text: string, { name, least, most, words = [] }: Field, refuse: Refuse): number[] {
  const bad = (part: string) =>
    refuse(`"${part}" is no ${name}. Use ${least} to ${most}, a rising range, a list or a step such as */2.`);
  return text.split(',').flatMap((part) => {
    const [, all, from, to, step] = /^(?:(\*)|(\w+)(?:-(\w+))?)(?:\/([1-9]\d*))?$/.exec(part) ?? bad(part);
    const value = (word: string) => {
      const number = /^\d+$/.test(word) ? Number(word) : words.indexOf(word) + least;
      return number >= least && number <= most ? number : bad(part);
    };
    const first = from ? value(from) : least;
    const end = to ? value(to) : all || step ? most : first;
    const last = least === 0 && to === 'SUN' && first > 0 ? 7 : end;
    if (last < first) bad(part);
    const values = Array.from({ length: last - first + 1 }, (_, i) => first + i);
    return values.filter((_, i) => i % Number(step ?? 1) === 0);
  });
}

/** Writes a field's values as a list of rising ranges, or as `*` if they are all `ofAll` of them. */
function written(values: number[], ofAll: number): string {
  const sorted = [...new Set(values)].sort((a, b) => a - b);
  if (sorted.length === ofAll) return '*';
  const starts = sorted.filter((value) => !sorted.includes(value - 1));
  const ends = sorted.filter((value) => !sorted.includes(value + 1));
  return starts.map((start, i) => (start === ends[i] ? start : `${start}-${ends[i]}`)).join(',');
}

/** The field with Sunday as 0, and with Sunday as 1. `FRI#2` is a month's second Friday, and `FRIL` its last. */
function weekdays(text: string, field: Field, refuse: Refuse): [string, string] {
  const [, single, which = ''] = /^(\d|[A-Z]{3})(#[1-5]|L)$/.exec(text) ?? [];
  const days = valuesOf(single ?? text, field, refuse).map((day) => (day - field.least) % 7);
  const from = (sunday: number) =>
    written(
      days.map((day) => day + sunday),
      7,
    ) + which;
  return [from(0), from(1)];
}

/** Reads ordinary 5-field cron or AWS's 6-field form, and refuses what cannot mean the same on both hosts. */
export function readCron(cron: string): CronForms {
  const refuse: Refuse = (why) => {
    throw new InputError('invalid_schedule', `The cron "${cron}" cannot be used. ${why}`);
  };
  const fields = cron
    .trim()
    .toUpperCase()
    .replace(/^CRON\(\s*(.*?)\s*\)$/, '$1')
    .split(/\s+/);
  const [minute = '', hour = '', day = '', month = '', weekday = '', year] = fields;
  if (fields.length !== 5 && fields.length !== 6)
    refuse('Give minute, hour, day of the month, month and day of the week, such as "0 3 * * *".');
  if (year !== undefined && (year !== '*' || (day === '?') === (weekday === '?')))
    refuse("Six fields are AWS's form: no seconds, ? in one of the two day fields, and * for the year.");
  const [anyDay, anyWeekday] = [day, weekday].map((field) => field === '*' || field === '?');
  if (!anyDay && !anyWeekday)
    refuse('AWS cannot take both a day of the month and a day of the week. Put * for one of them.');

  const plain = (text: string, field: Field) =>
    written(valuesOf(text, field, refuse), field.most - field.least + 1);
  const time = `${plain(minute, MINUTE)} ${plain(hour, HOUR)}`;
  const days = anyDay ? '*' : day === 'L' ? day : plain(day, DAY);
  const months = plain(month, MONTH);
  const [week, awsWeek] = weekdays(anyWeekday ? '*' : weekday, year ? AWS_WEEKDAY : WEEKDAY, refuse);
  return {
    standard: `${time} ${days} ${months} ${week}`,
    aws: week === '*' ? `cron(${time} ${days} ${months} ? *)` : `cron(${time} ? ${months} ${awsWeek} *)`,
  };
}
