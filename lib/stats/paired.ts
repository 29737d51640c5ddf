import { tTail } from './distributions.ts';
import { type Estimate, estimateOf, freedomOf, type Reading, readingOf, unitsDone } from './estimate.ts';
import { PENDING, type Rows } from './rows.ts';
import { signFlipTail, TINY } from './significance.ts';
import { tallyOf } from './tally.ts';

/** Two cells on the rows that both have done. */
export interface Paired {
  from: number;
  to: number;
  /** Of `to - from`. */
  estimate: Estimate;
  /** Each unit's share in the difference. Swapping its answers between the cells would change the sign. */
  shares: Float64Array;
}

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));
const started = (answers: Int32Array) => answers.some((answer) => answer !== PENDING);
const within = (answers: Int32Array, other: Int32Array) =>
  other.includes(PENDING) ? answers.map((answer, i) => (other[i] === PENDING ? PENDING : answer)) : answers;

/** Pairs repeat r with repeat r. If the counts differ, both lists cycle until each repeat is used equally often. */
function meetings(from: Int32Array[], to: Int32Array[]): [Int32Array, Int32Array][] {
  const count = (from.length * to.length) / (gcd(from.length, to.length) || 1);
  return Array.from({ length: count }).flatMap((_, r): [Int32Array, Int32Array][] => {
    const [a, b] = [from[r % from.length], to[r % to.length]];
    return a && b && started(within(a, b)) ? [[within(a, b), within(b, a)]] : [];
  });
}

/** Null if no row is done in both. */
export function pair(rows: Rows, fromRepeats: Int32Array[], toRepeats: Int32Array[]): Paired | null {
  const met = meetings(fromRepeats, toRepeats);
  if (met.length === 0) return null;
  const sums = new Float64Array(rows.units);
  let [from, to, total] = [0, 0, 0];
  const readings = met.map(([a, b]): Reading => {
    const [tallyA, tallyB] = [tallyOf(rows, a), tallyOf(rows, b)];
    const { done } = tallyA;
    const worth = tallyA.worth(tallyB);
    for (let i = 0; i < a.length; i++) {
      if (a[i] === b[i]) continue;
      const [label, unit] = [rows.truth[i] ?? 0, rows.unit[i] ?? 0];
      sums[unit] = (sums[unit] ?? 0) + done * (worth(label, b[i] ?? 0) - worth(label, a[i] ?? 0));
    }
    [from, to, total] = [from + done * tallyA.score, to + done * tallyB.score, total + done];
    const [first, second] = [readingOf(rows, a, tallyA), readingOf(rows, b, tallyB)];
    return {
      value: second.value - first.value,
      done,
      influence: second.influence.map((part, i) => part - (first.influence[i] ?? 0)),
      down: second.down + first.up,
      up: second.up + first.down,
    };
  });
  const counts = [fromRepeats.length, toRepeats.length].filter((count) => count > 1);
  const units = unitsDone(
    rows,
    met.map(([a]) => a),
  );
  return {
    from: from / total,
    to: to / total,
    estimate: estimateOf(readings, units, Math.min(met.length, ...counts)),
    shares: sums.map((sum) => sum / total),
  };
}

/** One-sided: the chance of so large a rise (1) or drop (-1) between two cells that are alike. */
export function chanceOf({ estimate, shares }: Paired, direction: 1 | -1): number {
  const total = direction * shares.reduce((sum, share) => sum + share, 0);
  // For F1 and kappa the shares only approximate the difference. If the two disagree in sign, there is no evidence.
  if (total > TINY && direction * estimate.value <= 0) return 1;
  const sizes = shares.map(Math.abs).filter((size) => size > TINY);
  const byRows = signFlipTail(sizes, total);
  if (estimate.repeatVariance === 0) return byRows;
  const variance = sizes.reduce((sum, size) => sum + size * size, estimate.repeatVariance);
  return Math.max(byRows, tTail(total / Math.sqrt(variance), freedomOf(variance, estimate)));
}
