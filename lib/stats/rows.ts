import type { Measure, Sums } from './measures.ts';

/** An answer is the number of a class or a text, or one of these. Exact match has one class, 0, for "right". */
export const NO_CLASS = -1;
export const PENDING = -2;

/** Test rows as numbers. Copies of one row share a `unit`, because they are not independent. */
export interface Rows {
  measure: Measure;
  classes: number;
  truth: Int32Array;
  unit: Int32Array;
  units: number;
  /** For a score with partial credit: how it is summed, and the text that each number stands for, or past those, its terms. */
  summed?: { metric: Sums; texts: string[]; terms: number[][] };
}
