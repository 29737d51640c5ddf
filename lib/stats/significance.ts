import { betaCdf, bisect, tCritical } from './distributions.ts';

/** Below this, a difference is rounding. */
export const TINY = 1e-12;
/** The most steps that are tried both up and down. Each one doubles the work. */
const MOST_OUTSIZED = 8;

/** The chance that `tosses` steps, each 1 or -1, add up to `net` or more. Neither need be whole. */
function signTail(net: number, tosses: number): number {
  const wins = (tosses + net) / 2;
  if (wins > tosses + 1e-6) return 0;
  return wins < 1e-6 ? 1 : betaCdf(0.5, wins, tosses - wins + 1);
}

/**
 * The chance that steps of these sizes, each up or down by a coin's toss, add up to `total` or more.
 * With equal steps this is McNemar's exact test. Otherwise the few largest steps are tried both ways, and the rest
 * are treated as equal steps with the same sum and variance. Unlike sampling, this resolves very small chances.
 */
export function signFlipTail(sizes: Float64Array, total: number): number {
  const sorted = sizes.toSorted();
  let sum = sorted.reduce((all, size) => all + size, 0);
  let squares = sorted.reduce((all, size) => all + size * size, 0);
  let totals = [total];
  let left = sorted.length;
  for (; left > 0 && sorted.length - left < MOST_OUTSIZED; left--) {
    const size = sorted[left - 1] ?? 0;
    if (size - (sorted[0] ?? 0) < TINY || size * size < squares / 16) break;
    totals = totals.flatMap((rest) => [rest - size, rest + size]);
    sum -= size;
    squares -= size * size;
  }
  const step = squares / sum;
  // The sign test counts totals within one step as ties. With unequal steps, narrow that to the smallest step.
  const untied = (rest: number) => Math.max(rest, Math.min(sum, rest + step - (sorted[0] ?? 0)));
  const tail = (rest: number) => (left > 0 ? signTail(untied(rest) / step, sum / step) : Number(rest < TINY));
  return totals.reduce((chance, rest) => chance + tail(rest), 0) / totals.length;
}

/** Holm's correction: the chance of any false finding among all of them stays under the level used. */
export function holm(pValues: number[]): number[] {
  const corrected = [...pValues];
  let highest = 0;
  for (const [rank, [index, p]] of [...pValues.entries()].sort((a, b) => a[1] - b[1]).entries()) {
    highest = Math.max(highest, Math.min(1, p * (pValues.length - rank)));
    corrected[index] = highest;
  }
  return corrected;
}

const ONE_IN_TWENTY = tCritical(0.05, Number.POSITIVE_INFINITY);

/**
 * The least drop that the one-sided test finds 19 times in 20, or null if a fall to 0 would not do.
 * `step` is what one row going wrong costs, and `noise` the variance of the difference when nothing fell.
 */
export function detectableDrop(score: number, step: number, noise: number, alpha: number): number | null {
  if (step < TINY) return null;
  const [tosses, most] = [noise / step ** 2, score / step];
  const found = (lost: number) => {
    const variance = lost * (1 - lost / most);
    const spread = Math.sqrt(tosses + variance) || 1;
    const unlucky = lost - ONE_IN_TWENTY * Math.sqrt(tosses + variance);
    return signTail(unlucky, tosses + Math.max(0, lost - (ONE_IN_TWENTY * variance) / spread)) <= alpha;
  };
  return found(most) ? step * bisect(most, found) : null;
}

/** McNemar's exact test, two-sided: the chance of so uneven a split of rows between better and worse. */
export const signTest = (better: number, worse: number): number =>
  Math.min(1, 2 * signTail(Math.abs(better - worse), better + worse));
