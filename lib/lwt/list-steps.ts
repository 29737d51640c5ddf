/** The exact steps that go through a list item by item. */
import { groups, transpose } from 'd3-array';
import { evaluatorOf } from './calc.ts';
import { parseExpression } from './expression.ts';
import { checkSameLength } from './lengths.ts';
import { orderOf } from './options.ts';
import { comparerOf } from './ordering.ts';
import { readsItem } from './references.ts';
import { identityOf, verdictOf } from './sameness.ts';
import type { Options, Template } from './script.ts';
import { printFields, printItems } from './structures.ts';
import { checkSize, itemsOf, render, renderAll, type Scope } from './values.ts';

type ListStep = (operands: Template[], scope: Scope, options: Options) => readonly string[];

/** An expression's value for each item. `{(previous)}` is its value for the item before. */
function valuesFor(items: readonly string[], expression: Template, scope: Scope, start = '0'): string[] {
  const evaluate = evaluatorOf(parseExpression(expression));
  let [previous, total] = [start, 0];
  return items.map((item) => {
    previous = evaluate({ ...scope, item, previous });
    total += previous.length;
    checkSize(total);
    return previous;
  });
}

/** A list's items, each with its key: an expression's value, the item in its place in another list, or itself. */
function keyed([list = [], by]: Template[], scope: Scope) {
  const items = itemsOf(render(list, scope));
  const keys = !by ? items : readsItem(by) ? valuesFor(items, by, scope) : itemsOf(render(by, scope));
  checkSameLength([items, keys]);
  return items.map((item, place) => ({ item, place, key: keys[place] ?? '' }));
}

/** The items whose keys are the same, in order of first appearance. */
const grouped = (operands: Template[], scope: Scope) =>
  groups(keyed(operands, scope), ({ key }) => identityOf(key)).map(([, members]) => members);

export const map: ListStep = ([list = [], expression = []], scope, { start }) =>
  valuesFor(itemsOf(render(list, scope)), expression, scope, start && render(start, scope));

export const filter: ListStep = (operands, scope) =>
  keyed(operands, scope).flatMap(({ item, key }) => (verdictOf(key) ? [item] : []));

/** Ties keep their order, whichever way the list is sorted. */
export const sort: ListStep = (operands, scope, options) => {
  const entries = keyed(operands, scope);
  const order = orderOf(options);
  const keys = entries.map(({ key }) => key);
  const compare = comparerOf(keys, order === 'alphabetical' ? 'any' : 'plain');
  const sign = order === 'descending' ? -1 : 1;
  return entries.sort((a, b) => sign * compare(a.place, b.place)).map(({ item }) => item);
};

export const unique: ListStep = (operands, scope) =>
  grouped(operands, scope).map(([first]) => first?.item ?? '');

export const group: ListStep = (operands, scope) =>
  grouped(operands, scope).map((members) =>
    printFields([
      ['key', members[0]?.key.trim() ?? ''],
      ['items', printItems(members.map(({ item }) => item))],
    ]),
  );

export const zip: ListStep = (operands, scope, named) => {
  const names = Object.keys(named);
  const lists = renderAll([...operands, ...Object.values(named)], scope).map(itemsOf);
  checkSameLength(lists);
  checkSize(names.join('').length * (lists[0]?.length ?? 0));
  return transpose<string>(lists).map((row) =>
    names.length === 0 ? printItems(row) : printFields(names.map((name, i) => [name, row[i] ?? ''])),
  );
};
