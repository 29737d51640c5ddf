/** Lists and objects as text. What they hold stays text, so that no digit is lost. */
import { scanBrackets } from './brackets.ts';
import { memoize } from './memoize.ts';
import { bodyOf } from './reply.ts';

const MEMBER = /^(?:"((?:[^"\\]|\\.){0,200})"|'([^']{0,200})')\s*:/;

/** A list or an object within another is written as JSON, and anything else as a string. */
function printValue(value: string): string {
  if (!/^[[{]/.test(value) || !/[\]}]$/.test(value.slice(-1))) return JSON.stringify(value);
  try {
    JSON.parse(value);
    return value;
  } catch {
    return JSON.stringify(value);
  }
}

export const printItems = (items: readonly string[]): string => `[${items.map(printValue).join(',')}]`;

export const printFields = (fields: (readonly [string, string])[]): string =>
  `{${fields.map(([name, value]) => `${JSON.stringify(name)}:${printValue(value)}`).join(',')}}`;

/** The fields of a text that is one object, in JSON or as Python prints it. */
export const readFields = memoize((text): ReadonlyMap<string, string> | undefined => {
  const body = bodyOf(text);
  const object = body.startsWith('{') ? scanBrackets(body, 0) : undefined;
  if (object?.end !== body.length) return undefined;
  const fields = new Map<string, string>();
  for (const member of object.pieces.map((piece) => piece.trim()).filter(Boolean)) {
    const [head, double, single] = MEMBER.exec(member) ?? [];
    if (head === undefined) return undefined;
    const [name] = scanBrackets(`[${double === undefined ? `'${single}'` : `"${double}"`}]`, 0)?.items ?? [];
    const [value] = scanBrackets(`[${member.slice(head.length)}]`, 0)?.items ?? [];
    if (name === undefined || value === undefined) return undefined;
    fields.set(name, value);
  }
  return fields;
});

/** Whether a text is an object of several fields, just as `printFields` writes it. */
export function isOwnObject(text: string): boolean {
  const fields = [...(readFields(text) ?? [])];
  return fields.length > 1 && printFields(fields) === text;
}
