import { pooledScores } from '../../stats/analysis-cell.ts';
import { type CellData, Coding } from '../../stats/analysis-data.ts';
import { type Differences, differences, rightShares } from '../../stats/analysis-rows.ts';
import { type Interval, intervalOf } from '../../stats/estimate.ts';
import { chanceOf, pair } from '../../stats/paired.ts';
import { detectableDrop, TINY } from '../../stats/significance.ts';
import { NO_CLASS, PENDING, type Rows, Tally } from '../../stats/tally.ts';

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
  /** The ten classes whose F1 fell most. */
  fell: { label: string; before: number; after: number }[];
}

const MOST_ROWS = 20;
const MOST_CLASSES = 10;

/** Places of the rows that both have. The nth copy of a row meets its nth copy; a relabelled row is a new one. */
function matchRows(current: CellData, baseline: CellData): { now: number[]; earlier: number[] } {
  const places = new Map<string, number[]>();
  for (const [i, { key }] of [...baseline.rows.entries()].reverse()) {
    if (!baseline.repeats.some((answers) => answers[i])) continue;
    const copies = places.get(key) ?? [];
    places.set(key, copies);
    copies.push(i);
  }
  const matches = current.rows.flatMap(({ key, truth }, i) => {
    const j = places.get(key)?.pop();
    return j !== undefined && baseline.rows[j]?.truth === truth ? { i, j } : [];
  });
  return { now: matches.map(({ i }) => i), earlier: matches.map(({ j }) => j) };
}

const only = (cell: CellData, places: number[]): CellData => ({
  ...cell,
  rows: places.flatMap((i) => cell.rows[i] ?? []),
  repeats: cell.repeats.map((answers) => places.map((i) => answers[i] ?? null)),
});

/** What one right row going wrong costs, weighted as the test weighs it. */
function typicalStep(rows: Rows, answers: Int32Array): number {
  const tally = new Tally(rows, answers);
  const worth = tally.worth(tally);
  const named = [...new Set(rows.truth.filter((_, i) => answers[i] !== PENDING))];
  const losses = new Float64Array(rows.units);
  answers.forEach((answer, i) => {
    if (answer !== rows.truth[i]) return;
    const [unit, other] = [rows.unit[i] ?? 0, named[i % named.length] ?? NO_CLASS];
    const wrong = other !== answer ? other : (named.find((label) => label !== answer) ?? NO_CLASS);
    losses[unit] = (losses[unit] ?? 0) + worth(answer, answer) - worth(answer, wrong);
  });
  const sum = losses.reduce((total, loss) => total + loss, 0);
  return sum > 0 ? losses.reduce((total, loss) => total + loss * loss, 0) / sum : 0;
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
  // With no teaching to vary, one bad repeat among good ones is a fault to report, not noise to allow for.
  // And allowing for teachings that differ only by chance would hide real drops.
  const varied = current.teaching && paired.estimate.repeatsDiffer;
  const estimate = varied ? paired.estimate : { ...paired.estimate, repeatVariance: 0 };
  const [low, high] = intervalOf(estimate, -1);
  // Noise moves rows both ways alike, so the rows that rose measure it even on a night with a drop.
  const noise = paired.shares.reduce(
    (sum, share) => sum + 2 * Math.max(0, share) ** 2,
    estimate.repeatVariance,
  );
  const step = typicalStep(
    coding.rows,
    old.find((answers) => answers.some((a) => a !== PENDING)) ?? new Int32Array(),
  );
  const after = pooledScores(coding, fresh).classes;
  const fell = pooledScores(coding, old)
    .classes.map(({ label, f1 }, i) => ({ label, before: f1, after: after[i]?.f1 ?? 0 }))
    .filter((scores) => scores.before - scores.after > TINY)
    .sort((a, b) => b.before - b.after - (a.before - a.after));
  const flips = differences(
    { cell: from, shares: rightShares(from) },
    { cell: to, shares: rightShares(to) },
    MOST_ROWS,
  );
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
    ...flips,
    differing: flips.differing.map((row) => ({ ...row, row: (now[row.row - 1] ?? 0) + 1 })),
  };
}
