import { cumsum, sum } from 'd3-array';
import { Confusion, ratio } from '../../stats/confusion.ts';
import type { Scorer, Sums } from '../../stats/measures.ts';
import { gradesOf, type Scale } from '../task.ts';

/** A row with no answer counts as the grade farthest from its truth, so that failing never helps a score. */
export function gradeOf(answer: string | null, truth: string, { min, max }: Scale): number {
  if (answer !== null) return Number(answer);
  return Number(truth) - min > max - Number(truth) ? min : max;
}

const termsOf = (a: number, b: number, rows = 1) => [1, a, b, a * a, b * b, a * b].map((term) => rows * term);

/** Cohen's kappa with quadratic weights: 1 less the mean squared error as a share of what chance would give. */
function kappaOf([n = 0, a = 0, b = 0, aa = 0, bb = 0, ab = 0]: number[]): number {
  const byChance = aa + bb - (2 * a * b) / n;
  return byChance > 1e-9 ? 1 - (aa + bb - 2 * ab) / byChance : Number(n > 0);
}

function correlationOf([n = 0, a = 0, b = 0, aa = 0, bb = 0, ab = 0]: number[]): number | null {
  const spread = Math.sqrt((aa - (a * a) / n) * (bb - (b * b) / n));
  return spread > 1e-6 ? (ab - (a * b) / n) / spread : null;
}

/** Each grade's rank, where the rows that share it share their mean rank. */
function ranksOf(counts: number[]): number[] {
  return [...cumsum(counts)].map((last, i) => last - ((counts[i] ?? 0) - 1) / 2);
}

export function gradeScorer(scale: Scale): Scorer {
  const grades = gradesOf(scale);
  const confusion = new Confusion(grades);
  const counts = grades.map(() => grades.map(() => 0));
  /** Sums the terms of every row, with each grade's position turned into a number. */
  const sumsBy = (ofTruth: (i: number) => number, ofAnswer: (i: number) => number) => {
    const terms = counts.flatMap((row, t) => row.map((rows, a) => termsOf(ofTruth(t), ofAnswer(a), rows)));
    return termsOf(0, 0).map((_, i) => sum(terms, (one) => one[i]));
  };
  return {
    add(truth, answer) {
      confusion.add(truth, answer);
      const [row = [], column] = [
        counts[Number(truth) - scale.min],
        gradeOf(answer, truth, scale) - scale.min,
      ];
      row[column] = (row[column] ?? 0) + 1;
    },
    scores() {
      const kappa = kappaOf(sumsBy(Number, Number));
      const truthRanks = ranksOf(counts.map((row) => sum(row)));
      const answerRanks = ranksOf(grades.map((_, a) => sum(counts, (row) => row[a])));
      const errors = sum(counts, (row, t) => sum(row, (rows, a) => rows * Math.abs(t - a)));
      const { macroF1: _, ...byGrade } = confusion.scores();
      return {
        score: kappa,
        metric: 'quadratic-kappa',
        kappa,
        meanAbsoluteError: ratio(errors, sum(counts.flat())),
        spearman: correlationOf(
          sumsBy(
            (t) => truthRanks[t] ?? 0,
            (a) => answerRanks[a] ?? 0,
          ),
        ),
        exactMatch: byGrade.accuracy,
        ...byGrade,
      };
    },
  };
}

export const gradeSums = (scale: Scale): Sums => ({
  termsOf(answer, truth) {
    const [a, b] = [Number(truth) - scale.min, gradeOf(answer, truth, scale) - scale.min];
    return termsOf(a, b);
  },
  scoreOf: kappaOf,
  least: -1,
  scorer: () => gradeScorer(scale),
});
