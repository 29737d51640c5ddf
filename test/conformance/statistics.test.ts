import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { analyse } from '../../lib/stats/analysis.ts';
import { betaCdf, betaQuantile, tCritical, tTail } from '../../lib/stats/distributions.ts';
import { even, marked, RARE, seeded, world } from '../stats/simulated.ts';
import { size } from '../support/size.ts';

const python = fileURLToPath(new URL('../../.cache/conformance/bin/python', import.meta.url));

/** Runs `body` as the body of a Python function of `names`, once for each case. */
function inPython(names, body, cases) {
  const program = `
import json, sys
import numpy as np
from scipy import stats
def compute(${names}):
${body.replace(/^/gm, '  ')}
json.dump([compute(*case) for case in json.load(sys.stdin)], sys.stdout)`;
  return JSON.parse(
    execFileSync(python, ['-c', program], { input: JSON.stringify(cases), encoding: 'utf8' }),
  );
}

const near = (values, digits = 8) => values.map((value) => expect.closeTo(value, digits));
const grid = (xs, ys) => xs.flatMap((x) => ys.map((y) => [x, y]));

test('the beta and t distributions are those of SciPy', () => {
  const sizes = [0.3, 1, 2.5, 40, 1e3, 1e5];
  const shapes = grid(sizes, sizes);
  expect(shapes.map(([a, b]) => [betaCdf(a / (a + b), a, b), betaQuantile(0.025, a, b)])).toEqual(
    inPython('a, b', 'return [stats.beta.cdf(a / (a + b), a, b), stats.beta.ppf(0.025, a, b)]', shapes).map(
      (row) => near(row),
    ),
  );
  const ts = grid([-2, 0, 0.5, 3, 12], [1, 2, 7.5, 300, 1e6]);
  expect(ts.map(([t, df]) => [Math.log(tTail(t, df)), tCritical(0.025, df)])).toEqual(
    inPython('t, df', 'return [stats.t.logsf(t, df), stats.t.isf(0.025, df)]', ts).map((row) => near(row, 6)),
  );
});

test("exact match has Clopper and Pearson's interval", () => {
  const cases = grid([1, 2, 7, 50, 800, 100_000], [0, 0.02, 0.5, 0.9, 1]).map(([n, share]) => [
    Math.round(n * share),
    n,
  ]);
  expect(cases.map(([k, n]) => analyse([marked(['1'.repeat(k).padEnd(n, '0')])]).cells[0].interval)).toEqual(
    inPython('k, n', 'return list(stats.binomtest(k, n).proportion_ci())', cases).map((row) => near(row)),
  );
});

test("exact match has McNemar's exact p-value, however small", () => {
  const cases = grid([0, 1, 5, 20, 300], [1, 5, 33, 400]);
  const ours = cases.map(([worse, better]) => {
    const cell = (method, x, y) => marked([`${x.repeat(worse)}${y.repeat(better)}1100`], { method });
    return Math.log(analyse([cell('a', '1', '0'), cell('b', '0', '1')]).comparisons[0].p);
  });
  expect(ours).toEqual(near(inPython('b, c', 'return np.log(stats.binomtest(b, b + c).pvalue)', cases), 6));
});

/** Two cells of which the second is a little worse, as class numbers and as analysed. */
function pairs(count, rows, shares, repeats) {
  const random = seeded(4);
  const { truths, answer, cell } = world(random, shares);
  return Array.from({ length: count }, () => {
    const truth = truths(rows);
    const [a, b] = [0.85, 0.78].map((accuracy) =>
      Array.from({ length: repeats }, () => truth.map((label) => answer(label, random() < accuracy))),
    );
    return { data: [truth, a, b], ...analyse([cell(truth, a), cell(truth, b, 'b')]) };
  });
}

test("scores and differences are the mean of scikit-learn's macro-F1 over the repeats", () => {
  const cases = pairs(40, 40, RARE, 3);
  const body = `from sklearn.metrics import f1_score
x, y = (np.mean([f1_score(truth, r, average="macro") for r in cell]) for cell in (a, b))
return [x, y, y - x]`;
  expect(
    cases.map(({ cells, comparisons }) => [cells[0].score, cells[1].score, comparisons[0].difference]),
  ).toEqual(
    inPython(
      'truth, a, b',
      body,
      cases.map(({ data }) => data),
    ).map((row) => near(row)),
  );
});

const MACRO_F1 = `def f1(truth, given):
  t, g = (x[..., None] == np.arange(5) for x in (np.array(truth), given))
  named = t.sum(-2) + g.sum(-2)
  return (2 * (t & g).sum(-2) / np.maximum(named, 1)).sum(-1) / (named > 0).sum(-1)
`;

test.each([
  ['even', even(4)],
  ['rare', RARE],
])("macro-F1's p-value is near that of SciPy's permutation test, with %s classes", (_, shares) => {
  const cases = pairs(size({ small: 5, full: 20 }), 200, shares, 1);
  const body = `${MACRO_F1}t, x, y = (np.array(v)[:, None] == np.arange(5) for v in (truth, a[0], b[0]))
soft = lambda g: np.mean([2 * (t * g)[:, k].sum() / (t + g)[:, k].sum() for k in range(5) if (t | x | y)[:, k].any()])
middle, move = (1.0 * x + y) / 2, 1e-4 * (1.0 * y - x)
slopes = [soft(middle + move * row[:, None]) - soft(middle - move * row[:, None]) for row in np.eye(len(truth))]
p = lambda data, statistic: stats.permutation_test(data, statistic, permutation_type="samples", n_resamples=9999, rng=1).pvalue
return [p((slopes,), lambda d, axis: d.sum(axis)), p((a[0], b[0]), lambda x, y, axis: f1(truth, y) - f1(truth, x))]`;
  const theirs = inPython(
    'truth, a, b',
    body,
    cases.map(({ data }) => data),
  );
  // Theirs are sampled, so have noise, and cannot go under 0.0002.
  for (const [i, { comparisons }] of cases.entries()) {
    const [{ p }, [ofSlopes, ofMacroF1]] = [comparisons[0], theirs[i]];
    expect(Math.abs(p - ofSlopes)).toBeLessThan(0.25 * ofSlopes + 0.003);
    // Swapping on macro-F1 itself is another valid test. With classes of two rows they can part, but ours is not the bolder.
    expect(p).toBeGreaterThan(0.8 * ofMacroF1 - 0.002);
  }
});

test("with many rows, macro-F1's interval is that of SciPy's bootstrap", () => {
  const cases = pairs(size({ small: 1, full: 3 }), 2000, even(4), 1);
  const body = `${MACRO_F1}return list(stats.bootstrap((truth, a[0]), lambda t, g, axis: f1(t, g), paired=True, method="percentile", n_resamples=4000, batch=500, rng=1).confidence_interval)`;
  const theirs = inPython(
    'truth, a, b',
    body,
    cases.map(({ data }) => data),
  );
  const errors = cases.flatMap(({ cells }, i) =>
    cells[0].interval.map((end, j) => Math.abs(end - theirs[i][j])),
  );
  expect(Math.max(...errors)).toBeLessThan(0.002);
});
