import { greatest, mean } from 'd3-array';
import { oneLine } from '../text/layout.ts';
import { type CellData, creditOf } from './analysis-data.ts';

/** How a cell did on a row. `output` is one of its answers: the best if it beat the other cell, else the worst. */
export interface RowOutcome {
  output: string | null;
  /** Set if that answer is partly right: how much, between 0 and 1. */
  partly?: number;
  right: number;
  of: number;
}

export interface DifferingRow {
  /** Counted from 1. */
  row: number;
  text: string;
  truth: string;
  from: RowOutcome;
  to: RowOutcome;
}

export interface Differences {
  /** On how many rows `to` scores higher than `from`, and lower. */
  better: number;
  worse: number;
  /** Some of them, clearest first, with long texts cut. */
  differing: DifferingRow[];
}

const MOST_TEXT = 240;
const MOST_ANSWER = 400;

/** For each row, the mean score of its answers; NaN if it has none. `mean` skips missing ones. */
function rightShares({ rows, repeats }: CellData): Float64Array {
  const shareOf = (i: number) => mean(repeats, ({ [i]: answer }) => answer && creditOf(answer));
  return Float64Array.from(rows, (_, i) => shareOf(i) ?? Number.NaN);
}

function outcome({ repeats }: CellData, i: number, better: boolean): RowOutcome {
  const answers = repeats.flatMap((repeat) => repeat[i] ?? []);
  const { output = null, partly } = greatest(answers, (answer) => (better ? 1 : -1) * creditOf(answer)) ?? {};
  return {
    output: output === null ? null : oneLine(output, MOST_ANSWER),
    ...(partly && { partly }),
    right: answers.filter(({ right }) => right).length,
    of: answers.length,
  };
}

export function differences(from: CellData, to: CellData, most: number): Differences {
  const before = rightShares(from);
  const gains = rightShares(to).map((share, i) => share - (before[i] ?? Number.NaN));
  const better = [...gains.keys()].filter((i) => (gains[i] ?? 0) > 0);
  const worse = [...gains.keys()].filter((i) => (gains[i] ?? 0) < 0);
  const clearest = (rows: number[], count: number) =>
    rows.sort((a, b) => Math.abs(gains[b] ?? 0) - Math.abs(gains[a] ?? 0)).slice(0, count);
  // Rows that got better and worse are shown in proportion, so that the examples do not mislead.
  const ofWorse = Math.round((most * worse.length) / Math.max(most, worse.length + better.length));
  const differing = [...clearest(worse, ofWorse), ...clearest(better, most - ofWorse)].map((i) => {
    const gained = (gains[i] ?? 0) > 0;
    const { text = '', truth = '' } = to.rows[i] ?? {};
    return {
      row: i + 1,
      text: oneLine(text, MOST_TEXT),
      truth: oneLine(truth, MOST_ANSWER),
      from: outcome(from, i, !gained),
      to: outcome(to, i, gained),
    };
  });
  return { better: better.length, worse: worse.length, differing };
}
