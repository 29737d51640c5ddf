import { percent } from '../text/layout.ts';
import type { Scores } from './confusion.ts';

/** What a score can be, each with its name for people. */
export const MEASURES = {
  'macro-f1': 'Macro-F1',
  'micro-f1': 'Micro-F1',
  'quadratic-kappa': 'Kappa',
  'field-accuracy': 'Field accuracy',
  'exact-match': 'Exact match',
} as const;
export type Measure = keyof typeof MEASURES;

/** How a set of answers did. Each shape of answer gives the figures that suit it. */
export interface Figures extends Partial<Scores> {
  /** The figure that `metric` names. 1 is best. */
  score: number;
  metric: Measure;
  /** The share of answers that are wholly right. */
  accuracy: number;
  microF1?: number;
  exactMatch?: number;
  /** With quadratic weights. */
  kappa?: number;
  meanAbsoluteError?: number;
  /** Null if all the answers, or all the truths, are one grade. */
  spearman?: number | null;
  fields?: { field: string; accuracy: number }[];
}

/** Adds up figures a row at a time, in memory that does not grow with the rows. */
export interface Scorer {
  add(truth: string, answer: string | null): void;
  scores(): Figures;
}

/** A score that is a function of sums over rows, so that one row's effect on it takes constant time to find. */
export interface Sums {
  termsOf(answer: string | null, truth: string): number[];
  scoreOf(sums: number[]): number;
  /** The lowest score that there can be. */
  least: 0 | -1;
  scorer(): Scorer;
}

const decimal = (value: number | null | undefined) => value?.toFixed(3) ?? '–';

/** Kappa is a coefficient, and the other scores are shares. */
export const printScore = (measure: Measure, value: number | null | undefined): string =>
  measure === 'quadratic-kappa' ? decimal(value) : percent(value ?? undefined);

/** The figures to show, as names and values. Results that the first release stored have no `metric`. */
export function headlineOf(figures: Partial<Figures>): [name: string, value: string][] {
  const { metric = 'macro-f1', score, accuracy, macroF1, meanAbsoluteError, spearman } = figures;
  if (accuracy === undefined) return [];
  const main: [string, string] = [MEASURES[metric], printScore(metric, score ?? macroF1)];
  const exact: [string, string] = ['Exact match', percent(accuracy)];
  if (metric === 'macro-f1') return [['Accuracy', percent(accuracy)], main];
  if (metric === 'micro-f1') return [main, ['Macro-F1', percent(macroF1)], exact];
  if (metric !== 'quadratic-kappa') return [main, exact];
  return [
    main,
    ['Mean absolute error', decimal(meanAbsoluteError)],
    ['Rank correlation', decimal(spearman)],
    exact,
  ];
}

/** Each class's F1, or each field's accuracy. */
export const partsOf = ({ classes = [], fields }: Pick<Figures, 'classes' | 'fields'>) =>
  fields?.map(({ field, accuracy }) => ({ label: field, score: accuracy, occurs: true })) ??
  classes.map(({ label, f1, support }) => ({ label, score: f1, occurs: support > 0 }));

/** A figure's name, for the middle of a sentence. */
export const inSentence = (name: string): string => name.charAt(0).toLowerCase() + name.slice(1);
