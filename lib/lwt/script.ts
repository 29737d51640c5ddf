/** An LWT script as data. */

/** `[i]` or `[from:to]`, as in Python, or an object's `[field]`. */
export type Selector = Position | { field: string };
export type Position = { index: number } | { from: number | null; to: number | null };

export type Source = { step: number } | { input: string } | { item: true } | { previous: true };

/** `{(3)}[0]`, `{(input)}` or, in a step that goes through a list, `{(item)}` and `{(previous)}`. */
export interface Reference {
  source: Source;
  selectors: Selector[];
}

/** Literal text and references, in order. */
export type Template = (string | Reference)[];

export const EXACT_OPERATIONS = [
  'SPLIT',
  'JOIN',
  'FLATTEN',
  'COUNT',
  'CALC',
  'MAP',
  'FILTER',
  'SORT',
  'UNIQUE',
  'GROUP',
  'ZIP',
  'IF',
  'TEXT',
] as const;
export type ExactOperation = (typeof EXACT_OPERATIONS)[number];

export const OPERATIONS = ['LLM', 'EACH', ...EXACT_OPERATIONS] as const;
export type Operation = (typeof OPERATIONS)[number];

/** What follows a step's operands as `name=value`. */
export type Options = Record<string, Template>;

export type Step = { number: number; line: number; options?: Options } & (
  | { kind: 'llm'; prompt: Template }
  | { kind: 'each'; list: Reference; prompt: Template }
  | { kind: 'exact'; operation: ExactOperation; operands: Template[] }
);

/** A step needs only earlier ones, and the last one gives the answer. */
export interface Script {
  steps: Step[];
}

export const operationOf = (step: Step): Operation =>
  step.kind === 'exact' ? step.operation : step.kind === 'llm' ? 'LLM' : 'EACH';
