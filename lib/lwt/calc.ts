import { excerpt, ValueFault } from './errors.ts';
import {
  checkTokens,
  type Expression,
  FUNCTIONS,
  type FunctionName,
  type Operator,
  parseExpression,
} from './expression.ts';
import { readList } from './list.ts';
import { printReference } from './print.ts';
import { Fraction, fromDecimal, limited, round, toDecimal } from './rational.ts';
import { soleReference } from './references.ts';
import { plain, readNumber } from './reply.ts';
import type { Reference, Template } from './script.ts';
import { checkSize, resolve, type Scope } from './values.ts';

const ZERO = new Fraction(0n);
const THOUSANDS = /^[-+]?[1-9]\d{0,2}(?:,\d{3}){1,200}(?:\.\d+)?$/;

const OPERATORS: Record<Operator, (a: Fraction, b: Fraction) => Fraction> = {
  '+': (a, b) => limited(a.add(b)),
  '-': (a, b) => limited(a.sub(b)),
  '*': (a, b) => limited(a.mul(b)),
  '/': divide,
  '//': (a, b) => divide(a, b).floor(),
  // The remainder takes the sign of the divisor, as in Python.
  '%': (a, b) => limited(a.sub(divide(a, b).floor().mul(b))),
};

const CALLS: Record<FunctionName, (first: Fraction, rest: Fraction[]) => Fraction> = {
  round: (value, [places = ZERO]) => round(value, places),
  floor: (value) => value.floor(),
  ceil: (value) => value.ceil(),
  abs: (value) => value.abs(),
  mod: (value, [divisor = ZERO]) => OPERATORS['%'](value, divisor),
  sum: (first, rest) => rest.reduce(OPERATORS['+'], first),
  min: (first, rest) => rest.reduce((a, b) => (b.lt(a) ? b : a), first),
  max: (first, rest) => rest.reduce((a, b) => (a.lt(b) ? b : a), first),
};

function divide(a: Fraction, b: Fraction): Fraction {
  if (b.equals(0)) throw new ValueFault('bad_arithmetic', 'it divides by zero. Check the divisor.');
  return limited(a.div(b));
}

/** A reference stands for a number. Only when it is the whole operand may it hold an expression. */
export function calculate(operand: Template, scope: Scope): string {
  let characters = 0;
  let items = 0;

  function read(reference: Reference): string {
    const text = resolve(reference, scope);
    characters += text.length;
    checkSize(characters);
    return text;
  }

  function evaluate(node: Expression): Fraction {
    if ('number' in node) return fromDecimal(node.number);
    if ('reference' in node) return numberIn(read(node.reference), printReference(node.reference));
    if ('first' in node) {
      return node.rest.reduce(
        (left, [sign, right]) => OPERATORS[sign](left, evaluate(right)),
        evaluate(node.first),
      );
    }
    const takesLists = FUNCTIONS[node.call][1] === Infinity;
    const [first, ...rest] = node.operands.flatMap((inner) =>
      takesLists && 'reference' in inner ? numbersIn(inner.reference) : [evaluate(inner)],
    );
    if (first || node.call === 'sum') return CALLS[node.call](first ?? ZERO, rest);
    throw new ValueFault('bad_arithmetic', `${node.call} got an empty list. Give it at least one number.`);
  }

  function numbersIn(reference: Reference): Fraction[] {
    const text = read(reference);
    const name = printReference(reference);
    const list = digitsOf(text) === undefined ? readList(text) : undefined;
    if (!list) return [numberIn(text, name)];
    items += list.length;
    checkTokens(items);
    return list.map((item, index) => numberIn(item, `${name}[${index}]`));
  }

  const sole = soleReference(operand);
  const text = sole && resolve(sole, scope);
  const template = text === undefined ? operand : [digitsOf(text) ?? plain(text).replace(/=$/, '')];
  return toDecimal(evaluate(parseExpression(template)));
}

function digitsOf(text: string): string | undefined {
  const bare = plain(text);
  return THOUSANDS.test(bare) ? bare.replaceAll(',', '') : readNumber(text);
}

function numberIn(text: string, name: string): Fraction {
  const digits = digitsOf(text);
  if (digits !== undefined) return fromDecimal(digits);
  const problem = `${name} is not a number: ${excerpt(text)}. Ask for the number and nothing else.`;
  throw new ValueFault('bad_arithmetic', problem);
}
