export const PROBLEM_NAMES = [
  'reviews',
  'keywords',
  'sorting',
  'intersection',
  'arithmetic',
  'large-digits',
] as const;

export type ProblemName = (typeof PROBLEM_NAMES)[number];

export interface Problem {
  /** The bare instance, with no instruction: what a script gets as `{(input)}`. */
  query: string;
  answer: string;
}

export const OPERATORS = ['+', '+*', '+-*/'] as const;

export type Operators = (typeof OPERATORS)[number];

export const printList = (items: readonly (string | number)[]): string => `[${items.join(', ')}]`;

export const printTexts = (items: readonly string[]): string =>
  printList(items.map((item) => JSON.stringify(item)));
