import { describe, expect, test } from 'vitest';
import { loadTask } from '../../../lib/features/solve/task-file.ts';
import { DEFAULT_SIZE, generateProblems } from '../../../lib/lwt/problems/generate.ts';
import { PROBLEM_NAMES } from '../../../lib/lwt/problems/problem.ts';
import { isRight } from '../../../lib/lwt/problems/score.ts';
import { splitSentences } from '../../../lib/lwt/sentences.ts';
import { refusal } from '../../files/files.ts';
import { SOLVERS } from '../../support/fake-solver.ts';

const SIZES = {
  reviews: (query) => [JSON.parse(query).length],
  keywords: (query) => [splitSentences(query).length],
  sorting: (query) => [JSON.parse(query).length],
  intersection: (query) => query.split('] ').map((list) => new Set(list.match(/\d+/g)).size),
  arithmetic: (query) => [query.match(/\d+/g).length],
  'large-digits': (query) => query.split('+').map((number) => String(BigInt(number)).length),
};

describe.each(PROBLEM_NAMES)('%s', (name) => {
  const generate = (options) =>
    generateProblems(name, { size: DEFAULT_SIZE[name], count: 100, seed: 1, ...options });

  test.each([2, 8, 33, 128])('at size %i, has that size and the answer that other code finds', (size) => {
    for (const { query, answer } of generate({ size, count: 30 })) {
      expect(new Set(SIZES[name](query))).toEqual(new Set([size]));
      expect(isRight(name, SOLVERS[name](query), answer), query).toBe(true);
    }
  });

  test('is decided by the seed, and a larger count only adds rows', () => {
    expect(generate({ count: 10 })).toEqual(generate().slice(0, 10));
    expect(generate({ count: 10, seed: 2 })).not.toEqual(generate({ count: 10 }));
  });

  test('repeats no query, and no one answer does well', () => {
    const problems = generate();
    expect(new Set(problems.map(({ query }) => query)).size).toBe(100);
    for (const guess of problems) {
      expect(problems.filter(({ answer }) => answer === guess.answer).length).toBeLessThan(20);
    }
  });

  test('works at the largest size, and refuses bad sizes and counts', () => {
    expect(SIZES[name](generate({ size: 512, count: 1 })[0].query)[0]).toBe(512);
    for (const size of [0, -1, 2.5, Number.NaN, 513]) {
      expect(() => generate({ size })).toThrow(expect.objectContaining(refusal('bad_size', /whole number/)));
    }
    expect(() => generate({ count: 0 })).toThrow(expect.objectContaining(refusal('bad_count', /1 to/)));
  });

  test('has a task file for the planner', async () => {
    expect((await loadTask(name)).name).toBe(name);
  });
});

test.each(['+', '+*', '+-*/'])(
  'arithmetic with %s uses just those, and has no value halfway',
  (operators) => {
    const problems = generateProblems('arithmetic', { size: 16, count: 300, seed: 0, operators });
    const used = problems.flatMap(({ query }) => query.match(/\D/g));
    expect(new Set(used)).toEqual(new Set(operators));
    for (const { query, answer } of problems) {
      expect(Math.abs(new Function(`return ${query}`)() - answer)).toBeLessThan(0.005 - 1e-9);
    }
  },
);

test('refuses operators that do not apply, and more queries than exist', () => {
  const options = { size: 8, count: 1, seed: 0 };
  expect(() => generateProblems('sorting', { ...options, operators: '+' })).toThrow(/Only arithmetic/);
  expect(() => generateProblems('arithmetic', { ...options, operators: '^' })).toThrow(/Choose one of/);
  expect(() => generateProblems('sorting', { ...options, size: 1, count: 11 })).toThrow(/only 10 different/);
});
