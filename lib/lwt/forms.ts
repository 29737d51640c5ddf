import type { Operation } from './script.ts';

/** How a step is written. */
interface Form {
  least: number;
  most: number;
  /** The operand that is a prompt. */
  promptAt?: number;
  /** The operand that is an expression. */
  expressionAt?: number;
  /** The operand in which `{(item)}` is each item of the first operand. */
  itemAt?: number;
  /** The names of its options. */
  options?: readonly string[] | 'any';
  usage: string;
}

const ASKS = ['as', 'model'];
const KEYED = { most: 2, expressionAt: 1, itemAt: 1 };

export const FORMS: Record<Operation, Form> = {
  LLM: { least: 1, most: 1, promptAt: 0, options: ASKS, usage: 'LLM("instruction")' },
  EACH: {
    least: 2,
    most: 2,
    promptAt: 1,
    itemAt: 1,
    options: ASKS,
    usage: 'EACH({(0)}, "instruction about {(item)}")',
  },
  SPLIT: {
    least: 1,
    most: 2,
    options: ['size', 'overlap'],
    usage: 'SPLIT({(input)}, ";") or SPLIT({(input)}, "sentences")',
  },
  JOIN: { least: 1, most: Infinity, usage: 'JOIN({(0)}, ", ")' },
  FLATTEN: { least: 1, most: Infinity, usage: 'FLATTEN({(0)})' },
  COUNT: { least: 1, most: 2, usage: 'COUNT({(0)}) or COUNT({(0)}, "yes")' },
  CALC: { least: 1, most: 1, expressionAt: 0, usage: 'CALC("({(0)} + {(1)}) / 2")' },
  MAP: {
    ...KEYED,
    least: 2,
    options: ['start'],
    usage: `MAP({(0)}, "{(item)} * 2") or, for text, MAP({(0)}, "'Dear {(item)}'")`,
  },
  FILTER: { ...KEYED, least: 2, usage: 'FILTER({(0)}, {(1)}) or FILTER({(0)}, "{(item)} > 10")' },
  SORT: {
    ...KEYED,
    least: 1,
    options: ['order'],
    usage: 'SORT({(0)}) or SORT({(0)}, "{(item)}[price]", order="descending")',
  },
  UNIQUE: { ...KEYED, least: 1, usage: 'UNIQUE({(0)}) or UNIQUE({(0)}, "{(item)}[name]")' },
  GROUP: { ...KEYED, least: 1, usage: 'GROUP({(0)}, {(1)}) or GROUP({(0)}, "{(item)}[name]")' },
  ZIP: {
    least: 0,
    most: Infinity,
    options: 'any',
    usage: 'ZIP({(0)}, {(1)}) or ZIP(name={(0)}, price={(1)})',
  },
  IF: { least: 3, most: 3, expressionAt: 0, usage: 'IF("{(0)} > 10", {(1)}, "too few")' },
  TEXT: { least: 1, most: 1, promptAt: 0, usage: 'TEXT("{(0)} of {(1)}")' },
};
