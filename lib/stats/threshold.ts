import { mean, min, range } from 'd3-array';
import { betaCdf } from './distributions.ts';

/** The chance that a threshold misses its target is at most this. */
export const RISK = 0.1;
/** The search starts from so many places, and each gets an equal part of the risk. */
const STARTS = 2;
/** The second start keeps this share of the rows, and each step keeps this much more. */
const SHARES = { secondStart: 0.4, step: 0.05 };

/** Even with no error among them, a threshold must keep so many rows to show that it meets a target. */
export const fewestRows = (target: number): number => Math.ceil(Math.log(RISK / STARTS) / Math.log(target));

/**
 * The lowest confidence at which the answers that reach it are right at least `target` of the time, or
 * undefined if the rows show none. The rows must be drawn as future ones are, and have shaped no prompt.
 *
 * This is Learn then Test (Angelopoulos et al., 2021) with fixed sequences. From each start, it keeps ever more
 * rows for as long as an exact binomial test passes. There are two starts because the first keeps so few rows
 * that one error among them stops it.
 */
export function findThreshold(
  rows: { confidence: number; right: boolean }[],
  target: number,
): number | undefined {
  const confidences = rows.map(({ confidence }) => confidence).sort((a, b) => b - a);
  const passes = (threshold: number) => {
    const kept = rows.filter(({ confidence }) => confidence >= threshold);
    const right = kept.filter((row) => row.right).length;
    // The chance of so many right answers or more, if their true rate were only the target.
    return right > 0 && betaCdf(target, right, kept.length - right + 1) <= RISK / STARTS;
  };

  const step = Math.ceil(SHARES.step * rows.length);
  const passed: number[] = [];
  for (const start of [0, Math.ceil(SHARES.secondStart * rows.length)]) {
    for (let kept = Math.max(start, fewestRows(target)); rows.length >= fewestRows(target); kept += step) {
      const threshold = confidences[Math.min(kept, rows.length) - 1] ?? 0;
      if (!passes(threshold)) break;
      passed.push(threshold);
      if (kept >= rows.length) break;
    }
  }
  return min(passed);
}

/** What one threshold does to some rows. */
export interface Tradeoff {
  confidence: number;
  /** The share of rows under it. */
  unsure: number;
  /** Of the other rows. */
  accuracy: number;
}

/** The effect of a threshold at each twentieth of the rows, and of the `chosen` one. The lowest comes first. */
export function tradeoffs(rows: { confidence: number; right: boolean }[], chosen?: number): Tradeoff[] {
  const confidences = rows.map(({ confidence }) => confidence).sort((a, b) => a - b);
  const spaced = range(20).flatMap((i) => confidences[Math.floor((i * rows.length) / 20)] ?? []);
  // Rows of equal confidence stay or go together, since no threshold can part them.
  const thresholds = [...new Set(spaced.concat(chosen ?? []))].sort((a, b) => a - b);
  return thresholds.map((confidence) => {
    const kept = rows.filter((row) => row.confidence >= confidence);
    const accuracy = mean(kept, ({ right }) => Number(right)) ?? 0;
    return { confidence, unsure: 1 - kept.length / rows.length, accuracy };
  });
}
