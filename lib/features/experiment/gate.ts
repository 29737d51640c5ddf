import { InputError } from '../../errors.ts';
import { type Comparison, isSignificant } from '../../stats/analysis.ts';
import { cellResult } from '../../stats/analysis-cell.ts';
import { type CellData, Coding, type NamedCell, nameOf } from '../../stats/analysis-data.ts';
import { type Measure, partsOf } from '../../stats/measures.ts';
import { holm, TINY } from '../../stats/significance.ts';
import { type Change, changeOf } from './gate-cell.ts';
import { gateMessage } from './gate-message.ts';

/**
 * `unmatched`: the baseline has the cell, but none of its rows. `incomplete`: some rows have no answer yet.
 * `worse`: it is significantly behind the method that the experiment is against.
 * `outage`: it fails only if the answers that the provider lost count as wrong, so it cannot be judged.
 */
export type GateFailure = 'drop' | 'floor' | 'unmatched' | 'incomplete' | 'worse' | 'outage';

export interface GateCell extends NamedCell {
  /** Empty if the cell passed. */
  failures: GateFailure[];
  /** On all of this run's rows. The floor applies to it. */
  score: number | null;
  measure?: Measure;
  /** Answers that failed at the provider, if any. They count as wrong in `score`, and are left out of `change`. */
  lost?: number;
  /** The three classes with the lowest F1, or fields with the lowest accuracy, to name when there is no baseline. */
  weakest: { label: string; f1: number }[];
  /** Set if it is significantly behind the method that the experiment is against, whether or not that fails it. */
  behind?: { method: string; by: number; pCorrected: number };
  /** Null if there was nothing to compare with. */
  change: (Change & { pCorrected: number }) | null;
}

export interface GateResult {
  passed: boolean;
  /** Set if it did not pass only because of answers that the provider lost. That is no regression. */
  outage?: true;
  /** Plain text for people. Its first line is the verdict. */
  message: string;
  alpha: number;
  floor: number | null;
  /** `unmatched`: there is a baseline, but it has none of this run's cells. That fails the gate. */
  baseline: 'none' | 'matched' | 'unmatched';
  cells: GateCell[];
  /** Cells that only the baseline has. */
  gone: NamedCell[];
}

/** Keeps false alarms well under one in 100 nights. bench/gate.ts measures which drops are still caught. */
const ALPHA = 0.005;

interface GateOptions {
  floor?: number;
  alpha?: number;
  /** Each cell against the method that the experiment is against. */
  against?: Comparison[];
  failIfWorse?: boolean;
}

function behindOf({ id }: NamedCell, against: Comparison[]): GateCell['behind'] {
  const lost = against.find((one) => one.to.id === id && one.difference < 0 && isSignificant(one));
  return lost && { method: lost.from.method, by: -lost.difference, pCorrected: lost.pCorrected };
}

/** Fails on a significant drop from the baseline, a score under the floor, or a run that cannot be judged. */
export function gate(
  current: CellData[],
  baseline: CellData[] | undefined,
  { floor, alpha = ALPHA, against = [], failIfWorse }: GateOptions = {},
): GateResult {
  if (floor !== undefined && !(floor >= 0 && floor <= 1))
    throw new InputError('bad_gate', `The gate's floor is ${floor}. Give a score from 0 to 1, such as 0.8.`);
  if (!(alpha > 0 && alpha < 0.5))
    throw new InputError(
      'bad_gate',
      `The gate's alpha is ${alpha}. Give a chance between 0 and 0.5, such as 0.01.`,
    );

  const pinned = new Map(baseline?.map((cell) => [cell.id, cell]));
  const shared = current.filter(({ id }) => pinned.has(id)).length;
  const changes = current.map((cell) => {
    const old = pinned.get(cell.id);
    return old ? changeOf(cell, old, alpha / shared) : null;
  });
  const corrected = holm(changes.flatMap((change) => change?.p ?? []));
  const cells = current.map((cell, i): GateCell => {
    const coding = new Coding(cell, [cell]);
    const { score, pending, measure, ...detail } = cellResult(cell, coding, coding.answers(cell));
    const change = changes[i] ? { ...changes[i], pCorrected: corrected.shift() ?? 1 } : null;
    const failures: GateFailure[] = [];
    if (change && change.pCorrected <= alpha) failures.push('drop');
    if (score !== null && floor !== undefined && score < floor - TINY) failures.push('floor');
    if (score !== null && !change && pinned.has(cell.id)) failures.push('unmatched');
    if (score === null || pending > 0) failures.push('incomplete');
    const behind = behindOf(cell, against);
    if (behind && failIfWorse) failures.push('worse');
    const weakest = partsOf(detail)
      .map(({ label, score: f1, occurs }) => ({ label, f1: occurs ? f1 : 1 }))
      .filter(({ f1 }) => f1 < 1)
      .sort((a, b) => a.f1 - b.f1)
      .slice(0, 3);
    return { ...nameOf(cell), failures, score, measure, weakest, ...(behind && { behind }), change };
  });
  const state = baseline === undefined ? 'none' : shared > 0 ? 'matched' : 'unmatched';
  const result = {
    passed: cells.length > 0 && state !== 'unmatched' && cells.every(({ failures }) => failures.length === 0),
    alpha,
    floor: floor ?? null,
    baseline: state,
    cells,
    gone: [...pinned.values()].filter((old) => !current.some(({ id }) => id === old.id)).map(nameOf),
  } as const;
  return { ...result, message: gateMessage(result, failIfWorse) };
}
