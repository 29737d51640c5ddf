import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { analyse } from '../../lib/stats/analysis.ts';
import { Confusion } from '../../lib/stats/confusion.ts';
import { coverage } from '../features/experiment/simulations.ts';
import { size } from '../support/size.ts';
import { cellOf, even, marked, RARE } from './simulated.ts';

const one = (cell) => analyse([cell]).cells[0];
const compare = (a, b) => analyse([marked(a), marked(b, { method: 'b' })]).comparisons[0];
const near = (values) => values.map((value) => expect.closeTo(value, 8));
const marks = (right, wrong) => '1'.repeat(right) + '0'.repeat(wrong);

describe('a cell', () => {
  test('is not certain at 0% or 100%', () => {
    const limit = 0.025 ** (1 / 10);
    expect(one(marked([marks(10, 0)])).interval).toEqual(near([limit, 1]));
    expect(one(marked([marks(0, 10)])).interval).toEqual(near([0, 1 - limit]));
    expect(one(marked(['1'])).interval).toEqual(near([0.025, 1]));
  });

  test('with a class of one row is far from certain, even if every answer is right', () => {
    const truths = [...'a'.repeat(200), 'b'];
    const { score, interval } = one(cellOf(truths, [truths]));
    expect(score).toBe(1);
    expect(interval[0]).toBeLessThan(0.6);
  });

  test('gains no certainty from repeats that agree, or from copies of its rows', () => {
    const pattern = marks(14, 6);
    const { interval } = one(marked([pattern]));
    expect(one(marked([pattern, pattern, pattern])).interval).toEqual(near(interval));
    const copied = marked([pattern.repeat(3)]);
    copied.rows = copied.rows.map((row, i) => ({ ...row, key: `k${i % 20}` }));
    expect(one(copied).interval).toEqual(near(interval));
  });

  test('is less certain when its repeats disagree', () => {
    const steady = one(marked(Array(3).fill(marks(140, 60))));
    const varied = one(marked([marks(110, 90), marks(140, 60), marks(170, 30)]));
    expect(varied.score).toBeCloseTo(steady.score);
    expect(varied.repeatScores).toEqual([0.55, 0.7, 0.85]);
    expect(varied.interval[0]).toBeLessThan(steady.interval[0] - 0.1);
  });

  test('counts failed, unreadable and pending answers apart', () => {
    const cost = { usd: 1, calls: 5, modelMs: 50 };
    const cell = cellOf([...'aabbbb'], [['a', null, 'b', 'no such class', null, undefined], []], { cost });
    cell.repeats[0][4].failed = true;
    expect(one(cell)).toMatchObject({
      repeatScores: [expect.closeTo((2 / 3 + 1 / 2) / 2), null],
      done: 5,
      pending: 7,
      unreadable: 2,
      failed: 1,
      usdPerRow: 0.2,
      msPerRow: 10,
      mistakes: [
        { truth: 'b', prediction: null, count: 2 },
        { truth: 'a', prediction: null, count: 1 },
      ],
    });
  });

  test('with nothing done has no score and no comparison', () => {
    const { cells, comparisons } = analyse([marked(['..']), marked(['11'], { method: 'b' })]);
    expect(cells[0]).toMatchObject({ score: null, interval: null, usdPerRow: null });
    expect(comparisons).toEqual([]);
  });
});

describe('a comparison', () => {
  test('counts a row once however often it is repeated', () => {
    const [a, b] = [marks(4, 6), marks(10, 0)];
    expect(compare([a], [b])).toMatchObject({ p: expect.closeTo(2 / 64, 10), better: 6, worse: 0 });
    expect(compare([a, a], [b, b, b]).p).toBeCloseTo(2 / 64, 10);
  });

  test('of equal cells leaves room for a difference', () => {
    const { p, interval } = compare([marks(80, 20)], [marks(80, 20)]);
    expect(p).toBe(1);
    expect(interval).toEqual([expect.closeTo(-0.03, 2), expect.closeTo(0.03, 2)]);
  });

  test('uses only the rows that both have done, and shows where they differ', () => {
    expect(compare(['01.0'], ['111.'])).toMatchObject({
      rows: 2,
      difference: 0.5,
      differing: [
        { row: 1, text: 'text 0', from: { output: '0', right: 0, of: 1 }, to: { output: '1', right: 1 } },
      ],
    });
  });

  test('does not take one lucky teaching for a better method', () => {
    const usual = marks(250, 250);
    expect(compare([usual, usual, usual], [usual, usual, marks(450, 50)]).p).toBeGreaterThan(0.2);
  });

  test('is not blinded by one row of a rare class', () => {
    const truths = [...'ab'.repeat(400), 'c'];
    const broken = truths.map((truth, i) => (i < 60 || truth === 'c' ? null : truth));
    const { comparisons } = analyse([cellOf(truths, [truths]), cellOf(truths, [broken], { method: 'b' })]);
    expect(comparisons[0].p).toBeLessThan(1e-12);
  });
});

describe('the pairs', () => {
  const cells = [
    { id: 'd0', method: 'default', setting: 'zero' },
    { id: 'p0', method: 'prts', setting: 'zero', teacher: 'big' },
    { id: 'p1', method: 'prts', setting: 'few', teacher: 'big' },
    { id: 'p2', method: 'prts', setting: 'few', teacher: 'big', student: 'tiny' },
    { id: 'x', method: 'auto', setting: 'zero', dataset: 'other' },
  ].map((name, i) => marked([i === 0 ? marks(0, 8) : marks(8, 0)], name));
  const pairs = (options) => analyse(cells, options).comparisons.map(({ from, to }) => `${from.id} ${to.id}`);

  test('differ in one thing', () => expect(pairs({})).toEqual(['d0 p0', 'p0 p1', 'p1 p2']));
  test('can all have one method', () =>
    expect(pairs({ against: 'default' })).toEqual(['d0 p0', 'd0 p1', 'd0 p2']));
  test('need a method that ran', () =>
    expect(() => pairs({ against: 'its' })).toThrow('default, prts, auto'));
  test('are corrected for their number', () => {
    expect(analyse(cells).comparisons.map(({ pCorrected }) => pCorrected)).toEqual(near([3 / 128, 1, 1]));
  });
});

test('any answers give plain JSON, the score of metrics.ts, and mirrored comparisons', () => {
  const label = fc.constantFrom(...'abc');
  const answer = fc.constantFrom(...'abcd', null, undefined);
  const repeats = fc.array(fc.array(answer, { minLength: 8, maxLength: 8 }), { maxLength: 3 });
  const measure = fc.constantFrom('macro-f1', 'exact-match');
  const property = fc.property(
    fc.array(label, { maxLength: 8 }),
    repeats,
    repeats,
    measure,
    (truths, a, b, measure) => {
      const cells = [a, b].map((all, i) =>
        cellOf(
          truths,
          all.map((outputs) => outputs.slice(0, truths.length)),
          { method: `m${i}`, measure, labels: [...'abcd'] },
        ),
      );
      const result = analyse(cells);
      expect(JSON.parse(JSON.stringify(result))).toStrictEqual(result);
      for (const { score, interval } of result.cells.filter(({ done }) => done > 0)) {
        const order = [0, interval[0], score, interval[1], 1];
        expect(order).toEqual(order.toSorted((x, y) => x - y));
      }
      const confusion = new Confusion([]);
      for (const [i, given] of (cells[0].repeats[0] ?? []).entries())
        if (given) confusion.add(truths[i], given.output);
      const { macroF1, accuracy } = confusion.scores();
      expect(result.cells[0].repeatScores[0] ?? 0).toBeCloseTo(
        measure === 'macro-f1' ? macroF1 : accuracy,
        10,
      );
      expect(
        analyse(cells.toReversed()).comparisons.map(({ p, interval }) => [p, -interval[1], -interval[0]]),
      ).toEqual(result.comparisons.map(({ p, interval }) => near([p, ...interval])));
    },
  );
  fc.assert(property, { seed: 1, numRuns: size({ small: 100, full: 500 }) });
});

test.each([
  ['few rows', { rows: 10 }],
  ['repeats', { rows: 100, repeats: 3 }],
  ['even classes', { rows: 200, shares: even(4) }],
  ['rare classes', { rows: 100, shares: RARE }],
  ['many small classes', { rows: 90, shares: even(30) }],
])('intervals cover and p-values hold with %s', (_, kind) => {
  // With so many trials, a true 95% falls under the floor about once in 100 seeds.
  const { count, floor } = size({ small: { count: 100, floor: 0.89 }, full: { count: 400, floor: 0.925 } });
  const { score, difference, falseFindings } = coverage({ count, accuracy: 0.8, ...kind });
  expect(Math.min(score, difference, 1 - falseFindings)).toBeGreaterThan(floor);
});
