import { digest } from '../../../digest.ts';
import { toUsd } from '../../../models/cost.ts';
import type { Example } from '../../../procedures/procedure.ts';
import { analyse } from '../../../stats/analysis.ts';
import type { CellData } from '../../../stats/analysis-data.ts';
import type { Measure } from '../../../stats/measures.ts';
import type { Tradeoff } from '../../../stats/threshold.ts';
import type { TeachTask, Validation } from './job.ts';
import { PLAIN, passName } from './method.ts';
import { procedureKindOf } from './procedure-kinds.ts';

/** One of the things that a teaching could return. */
export interface Contender {
  name: string;
  /** By the proof's `metric`. Null if it has no rows, or too few to show. */
  score: number | null;
  interval: [number, number] | null;
  rows: number;
  usdPerThousandRows: number | null;
  /** These two are the default method's. A yardstick is shown for comparison, and is never returned. */
  accuracy?: number | null;
  yardstick?: boolean;
}

export interface Proof {
  rows: number;
  /** Absent from the first release's, which is macro-F1 for steps and exact match for a script. */
  metric?: Measure;
  contenders: Contender[];
  /** The name of the one returned. */
  best: string;
  verdict: 'helped' | 'too-few-rows' | 'did-not-help' | 'unfinished';
  message: string;
  /** With a target: the threshold that was found, or why there is none. */
  target?: {
    accuracy: number;
    met: boolean;
    rows: number;
    unsure?: number;
    usdPerThousandRows?: number;
    /** What other thresholds would have done on those rows. */
    curve?: Tradeoff[];
    message: string;
  };
}

/** The first pass that is validated, which is what teaching must beat. */
export const firstPass = (task: TeachTask): number => (procedureKindOf(task).hasPlainPrompt ? PLAIN : 0);

function cellsOf(task: TeachTask, rows: Example[], validations: Validation[]): CellData[] {
  const shared = rows.map(({ text, label }) => ({ key: digest(text), text, truth: label }));
  return validations.map(({ outcomes }, i) => ({
    id: `${i}`,
    dataset: 'validation',
    method: `${i}`,
    student: 'student',
    ...procedureKindOf(task).metric,
    rows: shared,
    // A procedure that was dropped early gets no score, since it was dropped just when it looked worst.
    repeats: [rows.map((_, row) => (outcomes.length === rows.length && outcomes[row]) || null)],
    cost: { usd: 0, calls: 0, modelMs: 0 },
  }));
}

export function scoresOf(task: TeachTask, rows: Example[], validations: Validation[]): (number | null)[] {
  return cellsOf(task, rows, validations).map((cell) => analyse([cell]).cells[0]?.score ?? null);
}

/** The position of the best. On a tie the earlier wins, being shorter; with no rows to judge by, the last. */
export function bestOf(task: TeachTask, rows: Example[], validations: Validation[]): number {
  if (rows.length === 0) return validations.length - 1;
  const scores = scoresOf(task, rows, validations).map((score) => score ?? -1);
  return scores.indexOf(Math.max(...scores));
}

/** An interval that reaches this high has not ruled out a gain worth having. */
export const WORTHWHILE_GAIN = 0.05;

const points = (share: number) => (100 * share).toFixed(1);

export const UNFINISHED = {
  verdict: 'unfinished',
  message: 'The teaching has not ended, so there is no verdict yet.',
} as const;

/** What the validation rows show, in figures and in words. `validations` start with what teaching must beat. */
export function proofOf(task: TeachTask, rows: Example[], validations: Validation[], ended = false): Proof {
  const first = firstPass(task);
  const name = (i: number) => passName(first + i, task.subject);
  const { cells, comparisons } = analyse(cellsOf(task, rows, validations), { against: '0' });
  const contenders = validations.map(({ outcomes, cost }, i) => ({
    name: name(i),
    score: cells[i]?.score ?? null,
    interval: cells[i]?.interval ?? null,
    rows: outcomes.length,
    usdPerThousandRows: outcomes.length > 0 ? (1000 * toUsd(cost)) / outcomes.length : null,
  }));
  const best = bestOf(task, rows, validations);
  const proof = {
    rows: rows.length,
    metric: procedureKindOf(task).metric.measure,
    contenders,
    best: name(best),
  };
  const gain = comparisons.find(({ to }) => to.id === `${best}`);
  const on = `on ${rows.length} validation rows`;
  if (!ended) return { ...proof, ...UNFINISHED };
  if (rows.length === 0) {
    const message = 'The rows are too few to set any aside, so nothing shows whether teaching helped.';
    return { ...proof, verdict: 'too-few-rows', message };
  }
  if (!gain) {
    const message = `Teaching did not help: nothing beat the ${name(0)} ${on}, so that is what you get.`;
    return comparisons.some(({ interval }) => interval[1] > WORTHWHILE_GAIN)
      ? { ...proof, verdict: 'too-few-rows', message: `${message} The rows are too few to tell for sure.` }
      : { ...proof, verdict: 'did-not-help', message };
  }
  const lead = `${name(best)} beat the ${name(0)} by ${points(gain.difference)} points ${on} (95% interval ${gain.interval.map(points).join(' to ')})`;
  // Corrected for all the contenders, since the best of several looks better than it is.
  return gain.pCorrected < 0.05
    ? { ...proof, verdict: 'helped', message: `Teaching helped: ${lead}.` }
    : {
        ...proof,
        verdict: 'too-few-rows',
        message: `The rows are too few to tell whether teaching helped: ${lead}, which chance could explain.`,
      };
}
