import { excerpt, ValueFault } from './errors.ts';
import { LIMITS, limit } from './limits.ts';
import type { Reference, Template } from './script.ts';

export type Operator = '+' | '-' | '*' | '/' | '//' | '%';

/** How many arguments each function takes. Those with no upper bound also take lists. */
export const FUNCTIONS = {
  round: [1, 2],
  floor: [1, 1],
  ceil: [1, 1],
  abs: [1, 1],
  mod: [2, 2],
  sum: [1, Infinity],
  min: [1, Infinity],
  max: [1, Infinity],
} as const;

export type FunctionName = keyof typeof FUNCTIONS;

/** A run of operators of one rank is flat, so that a long sum is not a deep tree. */
export type Expression =
  | { number: string }
  | { reference: Reference }
  | { first: Expression; rest: [Operator, Expression][] }
  | { call: FunctionName; operands: Expression[] };

const TOKEN = /\d+(?:\.\d+)?|\.\d+|[a-z]+|\/\/|\S/gu;
const SPELLINGS = new Map(Object.entries({ '×': '*', '÷': '/', '−': '-' }));
const NAMES = Object.keys(FUNCTIONS) as FunctionName[];

/** Each reference is one token, so that no value can change the shape of the expression. */
export function parseExpression(template: Template): Expression {
  const tokens = tokenize(template);
  let at = 0;

  function take<T extends string>(...wanted: T[]): T | undefined {
    const found = wanted.find((token) => token === tokens[at]);
    if (found) at++;
    return found;
  }

  function expected(what: string): ValueFault {
    const token = tokens[at];
    const found = typeof token === 'string' ? excerpt(token) : token ? 'a reference' : 'the end';
    const known = `It knows + - * / // % ( ) and ${NAMES.join(', ')}.`;
    return new ValueFault('bad_arithmetic', `CALC expected ${what} and found ${found}. ${known}`);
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

  function closed<T>(inside: T): T {
    if (!take(')')) throw expected('")"');
    return inside;
  }

  function factor(depth: number): Expression {
    if (depth > LIMITS.expressionDepth) {
      throw new ValueFault('too_large', `CALC nests at most ${LIMITS.expressionDepth} deep. Use more steps.`);
    }
    const sign = take('+', '-');
    if (sign) return { first: { number: '0' }, rest: [[sign, factor(depth + 1)]] };
    if (take('(')) return closed(sum(depth + 1));
    const call = take(...NAMES);
    if (call) return { call, operands: argumentsOf(call, depth + 1) };
    const token = tokens[at];
    if (token === undefined || (typeof token === 'string' && !/\d/.test(token))) throw expected('a number');
    at++;
    return typeof token === 'string' ? { number: token } : { reference: token };
  }

  function argumentsOf(call: FunctionName, depth: number): Expression[] {
    const [least, most] = FUNCTIONS[call];
    if (!take('(')) throw expected(`"(" after ${call}`);
    const operands = [sum(depth)];
    while (operands.length < most && take(',')) operands.push(sum(depth));
    if (operands.length < least) throw expected(`a second number for ${call}`);
    return closed(operands);
  }

  const expression = sum(0);
  if (at < tokens.length) throw expected('an operator');
  return expression;
}

export function checkTokens(count: number): void {
  if (count <= LIMITS.expressionTokens) return;
  const problem = `CALC takes at most ${limit('expressionTokens')} numbers and signs. Use more steps.`;
  throw new ValueFault('too_large', problem);
}

function tokenize(template: Template): (string | Reference)[] {
  const tokens: (string | Reference)[] = [];
  for (const part of template) {
    if (typeof part !== 'string') checkTokens(tokens.push(part));
    else
      for (const [text] of part.toLowerCase().matchAll(TOKEN))
        checkTokens(tokens.push(SPELLINGS.get(text) ?? text));
  }
  return tokens;
}
