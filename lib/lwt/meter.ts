import { ValueFault } from './errors.ts';
import { LIMITS, limit } from './limits.ts';
import type { Fraction } from './rational.ts';

/** Counts the work of one step's expression. Unlike a clock, it stops at the same point on every host. */
export class Meter {
  private operations = 0;
  private characters = 0;

  operate(count = 1): void {
    this.operations += count;
    if (this.operations > LIMITS.operations)
      throw tooMuch(`takes more than ${limit('operations')} operations`);
  }

  /** Arithmetic on a long number counts as many operations. */
  number(value: Fraction): Fraction {
    this.operate(1 + ((value.n.toString(16).length + value.d.toString(16).length) >> 2));
    return value;
  }

  text(value: string): string {
    this.characters += value.length;
    if (this.characters <= LIMITS.expressionCharacters) return value;
    throw tooMuch(`reads more than ${limit('expressionCharacters')} characters`);
  }
}

const tooMuch = (what: string) =>
  new ValueFault('too_large', `its expression ${what}. Work on the list in parts.`);
