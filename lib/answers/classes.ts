import { InputError } from '../errors.ts';
import { listOf } from '../files/row.ts';
import { labelKey } from '../text/labels.ts';
import type { ShapeSettings } from './task.ts';

export function checkClasses(labels: string[], where: string, fewest: 1 | 2): void {
  const invalid = (fault: string) => new InputError('invalid_labels', `${where} ${fault}`);
  const keys = labels.map(labelKey);
  const twice = labels.find((label, i) => keys.indexOf(labelKey(label)) !== i);
  if (twice !== undefined) throw invalid(`names "${twice}" twice. Name each class once.`);
  if (keys.includes('')) throw invalid('has an empty class name. Remove it.');
  if (labels.length === 0) throw invalid('has no classes. Give labels, a scale or a schema.');
  if (labels.length < fewest)
    throw invalid(`has only the class ${listOf(labels)}. A task needs at least two.`);
}

/** A line for each class, with its description if it has one. */
export const classLines = ({ labels = [], descriptions = {} }: ShapeSettings): string =>
  labels
    .map((label) =>
      Object.hasOwn(descriptions, label) ? `- ${label}: ${descriptions[label]}` : `- ${label}`,
    )
    .join('\n');

/** Finds the class that a label names, however it is spelled. */
export function classFinder(labels: string[]): (label: string) => string | undefined {
  let spellings: Map<string, string> | undefined;
  return (label) => {
    spellings ??= new Map(labels.map((name) => [labelKey(name), name]));
    return spellings.get(labelKey(label));
  };
}
