import { group, sum } from 'd3-array';
import { pooledScores } from '../../stats/analysis-cell.ts';
import { type CellData, Coding } from '../../stats/analysis-data.ts';
import { type Differences, differences } from '../../stats/analysis-rows.ts';
import { differenceInterval, type Interval } from '../../stats/estimate.ts';
import { partsOf } from '../../stats/measures.ts';
import { chanceOf, pair } from '../../stats/paired.ts';
import { NO_CLASS, PENDING, type Rows } from '../../stats/rows.ts';
import { detectableDrop, TINY } from '../../stats/significance.ts';
import { tallyOf } from '../../stats/tally.ts';

/** A cell against its baseline, on the rows that both have. `from` is the baseline, `to` this run. */
export interface Change extends Differences {
  rows: number;
  /** Rows that only this run has, and only the baseline. They are left out of the comparison. */
  newRows: number;
  goneRows: number;
  before: number;
  after: number;
  /** `before - after`. */
  drop: number;
  interval: Interval;
  /** One-sided. */
  p: number;
  /** The least drop caught on 19 nights of 20, with these rows and this noise. Null if none would be. */
  detectableDrop: number | null;
  /** The ten classes whose F1 fell most, or fields whose accuracy did. */
  fell: { label: string; before: number; after: number }[];
}

const MOST_ROWS = 20;
const MOST_CLASSES = 10;

/** Positions of the rows that both have. The nth copy of a row matches its nth copy; a relabelled row is new. */
function matchRows(current: CellData, baseline: CellData): { now: number[]; earlier: number[] } {
  const answered = [...baseline.rows.keys()].filter((i) => baseline.repeats.some((answers) => answers[i]));
  const copies = group(answered.reverse(), (i) => baseline.rows[i]?.key);
  const matches = current.rows.flatMap(({ key, truth }, i) => {
    const j = copies.get(key)?.pop();
    return j !== undefined && baseline.rows[j]?.truth === truth ? { i, j } : [];
  });
  return { now: matches.map(({ i }) => i), earlier: matches.map(({ j }) => j) };
}

const only = (cell: CellData, positions: number[]): CellData => ({
  ...cell,
  rows: positions.flatMap((i) => cell.rows[i] ?? []),
  repeats: cell.repeats.map((answers) => positions.map((i) => answers[i] ?? null)),
});

/** The rows that differ from the baseline's, numbered as in this run. */
export function flipsOf(current: CellData, baseline: CellData, most: number): Differences {
  const { now, earlier } = matchRows(current, baseline);
  const flips = differences(only(baseline, earlier), only(current, now), most);
  return {
    ...flips,
    differing: flips.differing.map((row) => ({ ...row, row: (now[row.row - 1] ?? 0) + 1 })),
  };
}

/** What one right row going wrong costs, weighted as the test weighs it. A row that is partly right counts too. */
function typicalStep(rows: Rows, answers: Int32Array): number {
  const tally = tallyOf(rows, answers);
  const worth = tally.worth(tally);
  const named = [...new Set(rows.truth.filter((_, i) => answers[i] !== PENDING))];
  const losses = new Float64Array(rows.units);
  answers.forEach((answer, i) => {
    const truth = rows.truth[i] ?? 0;
    if (rows.summed ? answer < 0 : answer !== truth) return;
    const [unit, other] = [rows.unit[i] ?? 0, named[i % named.length] ?? NO_CLASS];
    const wrong = other !== truth ? other : (named.find((label) => label !== truth) ?? NO_CLASS);
    losses[unit] = (losses[unit] ?? 0) + Math.max(0, worth(truth, answer) - worth(truth, wrong));
  });
  const total = sum(losses);
  return total > 0 ? sum(losses, (loss) => loss * loss) / total : 0;
}

/** Null if they share no row that both have done. `alpha` is this cell's part of the gate's. */
export function changeOf(current: CellData, baseline: CellData, alpha: number): Change | null {
  if (current.measure !== baseline.measure) return null;
  const { now, earlier } = matchRows(current, baseline);
  const [from, to] = [only(baseline, earlier), only(current, now)];
  const coding = new Coding(to, [to, from]);
  const [old, fresh] = [coding.answers(from), coding.answers(to)];
  const paired = pair(coding.rows, old, fresh);
  if (!paired) return null;
  // Allow for variation between repeats only if they were taught and clearly differ. Without a teaching, one bad
  // repeat is a fault to report; and allowing for differences that are mere chance would hide real drops.
  const varied = current.teaching && paired.estimate.repeatsDiffer;
  const estimate = varied ? paired.estimate : { ...paired.estimate, repeatVariance: 0 };
  const [low, high] = differenceInterval(estimate, coding.rows);
  // Noise makes as many rows better as worse, so the rows that got better measure it even when there is a drop.
  const noise = estimate.repeatVariance + sum(paired.shares, (share) => 2 * Math.max(0, share) ** 2);
  const firstRepeat = old.find((answers) => answers.some((answer) => answer !== PENDING));
  const step = typicalStep(coding.rows, firstRepeat ?? new Int32Array());
  const after = new Map(partsOf(pooledScores(coding, fresh)).map(({ label, score }) => [label, score]));
  // A saved baseline keeps too little of partly right answers to score each tag or field.
  const isWhole = from.repeats.flat().every((answer) => !answer?.terms);
  const fell = (isWhole ? partsOf(pooledScores(coding, old)) : [])
    .map(({ label, score }) => ({ label, before: score, after: after.get(label) ?? 0 }))
    .filter((scores) => scores.before - scores.after > TINY)
    .sort((a, b) => b.before - b.after - (a.before - a.after));
  return {
    rows: now.length,
    newRows: current.rows.length - now.length,
    goneRows: baseline.rows.length - now.length,
    before: paired.from,
    after: paired.to,
    drop: 0 - estimate.value,
    interval: [0 - high, 0 - low],
    p: chanceOf({ ...paired, estimate }, -1),
    detectableDrop: detectableDrop(paired.from, step, noise, alpha),
    fell: fell.slice(0, MOST_CLASSES),
    ...flipsOf(current, baseline, MOST_ROWS),
  };
}
