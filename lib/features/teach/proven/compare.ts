import type { Example } from '../../../procedures/procedure.ts';
import { analyse } from '../../../stats/analysis.ts';
import { type CellData, creditOf, type Metric, type ScoredAnswer } from '../../../stats/analysis-data.ts';
import { signTest } from '../../../stats/significance.ts';
import { WORTHWHILE_GAIN } from '../loop/proof.ts';

/** How one entry did against another, on the rows that both have answered. */
export interface Lead {
  rows: number;
  /** Rows on which it scored higher, and on which the other did. */
  wins: number;
  losses: number;
  /** Its lead in the shape's metric, and that lead's two-sided p. */
  metric: number;
  metricP: number;
}

export function cellOf(metric: Metric, rows: Example[], outcomes: ScoredAnswer[], id = 'only'): CellData {
  return {
    id,
    dataset: 'validation',
    method: id,
    student: 'student',
    ...metric,
    rows: rows.slice(0, outcomes.length).map(({ text, label }, i) => ({ key: `${i}`, text, truth: label })),
    repeats: [outcomes],
    cost: { usd: 0, calls: 0, modelMs: 0 },
  };
}

export function leadOf(metric: Metric, rows: Example[], mine: ScoredAnswer[], theirs: ScoredAnswer[]): Lead {
  const count = Math.min(rows.length, mine.length, theirs.length);
  const other = theirs.slice(0, count);
  // Macro-F1 rises when a wrong answer becomes an unreadable one. Rows that both get wrong must count alike.
  const own = mine
    .slice(0, count)
    .map((outcome, i) => (metric.sums || outcome.right || other[i]?.right ? outcome : (other[i] ?? outcome)));
  const gains = own.map((outcome, i) => creditOf(outcome) - creditOf(other[i] ?? outcome));
  const [compared] = analyse([
    cellOf(metric, rows, other, 'other'),
    cellOf(metric, rows, own, 'own'),
  ]).comparisons;
  return {
    rows: count,
    wins: gains.filter((gain) => gain > 0).length,
    losses: gains.filter((gain) => gain < 0).length,
    metric: compared?.difference ?? 0,
    metricP: compared?.p ?? 1,
  };
}

/** The two-sided p of a lead of one standard error. */
const ONE_ERROR = 0.32;

/** Ahead on the metric, and by more than so many standard errors in rows right. */
export const leadsBy = ({ wins, losses, metric }: Lead, errors: number): boolean =>
  metric > 0 && wins - losses > errors * Math.sqrt(wins + losses);

/** Ahead by more than one standard error, in rows right or on the metric. */
export const isMeasurable = (lead: Lead): boolean =>
  leadsBy(lead, 1) || (lead.metric > 0 && lead.metricP < ONE_ERROR);

/** The chance of so great a lead by luck, in rows right or on the metric, allowing for the two tries. */
export function chanceOfLead({ wins, losses, metric, metricP }: Lead): number {
  if (metric <= 0) return 1;
  return Math.min(1, 2 * Math.min(metricP, wins > losses ? signTest(wins, losses) : 1));
}

/** Whether more rows could still show a gain that is worth paying for. */
export function mayGain({ rows, wins, losses, metric }: Lead): boolean {
  // Two rows are added to those that differ, since a few rows on which none differs prove little.
  const atBest = (wins - losses + 1.645 * Math.sqrt(wins + losses + 2)) / rows;
  return atBest > WORTHWHILE_GAIN || metric > WORTHWHILE_GAIN / 2;
}
