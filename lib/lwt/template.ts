import { excerpt, SyntaxFault } from './errors.ts';
import { LIMITS } from './limits.ts';
import type { Reference, Selector, Source, Template } from './script.ts';

/** Text between a step's quotes, and where it starts in the script. */
export interface Range {
  text: string;
  offset: number;
}

/** What a reference may name at this point of the script. */
export interface Names {
  steps: ReadonlySet<number>;
  inputs: ReadonlySet<string> | undefined;
  /** The fields that earlier steps make. Undefined in the paper's LWT, which has none. */
  fields: ReadonlySet<string> | undefined;
  /** The steps whose replies were not asked for as a type, and so have no fields. */
  untyped: ReadonlySet<number>;
  item?: boolean;
  previous?: boolean;
}

// Any other backslash is text, so that \times, \{1, 2\} and C:\data reach the model as written.
const ESCAPE = /\\(?:u[\da-fA-F]{4}|["'“”\\n]|[tr](?![a-z])|\{(?=\(|\w+\}))/;
const REFERENCE = /\{\((?<name>(?:[^(){}\n]|\([^(){}\n]{0,200}\)){1,200})\)\}/;
const NEAR_MISS = /\{\((?<unclosed>\d+|input|item)(?:\)(?!,\s?\()|\})|\{(?<bare>\d+|input|item)\}/;
const TOKEN = new RegExp(`${ESCAPE.source}|${REFERENCE.source}|${NEAR_MISS.source}`, 'g');
const SELECTOR = /^\[ *(?:(?<index>-?\d{1,9}) *|(?:(?<from>-?\d{1,9}) *)?: *(?:(?<to>-?\d{1,9}) *)?)\]/;
const FIELD = /^\[ *(?:\\?["'])?(?<field>\p{L}(?:[\p{L}\p{N}_ -]{0,38}[\p{L}\p{N}_])?)(?:\\?["'])? *\]/u;
const DOTTED = /^\.(?<field>[\p{L}\p{N}_]+)/u;
const CONTROLS: Record<string, string> = { n: '\n', t: '\t', r: '\r' };

/** `, ..., ` as a model puts it between the first and the last of a run of references. */
export const ELISION = /^[\s,+'"]{0,8}(?:\.{3}|…)[\s,+'"]{0,8}(?:and )?$/;

export function parseTemplate({ text, offset }: Range, names: Names): Template {
  const template: Template = [];
  const tokens = new RegExp(TOKEN);
  let literal = '';
  let at = 0;
  let afterReference: number | undefined;
  let bareStep: SyntaxFault | undefined;

  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const { name, unclosed, bare } = match.groups ?? {};
    const start = offset + match.index;
    literal += text.slice(at, match.index);
    at = tokens.lastIndex;
    if (name !== undefined) {
      if (afterReference !== undefined && ELISION.test(text.slice(afterReference, match.index))) {
        const fix = 'Write out every reference.';
        throw new SyntaxFault(offset + afterReference, '"..." stands in place of references.', fix);
      }
      const reference: Reference = { source: sourceOf(name.trim(), start, names), selectors: [] };
      at = readSelectors({ text, offset }, at, reference, names);
      template.push(...(literal ? [literal] : []), reference);
      afterReference = at;
      literal = text.startsWith('\\[', at) ? '[' : '';
      at += literal.length * 2;
      tokens.lastIndex = at;
    } else if (unclosed !== undefined) {
      throw nearMiss(start, unclosed);
    } else if (bare !== undefined) {
      if (!/^\d/.test(bare)) throw nearMiss(start, bare);
      if (names.steps.has(Number(bare))) bareStep ??= nearMiss(start, bare);
      literal += match[0];
    } else {
      literal += unescaped(match[0]);
    }
  }
  // {3} may be a set or part of a pattern, so it counts as a mistyped {(3)} only if the text has no real reference.
  if (bareStep && afterReference === undefined) throw bareStep;
  literal += text.slice(at);
  return literal ? [...template, literal] : template;
}

function unescaped(sequence: string): string {
  const letter = sequence.charAt(1);
  if (letter === 'u') return String.fromCharCode(Number.parseInt(sequence.slice(2), 16));
  return CONTROLS[letter] ?? letter;
}

function nearMiss(offset: number, name: string): SyntaxFault {
  const fix = `Write {(${name})}, with any index after the closing brace. For a plain brace, write \\{.`;
  return new SyntaxFault(offset, 'This is almost a reference, and would not be filled in.', fix);
}

function sourceOf(name: string, offset: number, names: Names): Source {
  if (/^\d+$/.test(name)) {
    if (names.steps.has(Number(name))) return { step: Number(name) };
    const fix = `Refer to a step on an earlier line, or move step (${name}) above this one.`;
    throw new SyntaxFault(offset, `No step (${name}) comes before this one.`, fix);
  }
  if (name === 'item' && names.item) return { item: true };
  if (name === 'previous' && names.previous) return { previous: true };
  if (name !== '' && (names.inputs?.has(name) ?? true)) return { input: name };
  const known = [...(names.inputs ?? [])].map((input) => `{(${input})}`).join(', ');
  const fix =
    name === 'item'
      ? 'Use {(item)} only in the prompt of an EACH, or in the expression of a step such as MAP.'
      : `Use the number of an earlier step${known ? `, or an input: ${known}` : ''}.`;
  throw new SyntaxFault(offset, `There is no input named ${excerpt(name)}.`, fix);
}

/** Adds the selectors found at `start` and returns where they end. */
function readSelectors(
  { text, offset }: Range,
  start: number,
  { source, selectors }: Reference,
  names: Names,
): number {
  const hasFields = names.fields && !('step' in source && names.untyped.has(source.step));
  let at = start;
  while (text[at] === '[') {
    const ahead = text.slice(at, at + 50);
    const match = SELECTOR.exec(ahead) ?? (hasFields ? FIELD.exec(ahead) : null);
    if (!match) {
      const field =
        names.fields && FIELD.test(ahead)
          ? ' To read a field, ask for an object with as="{name: text}".'
          : '';
      const fix = `Write an index in digits, such as [0], [-1] or [2:5]. For a plain bracket, write \\[.${field}`;
      throw new SyntaxFault(offset + at, 'This is not an index.', fix);
    }
    if (selectors.length === LIMITS.selectors) {
      const problem = `A reference takes at most ${LIMITS.selectors} indexes.`;
      throw new SyntaxFault(offset + at, problem, 'Select the inner list in a step of its own.');
    }
    selectors.push(selectorOf(match.groups ?? {}));
    at += match[0].length;
  }
  const dotted = DOTTED.exec(text.slice(at, at + 50))?.groups?.field;
  if (dotted !== undefined && names.fields?.has(dotted))
    throw new SyntaxFault(offset + at, 'This would not read the field.', `Write [${dotted}], with no dot.`);
  return at;
}

function selectorOf({ field, index, from, to }: Record<string, string | undefined>): Selector {
  if (field) return { field };
  return index ? { index: whole(index) } : { from: from ? whole(from) : null, to: to ? whole(to) : null };
}

/** Adding 0 turns -0 into 0. */
function whole(digits: string): number {
  return Number(digits) + 0;
}
