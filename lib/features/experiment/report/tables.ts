import { groups } from 'd3-array';
import type { Analysis, Comparison } from '../../../stats/analysis.ts';
import { isSignificant } from '../../../stats/analysis.ts';
import type { CellResult } from '../../../stats/analysis-cell.ts';
import { titleAmong } from '../../../stats/analysis-data.ts';
import { MEASURES } from '../../../stats/measures.ts';
import { chance, dollars, duration, points, range, score, signed } from '../../../text/format.ts';
import { counted, figure } from '../../../text/layout.ts';
import type { GateResult } from '../gate.ts';

export interface ExperimentReport extends Analysis {
  name: string;
  runId: string;
  status: string;
  /** In words. Default: the status. */
  outcome?: string;
  gate?: GateResult;
  notes: string[];
}

/** What the terminal, Markdown and HTML all show. The first `words` columns are text and the rest numbers. */
export interface Table {
  head: string[];
  rows: string[][];
  words: number;
  /** For each row, which of its figures are the best of their column. */
  best?: boolean[][];
}

export const fieldTable = (fields: NonNullable<CellResult['fields']>): Table => ({
  head: ['Field', 'Right'],
  rows: fields.map(({ field, accuracy }) => [field, score(accuracy)]),
  words: 1,
});

export type Section = ReturnType<typeof sectionsOf>[number];

export function sectionsOf(report: ExperimentReport) {
  return groups(report.cells, ({ dataset }) => dataset).map(([dataset, cells]) => {
    const { measure = 'exact-match', rows = 0, student } = cells[0] ?? {};
    const repeats = Math.max(...cells.map(({ repeatScores }) => repeatScores.length));
    const students = cells.every((cell) => cell.student === student) ? `, student ${student}` : '';
    return {
      dataset,
      /** Such as "Macro-F1 on 500 rows, 3 repeats". */
      summary: `${MEASURES[measure]} on ${counted(rows, 'row')}, ${counted(repeats, 'repeat')}${students}`,
      cells,
      /** The most significant first. */
      comparisons: report.comparisons
        .filter(({ to }) => to.dataset === dataset)
        .sort((a, b) => a.p - b.p || Math.abs(b.difference) - Math.abs(a.difference)),
      title: titleAmong(cells),
    };
  });
}

/** A column with nothing in it is left out. */
type Column<Item> = [head: string, read: (item: Item) => string | false | 0 | undefined];

function tableOf<Item>(items: Item[], words: number, all: Column<Item>[]): Table {
  const columns = all.filter(([, read], i) => i < words || items.some(read));
  return {
    head: columns.map(([head]) => head),
    rows: items.map((item) => columns.map(([, read]) => read(item) || '-')),
    words,
  };
}

export const cellTable = ({ cells, title }: Section): Table =>
  tableOf(cells, 1, [
    ['Cell', title],
    ['Score', (cell) => score(cell.score)],
    ['95% interval', ({ interval }) => range(interval)],
    ['Unreadable', ({ unreadable }) => unreadable && figure(unreadable)],
    ['Failed', ({ failed }) => failed && figure(failed)],
    ['Pending', ({ pending }) => pending && figure(pending)],
    ['Per 1,000 rows', ({ usdPerRow }) => usdPerRow !== null && dollars(1000 * usdPerRow)],
    ['Latency', ({ msPerRow }) => msPerRow !== null && duration(msPerRow)],
    ['Teaching', ({ teaching }) => teaching && dollars(teaching.usd)],
    ['Prompt tokens', ({ promptTokens }) => promptTokens !== undefined && figure(promptTokens)],
  ]);

export const comparisonTable = ({ title }: Section, comparisons: Comparison[]): Table =>
  tableOf(comparisons, 2, [
    ['Cell', ({ to }) => title(to)],
    ['Against', ({ from }) => title(from)],
    ['Points', ({ difference }) => signed(difference)],
    ['95% interval', ({ interval }) => range(interval, signed)],
    ['p', ({ p }) => chance(p)],
    [
      'Corrected p',
      (comparison) => `${isSignificant(comparison) ? '* ' : ''}${chance(comparison.pCorrected)}`,
    ],
  ]);

export function gateTable({ cells }: GateResult): Table {
  return tableOf(cells, 2, [
    ['Cell', titleAmong(cells)],
    [
      'Gate',
      ({ failures, change }) =>
        failures.includes('outage')
          ? 'not judged: outage'
          : failures.length > 0
            ? `FAILED: ${failures.join(', ')}`
            : change
              ? 'passed'
              : 'not compared',
    ],
    ['Baseline', ({ change }) => change !== null && score(change.before)],
    [
      'This run',
      (cell) => (cell.change || !cell.failures.includes('outage')) && score(cell.change?.after ?? cell.score),
    ],
    ['Lost', ({ lost }) => lost && figure(lost)],
    ['Points', ({ change }) => change !== null && signed(-change.drop)],
    ['Corrected p', ({ change }) => change !== null && chance(change.pCorrected)],
    ['Detectable drop', ({ change }) => !!change?.detectableDrop && points(change.detectableDrop)],
  ]);
}

const MOST_CLASS_COLUMNS = 12;

export function roundsTable({ teaching }: CellResult): Table | undefined {
  const rounds = teaching?.rounds ?? [];
  if (rounds.length === 0) return undefined;
  const counts = rounds.map(({ corrected }) => new Map(Object.entries(corrected)));
  const classes = [...new Set(counts.flatMap((count) => [...count.keys()]))];
  if (classes.length > MOST_CLASS_COLUMNS) {
    const listed = counts.map((count) =>
      [...count].flatMap(([name, rows]) => (rows === 0 ? [] : `${name}: ${figure(rows)}`)),
    );
    const rows = rounds.map(({ label }, i) => [label, listed[i]?.join(', ') || '-']);
    return { head: ['After the round on', 'Rows corrected'], rows, words: 2 };
  }
  return {
    head: ['Rows corrected after the round on', ...classes],
    rows: rounds.map(({ label }, i) => [label, ...classes.map((name) => figure(counts[i]?.get(name) ?? 0))]),
    words: 1,
  };
}

/** The report's own notes, then what a reader needs to weigh its numbers. */
export function notesOf({ notes, cells, comparisons }: ExperimentReport): string[] {
  const sparse = cells.filter(
    ({ measure, classes }) => measure === 'macro-f1' && classes?.some(({ support }) => support === 0),
  );
  const once = cells.some(({ teaching, repeatScores }) => teaching && repeatScores.length < 3);
  const all = [...notes];
  for (const dataset of new Set(sparse.map(({ dataset }) => dataset)))
    all.push(`Some classes of ${dataset} have no test row done, so its scores say little about them.`);
  if (once) all.push('With under 3 repeats, intervals miss some or all of the variation between teachings.');
  if (comparisons.length > 0)
    all.push(
      `* marks a p of 0.05 or less after Holm's correction for ${counted(comparisons.length, 'comparison')}.`,
    );
  return all;
}
