import { sort } from 'd3-array';
import { digest } from '../digest.ts';
import type { TextIndex, Vector } from './text-index.ts';

/** Bounds the memory (64 MB) with many classes: the rarest terms are then left out. */
const MOST_WEIGHTS = 16_000_000;
/** Bounds the time to a few seconds: a large pool gets fewer passes, and needs fewer. */
const MOST_OPERATIONS = 6e8;
const PASSES = { least: 3, most: 20 };
const FIRST_STEP = 4;
/** A class whose probability is off by less than this is not updated, which spares most of the work. */
const SMALLEST_ERROR = 0.002;

/** Logistic regression on an index's vectors, by stochastic gradient descent. The same rows give the same model. */
export class LinearModel {
  readonly labels: string[];
  /** For each term, where its weights start, or -1 if it is left out. */
  readonly #starts: Int32Array;
  readonly #weights: Float32Array;

  /** `truths` are the labels of the index's texts. */
  constructor({ vectors, postings }: TextIndex, truths: string[]) {
    this.labels = [...new Set(truths)];
    const classes = this.labels.length;
    const commonest = [...postings.keys()]
      .sort((a, b) => (postings[b]?.rows.length ?? 0) - (postings[a]?.rows.length ?? 0))
      .slice(0, MOST_WEIGHTS / classes);
    this.#starts = new Int32Array(postings.length).fill(-1);
    for (const [place, term] of commonest.entries()) this.#starts[term] = place * classes;
    this.#weights = new Float32Array(commonest.length * classes);

    const operations = classes * vectors.reduce((sum, { terms }) => sum + terms.length, 0);
    const passes = Math.max(PASSES.least, Math.min(PASSES.most, Math.floor(MOST_OPERATIONS / operations)));
    const numbers = truths.map((truth) => this.labels.indexOf(truth));
    // Rows that come sorted by class would leave the model favouring the last.
    const shuffled = sort(vectors.entries(), ([row]) => digest(row));
    for (let pass = 0; pass < passes; pass++) {
      for (const [done, [row, vector]] of shuffled.entries()) {
        const step = FIRST_STEP * (1 - (pass + done / vectors.length) / passes);
        this.#learn(vector, numbers[row] ?? 0, step);
      }
    }
  }

  /** In the order of `labels`. */
  probabilities({ terms, weights }: Vector): Float64Array {
    const scores = new Float64Array(this.labels.length);
    for (let i = 0; i < terms.length; i++) {
      const [start = -1, weight = 0] = [this.#starts[terms[i] ?? 0], weights[i]];
      if (start < 0) continue;
      for (let label = 0; label < scores.length; label++) {
        scores[label] = (scores[label] ?? 0) + weight * (this.#weights[start + label] ?? 0);
      }
    }
    const highest = Math.max(...scores);
    const odds = scores.map((score) => Math.exp(score - highest));
    const total = odds.reduce((sum, one) => sum + one, 0);
    return odds.map((one) => one / total);
  }

  predict(vector: Vector): string | null {
    const probabilities = this.probabilities(vector);
    return this.labels[probabilities.indexOf(Math.max(...probabilities))] ?? null;
  }

  #learn(vector: Vector, truth: number, step: number): void {
    const { terms, weights } = vector;
    this.probabilities(vector).forEach((probability, label) => {
      const error = Number(label === truth) - probability;
      if (Math.abs(error) < SMALLEST_ERROR) return;
      for (let i = 0; i < terms.length; i++) {
        const start = this.#starts[terms[i] ?? 0] ?? -1;
        if (start < 0) continue;
        this.#weights[start + label] = (this.#weights[start + label] ?? 0) + step * error * (weights[i] ?? 0);
      }
    });
  }
}
