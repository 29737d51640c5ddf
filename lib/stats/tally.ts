import type { Measure } from './measures.ts';
import { NO_CLASS, PENDING, type Rows } from './rows.ts';
import { SumTally } from './sum-tally.ts';

/** One repeat's score, which can tell in constant time what one row does to it. */
export interface Tally {
  score: number;
  done: number;
  /** The change in the score from `count` more rows of `label` with this answer; -1 leaves one out. */
  change(label: number, answer: number, count: number): number;
  /**
   * What one answer adds to the score: the score's slope at the midpoint of this tally and another of the same rows.
   * Swapping answers between the two leaves the midpoint unchanged, which keeps the sign-flip test valid.
   */
  worth(other: Tally): (label: number, answer: number) => number;
  /** How far one more row, like those seen, could lower the score and raise it. */
  reach(weight: number): { down: number; up: number };
}

export const tallyOf = (rows: Rows, answers: Int32Array): Tally =>
  rows.summed ? new SumTally(rows, rows.summed, answers) : new ClassTally(rows, answers);

/** For macro-F1 and exact match. */
class ClassTally implements Tally {
  readonly score: number;
  readonly done: number;
  readonly #measure: Measure;
  readonly #right: Float64Array;
  /** For each class, the rows that have it plus the answers that give it. */
  readonly #named: Float64Array;
  readonly #present: Uint8Array;
  readonly #sum: number = 0;
  readonly #occurring: number = 0;

  constructor({ measure, classes, truth }: Rows, answers: Int32Array) {
    const [right, named] = [new Float64Array(classes), new Float64Array(classes)];
    this.#present = new Uint8Array(classes);
    let done = 0;
    for (let i = 0; i < answers.length; i++) {
      const label = truth[i] ?? 0;
      const answer = answers[i] ?? PENDING;
      if (answer === PENDING) continue;
      done++;
      this.#present[label] = 1;
      named[label] = (named[label] ?? 0) + 1;
      if (answer >= 0) named[answer] = (named[answer] ?? 0) + 1;
      if (answer === label) right[label] = (right[label] ?? 0) + 1;
    }
    [this.#measure, this.#right, this.#named, this.done] = [measure, right, named, done];
    for (let label = 0; label < classes; label++) {
      this.#sum += this.#f1(label, 0, 0);
      if (named[label]) this.#occurring++;
    }
    this.score = measure === 'macro-f1' ? this.#sum / (this.#occurring || 1) : (right[0] ?? 0) / (done || 1);
  }

  change(label: number, answer: number, count: number): number {
    const right = answer === label ? count : 0;
    if (this.#measure === 'exact-match') {
      return this.done + count > 0 ? (right - count * this.score) / (this.done + count) : 0;
    }
    let sum = this.#f1(label, right, right + count) - this.#f1(label, 0, 0);
    let occurring = this.#appears(label, right + count);
    if (answer >= 0 && answer !== label) {
      sum += this.#f1(answer, 0, count) - this.#f1(answer, 0, 0);
      occurring += this.#appears(answer, count);
    }
    const classes = this.#occurring + occurring;
    return classes > 0 ? (sum - occurring * this.score) / classes : 0;
  }

  worth(other: this): (label: number, answer: number) => number {
    if (this.#measure === 'exact-match') return (label, answer) => Number(answer === label) / this.done;
    const named = this.#named.map((count, i) => (count + (other.#named[i] ?? 0)) / 2);
    const f1 = named.map((count, i) => ((this.#right[i] ?? 0) + (other.#right[i] ?? 0)) / count);
    const classes = named.reduce((total, count) => total + Number(count > 0), 0);
    return (label, answer) =>
      answer < 0 ? 0 : (2 * Number(answer === label) - (f1[answer] ?? 0)) / ((named[answer] ?? 0) * classes);
  }

  reach(weight: number): { down: number; up: number } {
    let [up, unknown, worst, second] = [0, 0, 0, 0];
    for (let label = 0; label < this.#named.length; label++) {
      if (!this.#named[label]) continue;
      const gain = this.change(label, label, weight);
      up = Math.max(up, gain);
      // A class that is predicted but has no rows scores 0 only for lack of data, so all such classes may rise together.
      if (!this.#present[label]) unknown += gain ** 2;
      // One mistake lowers two classes, the true one and the predicted one, so keep the two largest losses.
      const loss = -this.change(label, NO_CLASS, weight);
      second = Math.max(second, Math.min(worst, loss));
      worst = Math.max(worst, loss);
    }
    return { down: worst + second, up: Math.max(up, Math.sqrt(unknown)) };
  }

  #f1(label: number, right: number, named: number): number {
    const total = (this.#named[label] ?? 0) + named;
    return total > 0 ? (2 * ((this.#right[label] ?? 0) + right)) / total : 0;
  }

  #appears(label: number, named: number): number {
    const before = this.#named[label] ?? 0;
    return Number(before + named > 0) - Number(before > 0);
  }
}
