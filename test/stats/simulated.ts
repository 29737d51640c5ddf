/** Made-up cells whose true scores are known. No model is involved. */
import type { CellData } from '../../lib/stats/analysis-data.ts';

/** Uniform on [0, 1), by a counter and an integer hash. */
export function seeded(seed) {
  let state = Math.imul(seed, 0x2c1b3c6d);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let x = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    x = Math.imul(x ^ (x >>> 15), 0x735a2d97);
    return ((x ^ (x >>> 15)) >>> 0) / 2 ** 32;
  };
}

/** In `repeats`, null is no readable answer and undefined a row not reached. */
export function cellOf(truths, repeats, more: Partial<CellData> = {}): CellData {
  return {
    id: more.method ?? 'a',
    dataset: 'tickets',
    method: 'a',
    student: 'small',
    measure: 'macro-f1',
    rows: truths.map((truth, i) => ({ key: `k${i}`, text: `text ${i}`, truth })),
    repeats: repeats.map((outputs) =>
      outputs.map((output, i) =>
        output === undefined ? null : { output, right: output === truths[i], failed: false },
      ),
    ),
    cost: { usd: 0, calls: 0, modelMs: 0 },
    ...more,
  };
}

/** An exact-match cell from patterns such as '110.': right, right, wrong, not reached. */
export const marked = (patterns, more: Partial<CellData> = {}) =>
  cellOf(
    [...patterns[0]].map(() => '1'),
    patterns.map((pattern) => [...pattern].map((mark) => (mark === '.' ? undefined : mark))),
    { measure: 'exact-match', ...more },
  );

export const even = (classes) => Array(classes).fill(1 / classes);

/** Rows whose classes have these shares, or exact-match rows if there are none. Mistakes fall evenly. */
export function world(random, shares?: number[]) {
  const labels = (shares ?? [1, 0]).map((_, i) => `c${i}`);
  const draw = () => {
    let [left, label] = [random(), 0];
    while (shares && label < shares.length - 1 && left >= shares[label]) left -= shares[label++];
    return label;
  };
  const wrong = (truth) => (truth + 1 + Math.floor(random() * (labels.length - 1))) % labels.length;
  const f1 = (share, accuracy) =>
    (2 * share * accuracy) / (share * (1 + accuracy) + ((1 - share) * (1 - accuracy)) / (labels.length - 1));
  return {
    truths: (rows) => Array.from({ length: rows }, draw),
    answer: (truth, right) => (right ? truth : wrong(truth)),
    trueScore: (accuracy) =>
      shares ? shares.reduce((sum, share) => sum + f1(share, accuracy), 0) / shares.length : accuracy,
    cell: (truths, repeats, method = 'a') =>
      cellOf(
        truths.map((truth) => labels[truth]),
        repeats.map((answers) => answers.map((answer) => labels[answer])),
        { method, ...(shares ? { labels } : { measure: 'exact-match' }) },
      ),
  };
}

export const RARE = [0.6, 0.3, 0.07, 0.02, 0.01];
