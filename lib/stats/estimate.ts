import { betaQuantile, tCritical } from './distributions.ts';
import { PENDING, type Rows } from './rows.ts';
import type { Tally } from './tally.ts';

export type Interval = [low: number, high: number];

/** A score, or a difference of two, in one repeat. */
export interface Reading {
  value: number;
  done: number;
  /** What each unit adds to the value, found by leaving its rows out (the jackknife). */
  influence: Float64Array;
  /** How far one more row could lower the value, and raise it. */
  down: number;
  up: number;
}

/** The mean of the repeats, and what makes it uncertain. */
export interface Estimate {
  value: number;
  units: number;
  /** What to add to undo the bias that macro-F1 has when classes have few rows. */
  correction: number;
  rowVariance: number;
  /** The variance between repeats beyond what noise in the rows explains, as when each has its own teaching. */
  repeatVariance: number;
  repeatFreedom: number;
  /** Whether the repeats differ by much more than noise in the rows would explain. */
  repeatsDiffer: boolean;
  down: number;
  up: number;
}

export function readingOf(rows: Rows, answers: Int32Array, tally: Tally): Reading {
  const { score, done } = tally;
  const influence = new Float64Array(rows.units);
  for (let i = 0; i < answers.length; i++) {
    const answer = answers[i] ?? PENDING;
    if (answer === PENDING) continue;
    const unit = rows.unit[i] ?? 0;
    const without = tally.change(rows.truth[i] ?? 0, answer, -1);
    influence[unit] = (influence[unit] ?? 0) - (without * (done - 1)) / done;
  }
  return { value: score, done, influence, ...tally.reach(answers.length / rows.units) };
}

export function unitsDone(rows: Rows, repeats: Int32Array[]): number {
  const seen = new Uint8Array(rows.units);
  for (const answers of repeats) {
    for (let i = 0; i < answers.length; i++) if (answers[i] !== PENDING) seen[rows.unit[i] ?? 0] = 1;
  }
  return seen.reduce((total, one) => total + one, 0);
}

/** Weights each reading by its rows done. `independent` counts distinct repeats, since readings may share one. */
export function estimateOf(readings: Reading[], units: number, independent = readings.length): Estimate {
  const total = readings.reduce((sum, { done }) => sum + done, 0);
  const mean = (read: (reading: Reading) => number) =>
    readings.reduce((sum, reading) => sum + reading.done * read(reading), 0) / total;
  const first = readings[0]?.value ?? 0;
  // Averaging the offsets from the first value avoids rounding error when all repeats are equal.
  const value = first + mean((reading) => reading.value - first);

  const influence = new Float64Array(readings[0]?.influence.length ?? 0);
  for (const { influence: own, done } of readings) {
    for (let i = 0; i < own.length; i++) influence[i] = (influence[i] ?? 0) + ((own[i] ?? 0) * done) / total;
  }
  const correction = influence.reduce((sum, part) => sum + part, 0);
  const scatter = (parts: Float64Array) => {
    let [sum, squares] = [0, 0];
    for (const part of parts) [sum, squares] = [sum + part, squares + part * part];
    return units > 1 ? (Math.max(0, squares - (sum * sum) / units) * units) / (units - 1) : 0;
  };
  const rowVariance = scatter(influence);
  const rowNoise = mean((reading) => scatter(reading.influence)) - rowVariance;
  const excess = mean((reading) => (reading.value - value) ** 2) - rowNoise;
  const repeats = Math.min(independent, total / mean(({ done }) => done));
  return {
    value,
    units,
    correction,
    rowVariance,
    repeatVariance: repeats > 1 && excess > 1e-14 ? excess / (repeats - 1) : 0,
    repeatFreedom: Math.max(1, repeats - 1),
    repeatsDiffer: excess > 4 * rowNoise,
    down: mean(({ down }) => down),
    up: mean(({ up }) => up),
  };
}

/**
 * Degrees of freedom for a variance that is partly estimated from a few repeats. Satterthwaite's formula would
 * square the ratio, but with two or three repeats its intervals are too narrow.
 */
export const freedomOf = (variance: number, { repeatVariance, repeatFreedom }: Estimate): number =>
  (repeatFreedom * variance) / repeatVariance;

const TAIL = 0.025;
const NORMAL = tCritical(TAIL, Number.POSITIVE_INFINITY);

/**
 * A 95% interval for a value between `least` and `most`. For each end, add one row that pulls the value that way,
 * and take a quantile of the beta distribution with the resulting mean and variance.
 * For a share of right rows this is Clopper-Pearson.
 */
function intervalOf(estimate: Estimate, least: number, most = 1): Interval {
  const { value, units: n, correction, rowVariance, repeatVariance } = estimate;
  const width = most - least;
  /** The gap between one end of the interval and the limit (`least` or `most`) that is `distance` from the value. */
  const nearest = (distance: number, step: number) => {
    const mean = (distance - step) / width;
    if (mean < 1e-12) return 0;
    let variance = (n * ((n - 1) * rowVariance + (n + 1) * step ** 2)) / ((n + 1) * (n + 2)) + repeatVariance;
    if (repeatVariance > 0) variance *= (tCritical(TAIL, freedomOf(variance, estimate)) / NORMAL) ** 2;
    const size = (mean * (1 - mean) * width ** 2) / variance - 1;
    return size > 0 ? width * betaQuantile(TAIL, mean * size, (1 - mean) * size) : 0;
  };
  return [
    Math.min(value, least + nearest(value - least + Math.min(0, correction), estimate.down)),
    Math.max(value, most - nearest(most - value - Math.max(0, correction), estimate.up)),
  ];
}

const leastOf = ({ summed }: Rows) => summed?.metric.least ?? 0;

export const scoreInterval = (estimate: Estimate, rows: Rows): Interval =>
  intervalOf(estimate, leastOf(rows));

export const differenceInterval = (estimate: Estimate, rows: Rows): Interval =>
  intervalOf(estimate, leastOf(rows) - 1, 1 - leastOf(rows));
