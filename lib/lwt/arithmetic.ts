import { ValueFault } from './errors.ts';
import type { ARITHMETIC, Operator } from './expression.ts';
import { Fraction, limited, round } from './rational.ts';

export const ZERO = new Fraction(0n);

export const OPERATORS: Record<Operator, (a: Fraction, b: Fraction) => Fraction> = {
  '+': (a, b) => limited(a.add(b)),
  '-': (a, b) => limited(a.sub(b)),
  '*': (a, b) => limited(a.mul(b)),
  '/': divide,
  '//': (a, b) => divide(a, b).floor(),
  // The remainder takes the sign of the divisor, as in Python.
  '%': (a, b) => limited(a.sub(divide(a, b).floor().mul(b))),
};

export const ON_NUMBERS: Record<keyof typeof ARITHMETIC, (first: Fraction, rest: Fraction[]) => Fraction> = {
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
