import { type CellData, type Coding, type NamedCell, nameOf } from './analysis-data.ts';
import { type ClassScores, Confusion, type Scores } from './confusion.ts';
import { estimateOf, type Interval, readingOf, scoreInterval, unitsDone } from './estimate.ts';
import type { Figures } from './measures.ts';
import { NO_CLASS, PENDING } from './rows.ts';
import { tallyOf } from './tally.ts';

export interface Mistake {
  truth: string;
  prediction: string | null;
  count: number;
}

export interface CellResult
  extends NamedCell,
    Pick<CellData, 'measure' | 'cost' | 'teaching' | 'promptTokens'> {
  /** The mean of the repeats' scores, of which 1 is best. Null when no row is done. */
  score: number | null;
  /** 95%. */
  interval: Interval | null;
  repeatScores: (number | null)[];
  rows: number;
  /** These four count answers: a row in each repeat. Unreadable and failed ones are done, and wrong. */
  done: number;
  pending: number;
  unreadable: number;
  failed: number;
  /** Of one answer, without the teaching. */
  usdPerRow: number | null;
  msPerRow: number | null;
  /** These four pool the answers of all repeats. Each shape of answer has those that suit it. */
  fields?: Figures['fields'];
  classes?: ClassScores[];
  /** Left out for more than 30 classes. */
  confusion?: Scores['confusion'];
  /** The 20 commonest. */
  mistakes?: Mistake[];
}

const MOST_CLASSES_IN_MATRIX = 30;
const MOST_MISTAKES = 20;

type Detail = Pick<CellResult, 'fields' | 'classes' | 'confusion' | 'mistakes'>;

export function pooledScores({ labels, rows }: Coding, repeats: Int32Array[]): Detail {
  const scorer = rows.summed?.metric.scorer() ?? new Confusion(labels);
  for (const answers of repeats) {
    answers.forEach((answer, i) => {
      if (answer !== PENDING) scorer.add(labels[rows.truth[i] ?? 0] ?? '', labels[answer] ?? null);
    });
  }
  return scorer.scores();
}

function detailOf({ fields, classes, confusion }: Detail): Detail {
  if (!confusion) return fields ? { fields } : { classes };
  const { labels, counts } = confusion;
  const mistakes: Mistake[] = [];
  for (const [i, truth] of labels.entries()) {
    counts[i]?.forEach((count, j) => {
      if (count > 0 && i !== j) mistakes.push({ truth, prediction: labels[j] ?? null, count });
    });
  }
  return {
    classes,
    ...(labels.length <= MOST_CLASSES_IN_MATRIX && { confusion }),
    mistakes: mistakes.sort((a, b) => b.count - a.count).slice(0, MOST_MISTAKES),
  };
}

export function cellResult(cell: CellData, coding: Coding, repeats: Int32Array[]): CellResult {
  const { measure, cost, teaching, promptTokens } = cell;
  const { rows } = coding;
  const all = repeats.map((answers) => {
    const tally = tallyOf(rows, answers);
    return tally.done > 0 ? readingOf(rows, answers, tally) : null;
  });
  const readings = all.filter((reading) => reading !== null);
  const done = readings.reduce((sum, reading) => sum + reading.done, 0);
  const estimate = done > 0 ? estimateOf(readings, unitsDone(rows, repeats)) : null;
  let [failed, unreadable] = [0, 0];
  for (const [r, answers] of cell.repeats.entries()) {
    answers.forEach((answer, i) => {
      if (answer?.failed) failed++;
      else if (measure === 'macro-f1' ? repeats[r]?.[i] === NO_CLASS : answer?.output === null) unreadable++;
    });
  }
  return {
    ...nameOf(cell),
    measure,
    score: estimate?.value ?? null,
    interval: estimate && scoreInterval(estimate, rows),
    repeatScores: all.map((reading) => reading?.value ?? null),
    rows: cell.rows.length,
    done,
    pending: cell.rows.length * repeats.length - done,
    unreadable,
    failed,
    cost,
    usdPerRow: done > 0 ? cost.usd / done : null,
    msPerRow: done > 0 ? cost.modelMs / done : null,
    ...(teaching && { teaching }),
    ...(promptTokens !== undefined && { promptTokens }),
    ...(measure !== 'exact-match' && done > 0 && detailOf(pooledScores(coding, repeats))),
  };
}
