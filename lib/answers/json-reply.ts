import { isObject, type Json } from '../json.ts';

export function parsed(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The last whole JSON object or list in a reply, which may stand after reasoning or in a code fence. */
export function lastJson(reply: string): Json | undefined {
  let [found, start, depth]: [Json | undefined, number, number] = [undefined, 0, 0];
  for (const { 0: token, index } of reply.matchAll(/"(?:[^"\\\n]|\\.)*"?|[{}[\]]/g)) {
    if ('{['.includes(token) && depth++ === 0) start = index;
    if (!'}]'.includes(token) || depth === 0 || --depth > 0) continue;
    const value = parsed(reply.slice(start, index + 1).replace(/,\s*(?=}$)/, ''));
    // A list in the prose after an object, such as a footnote's [1], does not take its place.
    if (value !== undefined && (isObject(value) || !isObject(found))) found = value;
  }
  // A value that was opened and never closed may have been a correction of the earlier one.
  return depth > 0 && /^[{[]\s*"/.test(reply.slice(start)) ? undefined : found;
}

/** What follows the last "Answer:" of a reply, or else all of it. */
export function statedPart(reply: string, marker = 'answer'): string {
  const last = [...reply.matchAll(new RegExp(`(?<![a-z])(?:${marker})[*_ ]{0,3}:[*_]{0,2}`, 'gi'))].at(-1);
  return (last ? reply.slice(last.index + last[0].length) : reply).trim();
}

/** JSON on one line, spaced as models write it. */
export const printJson = (value: Json): string =>
  JSON.stringify(value, null, 1).replace(/,\n */g, ', ').replace(/\n */g, '');

/** An object of these properties, in the strict form that providers' structured output asks for. */
export const objectSchema = (properties: Record<string, Json>): Record<string, Json> => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
