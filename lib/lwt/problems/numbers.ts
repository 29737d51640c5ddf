import { Fraction, round, toDecimal } from '../rational.ts';
import { type Dice, times } from './dice.ts';
import { type Operators, type Problem, printList } from './problem.ts';

const ascending = (numbers: number[]) => numbers.toSorted((a, b) => a - b);

export function sorting(dice: Dice, size: number): Problem {
  const digits = times(size, () => dice.between(0, 9));
  return { query: printList(digits), answer: printList(ascending(digits)) };
}

/** Both sets come from twice as many numbers, so about half of each is in the other. */
export function intersection(dice: Dice, size: number): Problem {
  const numbers = times(2 * size, (number) => number);
  const [first, second] = [dice.sample(numbers, size), dice.sample(numbers, size)];
  return {
    query: `${printList(first)} ${printList(second)}`,
    answer: printList(ascending(first.filter((number) => second.includes(number)))),
  };
}

export function largeDigits(dice: Dice, size: number): Problem {
  const number = () => BigInt(times(size, (place) => dice.between(place === 0 ? 1 : 0, 9)).join(''));
  const [first, second] = [number(), number()];
  return { query: `${first}+${second}`, answer: String(first + second) };
}

export function arithmetic(dice: Dice, size: number, operators: Operators): Problem {
  const digit = () => dice.between(operators === '+' ? 0 : 1, 9);
  for (;;) {
    const query = times(size, (at) => `${at === 0 ? '' : dice.pick([...operators])}${digit()}`).join('');
    const value = valueOfExpression(query);
    // A value such as 0.125 has two fair roundings, so no one answer.
    const isTie = value.mul(100).d === 2n;
    if (!isTie) return { query, answer: toDecimal(round(value, new Fraction(2))) };
  }
}

function valueOfExpression(expression: string): Fraction {
  return expression
    .split(/(?=[-+])/)
    .map((term) => {
      const [first = '', ...factors] = term.split(/(?=[*/])/);
      return factors.reduce((value, factor) => {
        const number = new Fraction(factor.slice(1));
        return factor.startsWith('*') ? value.mul(number) : value.div(number);
      }, new Fraction(first));
    })
    .reduce((sum, term) => sum.add(term));
}
