import { counted } from '../text/layout.ts';
import { excerpt, ValueFault } from './errors.ts';
import { LIMITS, limit } from './limits.ts';
import { readBracketed, readList } from './list.ts';
import { memoize } from './memoize.ts';
import { printReference, printSelector } from './print.ts';
import { isPerItem } from './references.ts';
import { readNumber } from './reply.ts';
import type { Reference, Source, Template } from './script.ts';
import { printItems, readFields } from './structures.ts';

export interface Scope {
  inputs: Record<string, string>;
  /** By step number. A list is its JSON text with string items, so that digits survive. */
  outputs: ReadonlyMap<number, string>;
}

/** In a step that goes through a list. */
export type ItemScope = Scope & { item?: string; previous?: string };

/** What an index counts. */
interface Sequence {
  unit: 'item' | 'character';
  parts: readonly string[];
}

const charactersOf = memoize((text): Sequence => ({ unit: 'character', parts: [...text] }));

const partsOfReply = memoize((text): Sequence | undefined => {
  const number = readNumber(text);
  if (number !== undefined) return charactersOf(number);
  const parts = readList(text);
  return parts && { unit: 'item', parts };
});

function partsOfItem(text: string): Sequence {
  const parts = readBracketed(text);
  return parts ? { unit: 'item', parts } : charactersOf(text);
}

/** The template with its references filled in. What is filled in is never scanned. */
export function render(template: Template, scope: ItemScope): string {
  let text = '';
  for (const part of template) {
    text += typeof part === 'string' ? part : resolve(part, scope);
    checkSize(text.length);
  }
  return text;
}

export function renderAll(templates: Template[], scope: Scope): string[] {
  let total = 0;
  return templates.map((template) => {
    const text = render(template, scope);
    total += text.length;
    checkSize(total);
    return text;
  });
}

export function resolve(reference: Reference, scope: ItemScope): string {
  const value = select(reference, scope);
  if (typeof value === 'string') return value;
  return value.unit === 'item' ? JSON.stringify(value.parts) : value.parts.join('');
}

/** What one more index on this reference would count. */
export function sequenceOf(reference: Reference, scope: ItemScope): Sequence {
  return open(select(reference, scope), reference);
}

/** The items of a text that a step needs as a whole list. */
export function itemsOf(text: string): readonly string[] {
  const items = readList(text);
  if (items) return items;
  throw notAList('its operand', text);
}

export function checkSize(characters: number): void {
  if (characters <= LIMITS.textCharacters) return;
  const problem = `its text is longer than ${limit('textCharacters')} characters. Work on it in parts.`;
  throw new ValueFault('too_large', problem);
}

function select({ source, selectors }: Reference, scope: ItemScope): string | Sequence {
  let value: string | Sequence = lookUp(source, scope);
  for (const [depth, selector] of selectors.entries()) {
    const outer = { source, selectors: selectors.slice(0, depth) };
    if ('field' in selector) {
      value = fieldOf(typeof value === 'string' ? value : printItems(value.parts), selector.field, outer);
      continue;
    }
    const { unit, parts } = open(value, outer);
    const picked: string | Sequence | undefined =
      'index' in selector
        ? parts.at(selector.index)
        : { unit, parts: parts.slice(selector.from ?? 0, selector.to ?? parts.length) };
    if (picked === undefined) {
      const length = counted(parts.length, unit);
      const fix = parts.length > 0 ? ` Use an index from 0 to ${parts.length - 1}.` : '';
      const problem = `${printReference(outer)} has ${length}, so ${printSelector(selector)} does not exist.`;
      throw new ValueFault('missing_item', problem + fix);
    }
    value = picked;
  }
  return value;
}

/** An object's field. Of a list of objects, the list of each one's field. */
function fieldOf(text: string, name: string, owner: Reference): string {
  const read = (object: string) => {
    const fields = readFields(object);
    const value = fields?.get(name);
    if (value !== undefined) return value;
    const found = fields
      ? `Its fields are ${excerpt([...fields.keys()].join(', '))}`
      : `It holds ${excerpt(object)}`;
    throw new ValueFault('missing_item', `${printReference(owner)} has no field [${name}]. ${found}.`);
  };
  const items = readFields(text) ? undefined : readBracketed(text);
  return items ? printItems(items.map(read)) : read(text);
}

function open(value: string | Sequence, reference: Reference): Sequence {
  if (typeof value !== 'string') return value;
  if (reference.selectors.length > 0 || isPerItem(reference.source)) return partsOfItem(value);
  const sequence = partsOfReply(value);
  if (sequence) return sequence;
  throw notAList(printReference(reference), value);
}

function lookUp(source: Source, { inputs, outputs, item, previous }: ItemScope): string {
  if ('step' in source) {
    const output = outputs.get(source.step);
    if (output !== undefined) return output;
    throw new ValueFault('missing_output', `step (${source.step}) has no output yet. Run it first.`);
  }
  if ('previous' in source) return previous ?? '';
  const name = 'input' in source ? source.input : 'item';
  const value = 'item' in source ? item : Object.hasOwn(inputs, name) ? inputs[name] : undefined;
  if (value !== undefined) return value;
  throw new ValueFault('missing_input', `there is no input named ${excerpt(name)}. Give it a value.`);
}

export function notAList(what: string, text: string): ValueFault {
  const fix = 'Split it in an earlier step, or ask for one JSON array and nothing else.';
  return new ValueFault('not_a_list', `${what} is not a list: ${excerpt(text)}. ${fix}`);
}
