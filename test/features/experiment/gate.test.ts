import { describe, expect, test } from 'vitest';
import { gate } from '../../../lib/features/experiment/gate.ts';
import { cellOf, even, marked } from '../../stats/simulated.ts';
import { size } from '../../support/size.ts';
import { nights } from './simulations.ts';

/** How many nights to simulate. */
const nightCount = (full) => size({ small: full / 5, full });
/** A rate from fewer nights is less exact, by about two standard errors. */
const MARGIN = size({ small: { quiet: 0.015, drop: 0.04 }, full: { quiet: 0, drop: 0 } });

const scoring = (right, more = {}) => marked(['1'.repeat(right).padEnd(100, '0')], more);

describe.each([
  ['exact match', undefined],
  ['macro-F1', even(4)],
])('at 800 rows of which 5%% differ, by %s', (_, shares) => {
  test('at most 1% of nights fire', { tags: 'slow' }, () =>
    expect(nights({ count: nightCount(1000), shares }).fired).toBeLessThanOrEqual(0.01 + MARGIN.quiet),
  );
  test('at least 95% fire on a 5-point drop', { tags: 'slow' }, () => {
    expect(nights({ count: nightCount(600), shares, drop: 0.05 }).fired).toBeGreaterThanOrEqual(
      0.95 - MARGIN.drop,
    );
  });
});

test('the drop that it says it can show is caught about 19 times in 20', { tags: 'slow' }, () => {
  const { detectable } = nights({ count: 51, rows: 200 });
  const { fired } = nights({ count: 600, rows: 200, drop: detectable });
  expect(fired).toBeGreaterThan(0.92);
  expect(fired).toBeLessThan(0.99);
});

test('names the cell and the classes that fell', () => {
  const truths = Array.from({ length: 90 }, (_, i) => ['billing', 'refund', 'other'][i % 3]);
  const tonight = truths.map((truth, i) => (truth === 'refund' && i < 45 ? 'billing' : truth));
  const { passed, message } = gate(
    [cellOf(truths, [tonight], { method: 'prts' })],
    [cellOf(truths, [truths], { method: 'prts' })],
    {},
  );
  expect(passed).toBe(false);
  expect(message).toContain('prts: Fell 17.8 points, from 100.0% to 82.2%');
  expect(message).toContain('(F1): refund 100.0% to 66.7%, billing 100.0% to 80.0%.');
});

test('passes a rise, and corrects for the number of cells', () => {
  expect(gate([scoring(90)], [scoring(50)], {}).passed).toBe(true);
  expect(gate([scoring(82)], [scoring(90)], {}).passed).toBe(false);
  const steady = scoring(90, { method: 'b' });
  const { passed, cells } = gate([steady, scoring(82)], [scoring(90), steady], {});
  expect(passed).toBe(true);
  expect(cells[1].change).toMatchObject({
    p: expect.closeTo(1 / 256, 9),
    pCorrected: expect.closeTo(2 / 256, 9),
  });
});

test('teachings that are alike hide no drop', { tags: 'slow' }, () => {
  expect(nights({ count: nightCount(200), drop: 0.05, teachings: 3 }).fired).toBeGreaterThanOrEqual(
    0.95 - MARGIN.drop,
  );
});

test('one broken repeat fails a cell, unless it is one teaching of several', () => {
  const good = '1'.repeat(100);
  const taught = marked([good, good, '0'.repeat(100)], { teaching: { usd: 0, calls: 0 } });
  expect(gate([taught], [marked([good])], {}).passed).toBe(true);
  expect(gate([marked([good, '0'.repeat(100)])], [marked([good])], {}).passed).toBe(false);
});

test('the floor needs no baseline, and a score on it passes', () => {
  expect(gate([scoring(70)], undefined, { floor: 0.7 }).passed).toBe(true);
  const { passed, message } = gate([cellOf([...'aab'], [[...'aaa']])], undefined, { floor: 0.7 });
  expect(passed).toBe(false);
  expect(message).toContain('40.0% is under the floor of 70.0%. Weakest classes (F1): b 0.0%, a 80.0%.');
});

test('matches rows by key, in any order, and reports the rest', () => {
  const tonight = marked(['1011']);
  tonight.rows = ['k2', 'k0', 'new', 'k0'].map((key) => ({ key, text: key, truth: '1' }));
  const { cells, message } = gate([tonight], [marked(['101'])], {});
  expect(cells[0].change).toMatchObject({
    rows: 2,
    newRows: 2,
    goneRows: 1,
    drop: 0.5,
    differing: [{ row: 2, text: 'k0' }],
  });
  expect(message).toContain('a (2 new, 1 gone, 2 compared)');
  expect(message).toContain('Too few right rows to be sure of showing any drop: a.');
});

test('says which cells only one side has', () => {
  const { passed, message } = gate(
    [scoring(90), scoring(10, { method: 'new' })],
    [scoring(90), scoring(90, { method: 'old' })],
    {},
  );
  expect(passed).toBe(true);
  expect(message).toContain('Not in the baseline, so not compared: new.\nOnly in the baseline: old.');
});

test('says so when there is nothing to check against', () => {
  expect(gate([scoring(5)], undefined, {})).toMatchObject({
    passed: true,
    message: expect.stringContaining('unchecked'),
  });
});

const rekeyed = { ...scoring(90), rows: scoring(90).rows.map((row) => ({ ...row, key: `x${row.key}` })) };
test.each([
  ['no cell matches', [scoring(90)], [scoring(90, { method: 'b' })], "none of this run's cells"],
  ['the baseline is empty', [scoring(90)], [], "none of this run's cells"],
  ['no row matches', [scoring(90)], [rekeyed], 'no row that can be compared'],
  ['the baseline reached no row', [marked(['11'])], [marked(['..'])], 'no row that can be compared'],
  [
    'the measure changed',
    [scoring(90)],
    [scoring(90, { measure: 'macro-f1' })],
    'no row that can be compared',
  ],
  ['the run stopped early', [marked(['1.'])], [marked(['11'])], 'Resume the run'],
  ['the run has no cells', [], undefined, 'no cells'],
])('fails when %s', (_, current, baseline, words) => {
  const result = gate(current, baseline, {});
  expect(result).toMatchObject({ passed: false, message: expect.stringContaining(words) });
  expect(JSON.parse(JSON.stringify(result))).toStrictEqual(result);
});

test('keeps its message short when everything falls', () => {
  const cells = (right) =>
    Array.from({ length: 100 }, (_, i) => scoring(right, { method: `${i}`.repeat(900) }));
  const { message } = gate(cells(10), cells(90), {});
  expect(message).toContain('and 80 more');
  expect(message.length).toBeLessThan(10_000);
});

test('refuses a floor in percent, and an alpha that is no small chance', () => {
  expect(() => gate([], undefined, { floor: 80 })).toThrow('from 0 to 1');
  expect(() => gate([], undefined, { alpha: 0.95 })).toThrow('such as 0.01');
});
