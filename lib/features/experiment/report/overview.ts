/** The table that papers print: methods down, data sets across, then the mean. */
import { groups, mean } from 'd3-array';
import type { CellResult } from '../../../stats/analysis-cell.ts';
import { titleAmong } from '../../../stats/analysis-data.ts';
import { MEASURES } from '../../../stats/measures.ts';
import { points } from '../../../text/format.ts';
import type { Table } from './tables.ts';

export const hasOverview = (cells: CellResult[]): boolean =>
  cells.some(({ dataset }) => dataset !== cells[0]?.dataset);

/** A cell that is not finished has no score here, since it would be compared with scores on other rows. */
const finalScore = (cell: CellResult | undefined) => (cell?.pending === 0 ? cell.score : null);

export function overviewOf(cells: CellResult[]): { table: Table; caption: string } {
  const sets = groups(cells, ({ dataset }) => dataset);
  const title = titleAmong(cells.map((cell) => ({ ...cell, dataset: '' })));
  const methods = groups(cells, title);
  const hasMean = sets.length > 1;
  const scores = methods.map(([, own]) => {
    const row = sets.map(([name]) => finalScore(own.find(({ dataset }) => dataset === name)));
    return hasMean ? [...row, row.includes(null) ? null : (mean(row) ?? null)] : row;
  });
  // Compared as printed, so that two figures that look equal are both the best.
  const printed = scores.map((row) => row.map((score) => (score === null ? '-' : points(score))));
  const isBest = (text: string, column: number) =>
    text !== '-' && methods.length > 1 && !printed.some((row) => Number(row[column]) > Number(text));

  const measures = groups(sets, ([, [first]]) => MEASURES[first?.measure ?? 'exact-match']);
  const measured = measures.map(([measure, its]) =>
    measures.length > 1 ? `${measure} on ${its.map(([name]) => name).join(', ')}` : measure,
  );
  const failed = cells.some((cell) => cell.failed > 0);
  return {
    table: {
      head: ['Method', ...sets.map(([name]) => name), ...(hasMean ? ['Mean'] : [])],
      rows: methods.map(([name], i) => [name, ...(printed[i] ?? [])]),
      best: printed.map((row) => [false, ...row.map(isBest)]),
      words: 1,
    },
    caption: [
      `${measured.join('; ')}, times 100.`,
      methods.length > 1 && 'The best of a column need not be significantly better than the rest.',
      printed.flat().includes('-') && 'A dash is a cell that was not run or is not finished.',
      failed && 'Some answers failed, and count as wrong.',
    ]
      .filter(Boolean)
      .join(' '),
  };
}
