import type { Reference, Script, Source, Step, Template } from './script.ts';

/** A step's operands and then its options, in the order written. */
export function templatesOf(step: Step): Template[] {
  const options = Object.values(step.options ?? {});
  if (step.kind === 'exact') return [...step.operands, ...options];
  return step.kind === 'each' ? [[step.list], step.prompt, ...options] : [step.prompt, ...options];
}

const referencesIn = (template: Template) => template.filter((part) => typeof part !== 'string');

/** Every reference of a step, in the order written. */
export const referencesOf = (step: Step): Reference[] => templatesOf(step).flatMap(referencesIn);

export const stepsIn = (template: Template): number[] =>
  referencesIn(template).flatMap(({ source }) => ('step' in source ? [source.step] : []));

/** Whether it changes from one item of a list to the next. */
export const isPerItem = (source: Source) => 'item' in source || 'previous' in source;

export const readsItem = (template: Template): boolean =>
  referencesIn(template).some(({ source }) => isPerItem(source));

/** The names of the inputs that a script reads, in order of first use. */
export function inputsOf(script: Script): string[] {
  const sources = script.steps.flatMap(referencesOf).map(({ source }) => source);
  return [...new Set(sources.flatMap((source) => ('input' in source ? [source.input] : [])))];
}

/** The reference, if the template is one reference and nothing else but white space. */
export function soleReference(template: Template): Reference | undefined {
  const [only, ...rest] = template.filter((part) => typeof part !== 'string' || part.trim() !== '');
  return typeof only === 'object' && rest.length === 0 ? only : undefined;
}

/** The text, if the template has no reference. */
export function literalOf(template: Template): string | undefined {
  return template.every((part) => typeof part === 'string') ? template.join('') : undefined;
}
