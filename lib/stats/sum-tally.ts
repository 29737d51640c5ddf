import type { Sums } from './measures.ts';
import { NO_CLASS, PENDING, type Rows } from './rows.ts';

/** The step, as a share of one row, over which a slope is measured. */
const NUDGE = 1e-3;

const plus = (sums: number[], terms: number[], count: number) =>
  terms.map((term, i) => (sums[i] ?? 0) + count * term);

type Summed = NonNullable<Rows['summed']>;

/** A `Tally` for a score that is a function of sums. */
export class SumTally {
  readonly score: number;
  readonly done: number = 0;
  readonly #metric: Sums;
  readonly #summed: Summed;
  readonly #truths = new Set<number>();
  readonly #sums: number[] = [];

  constructor({ truth }: Rows, summed: Summed, answers: Int32Array) {
    const { metric } = summed;
    [this.#metric, this.#summed] = [metric, summed];
    for (const [i, answer] of answers.entries()) {
      if (answer === PENDING) continue;
      this.done++;
      this.#truths.add(truth[i] ?? 0);
      this.#sums = plus(this.#sums, this.#terms(truth[i] ?? 0, answer), 1);
    }
    this.score = this.done > 0 ? metric.scoreOf(this.#sums) : 0;
  }

  change(truth: number, answer: number, count: number): number {
    if (this.done + count <= 0) return 0;
    return this.#metric.scoreOf(plus(this.#sums, this.#terms(truth, answer), count)) - this.score;
  }

  worth(other: this): (truth: number, answer: number) => number {
    const middle = plus(this.#sums, other.#sums, 1).map((sum) => sum / 2);
    const at = (i: number, step: number) => this.#metric.scoreOf(middle.with(i, (middle[i] ?? 0) + step));
    const slopes = middle.map((_, i) => (at(i, NUDGE) - at(i, 0)) / NUDGE);
    return (truth, answer) =>
      this.#terms(truth, answer).reduce((total, term, i) => total + term * (slopes[i] ?? 0), 0);
  }

  reach(weight: number): { down: number; up: number } {
    let [down, up] = [0, 0];
    for (const truth of this.#truths) {
      down = Math.max(down, -this.change(truth, NO_CLASS, weight));
      up = Math.max(up, this.change(truth, truth, weight));
    }
    return { down, up };
  }

  #terms(truth: number, answer: number): number[] {
    const { texts, terms } = this.#summed;
    return terms[answer - texts.length] ?? this.#metric.termsOf(texts[answer] ?? null, texts[truth] ?? '');
  }
}
