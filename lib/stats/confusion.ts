import { sum } from 'd3-array';

export interface ClassScores {
  label: string;
  precision: number;
  recall: number;
  f1: number;
  /** How many rows truly have this label. */
  support: number;
}

export interface Scores {
  accuracy: number;
  /** The mean F1 of the classes that occur as a truth or a prediction, as in scikit-learn. */
  macroF1: number;
  /** One for each of `confusion.labels`, in that order. */
  classes: ClassScores[];
  /** Rows are truths and columns predictions. One more column, the last, counts rows with no prediction. */
  confusion: { labels: string[]; counts: number[][] };
}

/** Counts predictions as they come, in memory that does not grow with the number of rows. */
export class Confusion {
  readonly #rows = new Map<string, Map<string | null, number>>();

  constructor(labels: readonly string[]) {
    for (const label of labels) this.#row(label);
  }

  /** No prediction (null) counts as wrong. A label not seen before becomes a class. */
  add(truth: string, prediction: string | null): void {
    const row = this.#row(truth);
    if (prediction !== null) this.#row(prediction);
    row.set(prediction, (row.get(prediction) ?? 0) + 1);
  }

  /** A score with nothing to divide by is 0. */
  scores(): Scores {
    const labels = [...this.#rows.keys()];
    const count = (truth: string, prediction: string | null) => this.#row(truth).get(prediction) ?? 0;
    const columns = [...labels, null];
    const tallies = labels.map((label) => ({
      label,
      right: count(label, label),
      support: sum(columns, (prediction) => count(label, prediction)),
      predicted: sum(labels, (truth) => count(truth, label)),
    }));
    const classes = tallies.map(classScores);
    const right = sum(tallies, (tally) => tally.right);
    const rows = sum(tallies, (tally) => tally.support);
    const totalF1 = sum(classes, ({ f1 }) => f1);
    const occurring = tallies.filter(({ support, predicted }) => support + predicted > 0).length;
    return {
      accuracy: ratio(right, rows),
      macroF1: ratio(totalF1, occurring),
      classes,
      confusion: { labels, counts: labels.map((truth) => columns.map((column) => count(truth, column))) },
    };
  }

  #row(label: string): Map<string | null, number> {
    const row = this.#rows.get(label) ?? new Map<string | null, number>();
    this.#rows.set(label, row);
    return row;
  }
}

export interface ClassCounts {
  label: string;
  right: number;
  support: number;
  predicted: number;
}

export const classScores = ({ label, right, support, predicted }: ClassCounts): ClassScores => ({
  label,
  precision: ratio(right, predicted),
  recall: ratio(right, support),
  f1: ratio(2 * right, support + predicted),
  support,
});

export function ratio(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole;
}
