import { calculate, holds } from './calc.ts';
import { ValueFault } from './errors.ts';
import { lengthOf } from './lengths.ts';
import { LIMITS } from './limits.ts';
import { readBracketed, readList } from './list.ts';
import { filter, group, map, sort, unique, zip } from './list-steps.ts';
import { literalOf } from './references.ts';
import { bodyOf } from './reply.ts';
import { isYesOrNo, readVerdict, says, verdictOf } from './sameness.ts';
import type { ExactOperation, Options, Template } from './script.ts';
import { split } from './split.ts';
import { isOwnObject, printItems } from './structures.ts';
import { checkSize, itemsOf, render, renderAll, type Scope } from './values.ts';

type Exact<Output = string> = (operands: Template[], scope: Scope, options: Options) => Output;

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
  // The objects that steps make stay whole. Any other may be a reply's wrapping around its list.
  const hasObjects = text.startsWith('[{"');
  return items.flatMap((item) =>
    hasObjects && isOwnObject(item) ? [item] : leaves(item, depth + 1, depth === 0),
  );
}

const count: Exact = (operands, scope) => {
  const [list = '', wanted] = renderAll(operands, scope);
  if (wanted === undefined) return String(lengthOf(list));
  const items = itemsOf(list);
  // Where several replies hold no yes and no no, they are likelier in another language than all a third answer.
  const isUnread = items.length > 1 && items.every((item) => readVerdict(item) === undefined);
  if (isUnread && isYesOrNo(wanted)) verdictOf(items[0] ?? '');
  return String(items.filter(says(wanted)).length);
};

const listing =
  (step: Exact<readonly string[]>): Exact =>
  (...given) =>
    printItems(step(...given));

export const EXACT_STEPS: Record<ExactOperation, Exact> = {
  SPLIT: (...given) => JSON.stringify(split(...given)),
  JOIN: join,
  FLATTEN: flatten,
  COUNT: count,
  CALC: ([expression = []], scope) => calculate(expression, scope),
  MAP: listing(map),
  FILTER: listing(filter),
  SORT: listing(sort),
  UNIQUE: listing(unique),
  GROUP: listing(group),
  ZIP: listing(zip),
  IF: ([condition = [], then = [], otherwise = []], scope) =>
    render(holds(condition, scope) ? then : otherwise, scope),
  TEXT: ([text = []], scope) => render(text, scope),
};
