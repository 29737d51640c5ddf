/** Reads a value as its field's type, however a model or a person wrote it. */
import { runInNewContext } from 'node:vm';
import { cellText, excerpt } from '../../files/row.ts';
import { isObject, type Json } from '../../json.ts';
import { labelKey } from '../../text/labels.ts';
import { denies, doubts } from '../hedges.ts';
import { parsed } from '../json-reply.ts';
import { readStatedNumber } from '../read-number.ts';
import type { DateOrder } from '../task.ts';
import { daysIn } from './read-date.ts';
import { type Field, patternOf } from './schema.ts';

export interface Reading {
  dateOrder?: DateOrder;
  /** A truth keeps a date as it is written, since a student learns more from an example that it can copy. */
  isTruth?: boolean;
  /** Gets a sentence for each thing that breaks the schema. A value that cannot be read is kept as it is. */
  faults: string[];
}

const MISSING = /^(?:null|none|n\/?a|unknown|not (?:given|found|stated|available|specified)|-+)?$/i;
const [YES, NO] = [/^(?:true|yes|y|1)$/i, /^(?:false|no|n|0)$/i];
/** A user's pattern could take for ever on a model's text. */
const PATTERN_MS = 200;

/** A word alone, or one that opens a sentence, as in "Yes, it does." */
function readBoolean(text: string): boolean | undefined {
  const [word = '', ...rest] = text.replace(/^(?:[^\p{L}\p{N}-]|-(?!\d))+/u, '').split(/[,.!;:*]|\s[-–—]\s/);
  const value = YES.test(word.trim()) ? true : NO.test(word.trim()) ? false : undefined;
  const isTakenBack =
    /^\s*\d/.test(rest[0] ?? '') || rest.some((part) => (value ? NO : YES).test(part.trim()));
  return isTakenBack || doubts(text) ? undefined : value;
}

const BULLET = /^\s*(?:[-*•]|\d+[.)])\s+/;

/** A sentence is not a list, even if it has commas, and nor are bullets with a remark beside them. */
function isProse(text: string): boolean {
  if (Array.isArray(parsed(text))) return false;
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  if (lines.some((line) => BULLET.test(line))) return !lines.every((line) => BULLET.test(line));
  return /^\s*\[\s*"|[:.!?。！？]$/m.test(text) || denies(text);
}

/** A list as JSON, or in a table's cell, joined by lines, `;`, `|` or commas. */
function itemsIn(value: Json, { type }: Field): Json[] {
  const json = typeof value === 'string' && value.trim().startsWith('[') ? parsed(value) : value;
  if (Array.isArray(json)) return json;
  if (typeof value !== 'string') return [value];
  // Among numbers and dates a comma may be part of an item.
  const comma = type === 'string' ? /[,，、]/ : type === 'date' ? /,(?! ?\d{4}(?![-/.]))/ : /,\s|[，、]/;
  const sign = ['\n', ';', '|'].find((one) => value.trim().includes(one)) ?? comma;
  return value
    .split(sign)
    .map((item) => item.replace(BULLET, '').trim())
    .filter(Boolean);
}

function matches(pattern: string, text: string): boolean {
  try {
    return runInNewContext(
      'pattern.test(text)',
      { pattern: patternOf(pattern), text },
      { timeout: PATTERN_MS },
    );
  } catch {
    return false;
  }
}

function brokenRule(value: Json, field: Field): keyof Field | undefined {
  const number = typeof value === 'number' ? value : Number.NaN;
  const characters = typeof value === 'string' ? [...value].length : Number.NaN;
  const items = Array.isArray(value) ? value.length : Number.NaN;
  const limit = (rule: keyof Field) => Number(field[rule]);
  // A comparison with NaN is false, so a rule that is absent or is for another type is never broken.
  if (number < limit('minimum')) return 'minimum';
  if (number > limit('maximum')) return 'maximum';
  if (number <= limit('exclusiveMinimum')) return 'exclusiveMinimum';
  if (number >= limit('exclusiveMaximum')) return 'exclusiveMaximum';
  if (characters < limit('minLength')) return 'minLength';
  if (characters > limit('maxLength')) return 'maxLength';
  if (items < limit('minItems')) return 'minItems';
  if (items > limit('maxItems')) return 'maxItems';
  return field.pattern && typeof value === 'string' && !matches(field.pattern, value) ? 'pattern' : undefined;
}

/** Undefined if the value is not of the field's type. */
function typed(value: Json, field: Field, name: string, reading: Reading): Json | undefined {
  const { type, items, fields } = field;
  if (items && !reading.isTruth && typeof value === 'string' && isProse(value)) return undefined;
  if (items)
    return itemsIn(value, items).map((item) => readValue(item, items, `An item of ${name}`, reading));
  if (fields) {
    const object = typeof value === 'string' ? parsed(value) : value;
    return isObject(object) ? readObject(object, fields, reading) : undefined;
  }
  if (typeof value === 'object') return undefined;
  const text = String(value).replace(/\s+/g, ' ').trim();
  if (field.enum) return field.enum.find((option) => labelKey(String(option)) === labelKey(text));
  if (type === 'string') return text;
  if (type === 'boolean') return readBoolean(text);
  if (type === 'date') {
    const [day, another] = daysIn(text, reading.dateOrder);
    return day && (reading.isTruth || another ? text : day);
  }
  const number = readStatedNumber(text);
  return type === 'integer' && !Number.isInteger(number) ? undefined : number;
}

const EXPECTED = {
  integer: 'a whole number',
  boolean: 'true or false',
  object: 'an object',
  array: 'a list',
};

function readValue(value: Json | undefined, field: Field, name: string, reading: Reading): Json {
  const text = cellText(value).trim();
  const isOption = field.enum?.some((option) => option && labelKey(String(option)) === labelKey(text));
  const isText = field.type === 'string' && !field.enum;
  if (text === '' || (!isOption && MISSING.test(text) && (!isText || /^null$/i.test(text)))) {
    const isEmpty = typeof value === 'string' && (isText || (field.type === 'array' && !doubts(text)));
    if (!field.optional && !isEmpty && !reading.isTruth) reading.faults.push(`${name} is missing.`);
    return field.type === 'array' ? [] : isText && !field.optional ? '' : null;
  }
  const read = typed(value ?? null, field, name, reading);
  if (read === undefined) {
    const expected = field.enum ? 'one of its options' : (Object(EXPECTED)[field.type] ?? `a ${field.type}`);
    reading.faults.push(`${name} is ${excerpt(text)}, which is not ${expected}.`);
    return text;
  }
  const rule = brokenRule(read, field);
  if (rule) reading.faults.push(`${name} is ${excerpt(text)}, which breaks its ${rule} of ${field[rule]}.`);
  return read;
}

/** Keys may differ from the fields' names in case and spacing. Those that are no field's are dropped. */
export const keyOf = (name: string): string => labelKey(name).replace(/[\s_-]/g, '');

export function readObject(object: Record<string, Json>, fields: [string, Field][], reading: Reading) {
  const byKey = new Map(Object.entries(object).map(([name, value]) => [keyOf(name), value]));
  return Object.fromEntries(
    fields.map(([name, field]) => {
      const value = Object.hasOwn(object, name) ? object[name] : byKey.get(keyOf(name));
      return [name, readValue(value, field, `"${name}"`, reading)];
    }),
  );
}
