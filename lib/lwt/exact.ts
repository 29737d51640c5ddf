import { calculate } from './calc.ts';
import { ValueFault } from './errors.ts';
import { LIMITS } from './limits.ts';
import { readBracketed, readList } from './list.ts';
import { literalOf } from './references.ts';
import { bodyOf, plain } from './reply.ts';
import type { ExactOperation, Template } from './script.ts';
import { splitSentences } from './sentences.ts';
import { checkSize, itemsOf, render, type Scope } from './values.ts';

type Exact = (operands: Template[], scope: Scope) => string;

const UNITS = new Map<string, (text: string) => string[]>([
  ['sentences', splitSentences],
  ['lines', (text) => splitBy(text, '\n')],
  ['words', (text) => text.match(/\S+/g) ?? []],
  ['characters', (text) => [...text.trim()]],
]);

const split: Exact = ([operand = [], by], scope) => {
  const text = render(operand, scope);
  if (!by) return JSON.stringify(itemsOf(text));
  // "lines" means a unit only when written in the script. From a reply or an input, it is a plain separator.
  const unit = UNITS.get(literalOf(by) ?? '');
  return JSON.stringify(unit ? unit(text) : splitBy(text, render(by, scope)));
};

function splitBy(text: string, separator: string): string[] {
  if (separator === '') return [...text.trim()];
  const list = separator.trim() === ',' && /^\s*[[`]/.test(text) ? readBracketed(text) : undefined;
  if (list) return [...list];
  const items = text.split(separator).map((item) => item.trim());
  if (separator.trim() === '') return items.filter((item) => item !== '');
  // An empty field keeps its place, but a final separator starts no item.
  return items.at(-1) === '' ? items.slice(0, -1) : items;
}

const join: Exact = (operands, scope) => {
  const written = operands.length > 1 ? literalOf(operands.at(-1) ?? []) : undefined;
  const texts = renderAll(written === undefined ? operands : operands.slice(0, -1), scope);
  const read = texts.length === 1 ? readList : readBracketed;
  const items = texts.flatMap((text) => read(text) ?? [text]).map((item) => item.trim() || item);
  const separator = written ?? ', ';
  checkSize(separator.length * (items.length - 1));
  return items.join(separator);
};

const flatten: Exact = (operands, scope) =>
  JSON.stringify(renderAll(operands, scope).flatMap((text) => leaves(text, 0)));

/** An operand, or an item of it (one of an EACH's replies), may be a list in any form. Deeper ones need brackets. */
function leaves(text: string, depth: number, mayBeReply = true): string[] {
  const items = mayBeReply ? readList(text) : readBracketed(text);
  if (!items) return bodyOf(text) === '' ? [] : [text.trim()];
  if (depth === LIMITS.listDepth) {
    throw new ValueFault('too_large', `its lists are nested more than ${depth} deep. Ask for a flat list.`);
  }
  return items.flatMap((item) => leaves(item, depth + 1, depth === 0));
}

const count: Exact = (operands, scope) => {
  const [list = '', wanted] = renderAll(operands, scope);
  const items = itemsOf(list);
  if (wanted === undefined) return String(items.length);
  const key = keyOf(wanted);
  return String(items.filter((item) => keyOf(item) === key).length);
};

/** `**Yes.**` counts as `yes`, and a full stop still counts as itself. */
function keyOf(item: string): string {
  return (plain(item) || item.trim()).toLowerCase();
}

function renderAll(operands: Template[], scope: Scope): string[] {
  let total = 0;
  return operands.map((operand) => {
    const text = render(operand, scope);
    total += text.length;
    checkSize(total);
    return text;
  });
}

export const EXACT_STEPS: Record<ExactOperation, Exact> = {
  SPLIT: split,
  JOIN: join,
  FLATTEN: flatten,
  COUNT: count,
  CALC: ([expression = []], scope) => calculate(expression, scope),
};
