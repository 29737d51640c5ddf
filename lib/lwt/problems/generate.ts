import { InputError } from '../../errors.ts';
import { Dice } from './dice.ts';
import { keywords } from './keywords.ts';
import { arithmetic, intersection, largeDigits, sorting } from './numbers.ts';
import { OPERATORS, type Operators, type Problem, type ProblemName } from './problem.ts';
import { reviews } from './reviews.ts';

export interface GenerateOptions {
  size: number;
  count: number;
  seed: number;
  /** For arithmetic only. All four unless given. */
  operators?: Operators;
}

/** The smallest size that the paper uses. */
export const DEFAULT_SIZE: Record<ProblemName, number> = {
  reviews: 10,
  keywords: 14,
  sorting: 16,
  intersection: 32,
  arithmetic: 8,
  'large-digits': 8,
};

const GENERATORS: Record<ProblemName, (dice: Dice, size: number, operators: Operators) => Problem> = {
  reviews,
  keywords,
  sorting,
  intersection,
  arithmetic,
  'large-digits': largeDigits,
};

const MOST = { size: 512, count: 10_000, repeatsInARow: 1000 };

/** No query comes twice, and a larger count only adds to the end, so that stored replies stay in use. */
export function generateProblems(name: ProblemName, options: GenerateOptions): Problem[] {
  const { size, count, seed, operators = '+-*/' } = options;
  checkRange(name, 'size', size, name === 'arithmetic' ? 2 : 1);
  checkRange(name, 'count', count, 1);
  if (options.operators !== undefined && (name !== 'arithmetic' || !OPERATORS.includes(operators))) {
    const choices = OPERATORS.map((choice) => `"${choice}"`).join(', ');
    const fix = name === 'arithmetic' ? `Choose one of ${choices}.` : 'Only arithmetic takes any.';
    throw new InputError('bad_operators', `${name} cannot use the operators "${operators}". ${fix}`);
  }

  const dice = new Dice(JSON.stringify([name, size, seed, operators]));
  const problems = new Map<string, Problem>();
  for (let repeats = 0; problems.size < count; ) {
    const problem = GENERATORS[name](dice, size, operators);
    repeats = problems.has(problem.query) ? repeats + 1 : 0;
    problems.set(problem.query, problem);
    if (repeats === MOST.repeatsInARow) {
      throw new InputError(
        'bad_count',
        `${name} of size ${size} gave only ${problems.size} different queries, not ${count}. Lower the count or raise the size.`,
      );
    }
  }
  return [...problems.values()];
}

function checkRange(name: ProblemName, option: 'size' | 'count', value: number, least: number): void {
  if (Number.isInteger(value) && value >= least && value <= MOST[option]) return;
  throw new InputError(
    `bad_${option}`,
    `${name} cannot have a ${option} of ${value}. Give a whole number from ${least} to ${MOST[option]}.`,
  );
}
