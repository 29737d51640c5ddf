import { readNumber } from '../../../lib/answers/read-number.ts';
import type { DataFile } from '../../../lib/engine/requests.ts';
import type { DataCheck } from '../../../lib/features/check-data.ts';
import { figure } from '../../../lib/text/layout.ts';

export type Values = Partial<Record<string, string>>;
export type Files = Partial<Record<string, DataFile>>;

export interface Field {
  name: string;
  label: string;
  kind?: 'file' | 'lines' | 'code' | 'check' | keyof typeof NUMBERS | readonly string[];
  hint?: string;
  /** The least and the most that a number may be. */
  range?: [number, number];
  /** How the run reads this file. */
  read?: Partial<DataCheck>;
  /** Which of a file's columns the user chooses. By default, its text and its label. */
  chooses?: ('text' | 'label')[];
  /** The file field whose choice of columns this one shares. */
  columnsOf?: string;
}

/** What may stand around each kind of number. Any other word, as in "50 cents", could change its meaning. */
const NUMBERS = {
  whole: { form: /^-?\d+(?:[, ]\d{3})*$/, example: 'a whole number' },
  money: { form: /^(?:US)?\$? ?[\d.,' ]+(?:\$|USD|dollars?)?$/i, example: 'dollars, such as 2 or 0.50' },
  percent: { form: /^[\d.,]+ ?%?$/, example: 'a percentage, such as 95' },
};

export const isNumeric = (kind: Field['kind']): kind is keyof typeof NUMBERS =>
  typeof kind === 'string' && kind in NUMBERS;

export const text = (value: string | undefined) => value?.trim() || undefined;
export const number = (value = '') => readNumber(value);
/** An amount as a field holds it: never with an exponent or a comma. */
export const dollarsTyped = (usd: number) =>
  usd.toLocaleString('en-US', { useGrouping: false, maximumFractionDigits: 9 });
export const lines = (value = '') => value.split('\n').flatMap((line) => text(line) ?? []);

/** Why a field's value cannot be used, if it cannot. An empty one is no fault. */
export function faultIn({ label, kind, range }: Field, value: string | undefined): string | undefined {
  const typed = text(value);
  if (!typed || !isNumeric(kind)) return undefined;
  const { form, example } = NUMBERS[kind];
  const read = form.test(typed) ? number(typed) : undefined;
  if (read === undefined) return `“${label}” takes ${example}.`;
  // A comma before three digits groups them in some countries and starts a fraction in others.
  if (kind === 'money' && /^\D*[1-9]\d{0,2},\d{3}\D*$/.test(typed))
    return `“${label}” could be ${read} or ${read / 1000} dollars. Write one of those.`;
  if (range && (read < range[0] || read > range[1]))
    return `“${label}” must be from ${figure(range[0])} to ${figure(range[1])}.`;
  return undefined;
}

export const firstFault = (fields: Field[], values: Values) =>
  fields.map((field) => faultIn(field, values[field.name])).find(Boolean);
