import { InputError, messageOf } from '../errors.ts';
import type { Json } from '../json.ts';
import { FILE_LIMITS } from './limits.ts';
import type { Source } from './row.ts';
import type { Line } from './text.ts';

const MAY_LOSE_A_VALUE = /\d[\d.]{15}|\d[eE][-+]?\d{3}|NaN/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|NaN/g;

/** Rewrites JSON text: a number that a double would change is put in quotes, and Python's NaN becomes null. */
export function keepNumbers({ notes }: Source, text: string): string {
  if (!MAY_LOSE_A_VALUE.test(text)) return text;
  return text.replace(STRING_OR_NUMBER, (token) => {
    if (token.startsWith('"') || (token !== 'NaN' && fitsDouble(token))) return token;
    notes.add(token === 'NaN' ? 'NaN was read as null.' : 'Numbers too long for a double were kept as text.');
    return token === 'NaN' ? 'null' : `"${token}"`;
  });
}

export function parseJson(source: Source, { line, text }: Line): Json {
  const { path } = source;
  let value: Json;
  try {
    value = JSON.parse(keepNumbers(source, text));
  } catch (cause) {
    const position = Number(/position (\d+)/.exec(messageOf(cause))?.[1] ?? 0);
    const at = line + text.slice(0, position).split('\n').length - 1;
    throw invalidJson(path, at, messageOf(cause).replace(/(?: in JSON)? at position.*|, (?:\.{3})?".*/s, ''));
  }
  if (nestsDeeper(value, FILE_LIMITS.nesting)) throw tooDeep(path, line);
  return value;
}

export function fitsDouble(number: string): boolean {
  const value = Number(number);
  if (/^-?\d+$/.test(number)) return Number.isSafeInteger(value);
  const digits = number.replace(/e.*|\D/gi, '').replace(/^0+/, '');
  return Number.isFinite(value) && digits.length <= 17 && (value !== 0 || digits === '');
}

export function nestsDeeper(value: Json, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => nestsDeeper(inner, levels - 1));
}

export function invalidJson(path: string, line: number, cause: string): InputError {
  return new InputError(
    'invalid_json',
    `${path}, line ${line}: not valid JSON (${cause}). Correct it there; JSON needs double quotes and allows no comments or trailing commas.`,
  );
}

export function tooDeep(path: string, line: number): InputError {
  return new InputError(
    'too_deep',
    `${path}, line ${line}: values are nested more than ${FILE_LIMITS.nesting} deep. Flatten the row.`,
  );
}
