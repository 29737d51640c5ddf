import Fraction from 'fraction.js';
import { ValueFault } from './errors.ts';
import { LIMITS } from './limits.ts';

/** Unlike a decimal of any precision, a fraction makes 1 / 3 * 3 exactly 1. */
export { Fraction };

const TOO_LARGE = 10n ** BigInt(LIMITS.digits);
const RECURRING_DIGITS = 30;

/** From digits with an optional sign and point. */
export function fromDecimal(decimal: string): Fraction {
  if (decimal.length > LIMITS.digits + 2) throw tooManyDigits();
  const [whole = '', fraction = ''] = decimal.split('.');
  return limited(new Fraction(BigInt(whole + fraction), 10n ** BigInt(fraction.length)));
}

/** Every digit of a decimal that ends; at least 30 significant places of one that does not. */
export function toDecimal(value: Fraction): string {
  const enough = value.d.toString(2).length;
  const ends = 10n ** BigInt(enough) % value.d === 0n;
  const zeros = Math.max(0, String(value.d).length - String(value.n).length);
  const places = ends ? enough : RECURRING_DIGITS + zeros;
  const digits = String(scaled(value, BigInt(places))).padStart(places + 1, '0');
  const fraction = digits.slice(-places).replace(/0+$/, '');
  return `${value.lt(0) ? '-' : ''}${digits.slice(0, -places)}${fraction && `.${fraction}`}`;
}

export function limited(value: Fraction): Fraction {
  if (value.n >= TOO_LARGE || value.d >= TOO_LARGE) throw tooManyDigits();
  return value;
}

export function round(value: Fraction, places: Fraction): Fraction {
  if (places.d !== 1n || places.lt(0) || places.gte(LIMITS.digits)) {
    const problem = `round takes a whole number of places, from 0 to ${LIMITS.digits - 1}.`;
    throw new ValueFault('bad_arithmetic', problem);
  }
  return limited(new Fraction(value.s * scaled(value, places.n), 10n ** places.n));
}

/** The nearest whole number to |value| × 10^places. A half goes to the even side, as in Python. */
function scaled({ n, d }: Fraction, places: bigint): bigint {
  const top = n * 10n ** places;
  const down = top / d;
  const excess = 2n * (top % d) - d;
  return excess > 0n || (excess === 0n && down % 2n === 1n) ? down + 1n : down;
}

function tooManyDigits(): ValueFault {
  return new ValueFault('too_large', `a number has more than ${LIMITS.digits} digits. Round it earlier.`);
}
