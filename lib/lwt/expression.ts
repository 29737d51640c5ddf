import { excerpt, ValueFault } from './errors.ts';
import { LIMITS } from './limits.ts';
import type { Reference, Template } from './script.ts';
import { type Token, tokenize } from './tokens.ts';

export type Operator = '+' | '-' | '*' | '/' | '//' | '%';
const COMPARISONS = ['=', '!=', '<', '<=', '>', '>=', 'in', 'not in'] as const;
export type Comparison = (typeof COMPARISONS)[number];

/** How many arguments each function takes. Those with no upper bound also take lists. */
export const ARITHMETIC = {
  round: [1, 2],
  floor: [1, 1],
  ceil: [1, 1],
  abs: [1, 1],
  mod: [2, 2],
  sum: [1, Infinity],
  min: [1, Infinity],
  max: [1, Infinity],
} as const;

const FUNCTIONS = {
  ...ARITHMETIC,
  if: [3, 3],
  count: [1, 1],
  contains: [2, 2],
  lookup: [3, 4],
  repeat: [2, 2],
  days: [2, 2],
} as const;

export type FunctionName = keyof typeof FUNCTIONS;

/** A run of operators of one rank is flat, so that a long sum is not a deep tree. */
export type Expression =
  | { number: string }
  | { reference: Reference }
  | { text: Template }
  | { first: Expression; rest: [Operator, Expression][] }
  | { call: FunctionName | Comparison | 'and' | 'or' | 'not' | 'list'; operands: Expression[] };

/**
 * Each reference is one token, so that no value can change the shape of the expression. `arithmeticOnly` is for
 * the one case in which the expression is not the script's own: a reply or an input that CALC is given whole.
 */
export function parseExpression(template: Template, { arithmeticOnly = false } = {}): Expression {
  const tokens = tokenize(template);
  const names = Object.keys(arithmeticOnly ? ARITHMETIC : FUNCTIONS) as FunctionName[];
  const whole = arithmeticOnly ? sum : either;
  let at = 0;

  function take<T extends string>(...wanted: readonly T[]): T | undefined {
    const found = wanted.find((token) => token === tokens[at]);
    if (found) at++;
    return found;
  }

  function expected(what: string): ValueFault {
    const signs = `+ - * / // % ( )${arithmeticOnly ? '' : " = != < <= > >= in and or not, 'text'"}`;
    const problem = `the expression expected ${what} and found ${describe(tokens[at])}.`;
    return new ValueFault('bad_arithmetic', `${problem} It knows ${signs} and ${names.join(', ')}.`);
  }

  function joined(word: 'and' | 'or', operand: () => Expression): Expression {
    const first = operand();
    const operands = [first];
    while (take(word)) operands.push(operand());
    return operands.length > 1 ? { call: word, operands } : first;
  }

  function either(depth: number): Expression {
    return joined('or', () => joined('and', () => comparison(depth)));
  }

  function comparison(depth: number): Expression {
    checkDepth(depth);
    if (take('not')) return { call: 'not', operands: [comparison(depth + 1)] };
    const left = sum(depth);
    const sign = take(...COMPARISONS);
    return sign ? { call: sign, operands: [left, sum(depth)] } : left;
  }

  function run(operators: Operator[], operand: () => Expression): Expression {
    const first = operand();
    const rest: [Operator, Expression][] = [];
    for (let sign = take(...operators); sign; sign = take(...operators)) rest.push([sign, operand()]);
    return rest.length > 0 ? { first, rest } : first;
  }

  function sum(depth: number): Expression {
    return run(['+', '-'], () => run(['*', '/', '//', '%'], () => factor(depth)));
  }

  function closed<T>(inside: T, bracket = ')'): T {
    if (!take(bracket)) throw expected(`"${bracket}"`);
    return inside;
  }

  function factor(depth: number): Expression {
    checkDepth(depth);
    const sign = take('+', '-');
    if (sign) return { first: { number: '0' }, rest: [[sign, factor(depth + 1)]] };
    if (take('(')) return closed(whole(depth + 1));
    if (!arithmeticOnly && take('['))
      return { call: 'list', operands: closed(several(Infinity, depth), ']') };
    const call = take(...names);
    if (call) return { call, operands: argumentsOf(call, depth) };
    const token = tokens[at];
    const isValue = typeof token === 'string' ? /\d/.test(token) : token && !arithmeticOnly;
    if (token === undefined || !isValue) throw expected(arithmeticOnly ? 'a number' : 'a value');
    at++;
    return typeof token === 'string' ? { number: token } : token;
  }

  function several(most: number, depth: number): Expression[] {
    const operands = [whole(depth + 1)];
    while (operands.length < most && take(',')) operands.push(whole(depth + 1));
    return operands;
  }

  function argumentsOf(call: FunctionName, depth: number): Expression[] {
    const [least, most] = FUNCTIONS[call];
    if (!take('(')) throw expected(`"(" after ${call}`);
    const operands = several(most, depth);
    if (operands.length < least) throw expected(`${least} values for ${call}`);
    return closed(operands);
  }

  const expression = whole(0);
  if (at < tokens.length) throw expected('an operator');
  return expression;
}

function checkDepth(depth: number): void {
  if (depth <= LIMITS.expressionDepth) return;
  throw new ValueFault(
    'too_large',
    `an expression nests at most ${LIMITS.expressionDepth} deep. Use more steps.`,
  );
}

function describe(token: Token | undefined): string {
  if (token === undefined) return 'the end';
  return typeof token === 'string' ? excerpt(token) : 'text' in token ? 'text' : 'a reference';
}
