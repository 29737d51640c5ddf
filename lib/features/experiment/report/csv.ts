import Papa from 'papaparse';
import { BYTE_ORDER_MARK, guarded } from '../../../files/formula-guard.ts';
import type { CellResult } from '../../../stats/analysis-cell.ts';
import { inline } from '../../../text/format.ts';
import type { ExperimentReport } from './tables.ts';

type Value = string | number | null | undefined;

const COLUMNS: Record<string, (cell: CellResult, report: ExperimentReport) => Value> = {
  dataset: (cell) => cell.dataset,
  method: (cell) => cell.method,
  setting: (cell) => cell.setting,
  teacher: (cell) => cell.teacher,
  student: (cell) => cell.student,
  measure: (cell) => cell.measure,
  score: (cell) => cell.score,
  low: (cell) => cell.interval?.[0],
  high: (cell) => cell.interval?.[1],
  rows: (cell) => cell.rows,
  repeats: (cell) => cell.repeatScores.length,
  pending: (cell) => cell.pending,
  unreadable: (cell) => cell.unreadable,
  failed: (cell) => cell.failed,
  usd: (cell) => cell.cost.usd,
  calls: (cell) => cell.cost.calls,
  usd_per_row: (cell) => cell.usdPerRow,
  ms_per_row: (cell) => cell.msPerRow,
  teaching_usd: (cell) => cell.teaching?.usd,
  prompt_tokens: (cell) => cell.promptTokens,
  gate: (cell, { gate }) => {
    const judged = gate?.cells.find(({ id }) => id === cell.id);
    return judged && (judged.failures.join(' ') || 'passed');
  },
  id: (cell) => cell.id,
  run: (_, { runId }) => runId,
};

const tidy = (value: Value) =>
  typeof value === 'number' ? Number(value.toPrecision(6)) : value && guarded(inline(value));

/** A line for each cell. Text is always quoted, and marked as text where a spreadsheet would run it as a formula. */
export function toCsv(report: ExperimentReport): string {
  const rows = report.cells.map((cell) => Object.values(COLUMNS).map((read) => tidy(read(cell, report))));
  const quotes = (value: Value) => typeof value === 'string';
  const lines = rows.map((row) => Papa.unparse([row], { quotes }));
  return `${BYTE_ORDER_MARK}${[Object.keys(COLUMNS).join(','), ...lines].join('\n')}\n`;
}
