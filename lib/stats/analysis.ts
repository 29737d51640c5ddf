import { InputError } from '../errors.ts';
import { type CellResult, cellResult } from './analysis-cell.ts';
import { type CellData, type CellName, Coding, type NamedCell, nameOf } from './analysis-data.ts';
import { type Differences, differences } from './analysis-rows.ts';
import { differenceInterval, type Interval } from './estimate.ts';
import { chanceOf, pair } from './paired.ts';
import { holm } from './significance.ts';

export interface Comparison extends Differences {
  from: NamedCell;
  to: NamedCell;
  /** The distinct rows that both have done. */
  rows: number;
  /** The score of `to` less that of `from`, on those rows. */
  difference: number;
  /** 95%, for this comparison alone. */
  interval: Interval;
  /** Two-sided. */
  p: number;
  /** By Holm's method, over all the comparisons. */
  pCorrected: number;
}

export const isSignificant = ({ pCorrected }: Comparison): boolean => pCorrected <= 0.05;

export interface Analysis {
  cells: CellResult[];
  comparisons: Comparison[];
}

/** Example rows for one comparison, and for all together. */
const MOST_EXAMPLES = 20;
const MOST_EXAMPLES_IN_ALL = 2000;

/** A method with no teacher or no setting can be compared with any. */
const partsThatDiffer = (a: CellName, b: CellName) =>
  (['method', 'setting', 'teacher', 'student'] as const).filter(
    (part) => a[part] && b[part] && a[part] !== b[part],
  );

function pairsOf<Entry extends { cell: CellName }>(entries: Entry[], against?: string): [Entry, Entry][] {
  return entries.flatMap((to, i) => {
    const rivals = (
      against === undefined
        ? entries.slice(0, i)
        : entries.filter(({ cell }) => cell.method === against && to.cell.method !== against)
    ).filter(({ cell }) => cell.dataset === to.cell.dataset);
    const distances = rivals.map(({ cell }) => partsThatDiffer(cell, to.cell).length);
    // If the `against` method did not run with this setting and these models, compare with its closest cells.
    const limit = against === undefined ? 1 : Math.min(...distances);
    return rivals.filter((_, j) => (distances[j] ?? 0) <= limit).map((from): [Entry, Entry] => [from, to]);
  });
}

/**
 * Scores each cell, and compares those of a data set that differ in one thing: method, setting, teacher or
 * student. With `against`, each other method is compared with that one only. Nothing here is random.
 */
export function analyse(cells: CellData[], { against }: { against?: string } = {}): Analysis {
  if (against !== undefined && !cells.some(({ method }) => method === against)) {
    const methods = [...new Set(cells.map(({ method }) => method))].join(', ');
    throw new InputError('unknown_method', `Cannot compare against "${against}". Choose one of: ${methods}.`);
  }
  const codings = new Map<string, Coding>();
  const entries = cells.map((cell) => {
    const siblings = cells.filter(({ dataset }) => dataset === cell.dataset);
    const coding = codings.get(cell.dataset) ?? new Coding(cell, siblings);
    codings.set(cell.dataset, coding);
    return { cell, coding, answers: coding.answers(cell) };
  });
  const pairs = pairsOf(entries, against);
  const examples = Math.min(MOST_EXAMPLES, Math.ceil(MOST_EXAMPLES_IN_ALL / pairs.length));
  const compared = pairs.flatMap(([from, to]) => {
    const paired = pair(to.coding.rows, from.answers, to.answers);
    if (!paired) return [];
    const { estimate } = paired;
    return {
      from: nameOf(from.cell),
      to: nameOf(to.cell),
      rows: estimate.units,
      difference: estimate.value,
      interval: differenceInterval(estimate, to.coding.rows),
      p: Math.min(1, 2 * chanceOf(paired, estimate.value < 0 ? -1 : 1)),
      ...differences(from.cell, to.cell, examples),
    };
  });
  const corrected = holm(compared.map(({ p }) => p));
  return {
    cells: entries.map(({ cell, coding, answers }) => cellResult(cell, coding, answers)),
    comparisons: compared.map((comparison, i) => ({ ...comparison, pCorrected: corrected[i] ?? 1 })),
  };
}
