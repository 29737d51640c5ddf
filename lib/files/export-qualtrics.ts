import { exportFrom, hasColumns, type Recogniser } from './export-reader.ts';
import { cellText, isBlank, type RawRow } from './row.ts';

/** The columns that Qualtrics puts before the questions. */
const BOOKKEEPING =
  /^(?:StartDate|EndDate|Status|IPAddress|Progress|Duration \(in seconds\)|Finished|RecordedDate|ResponseId|Recipient\w+|External\w*Reference|Location\w+|DistributionChannel|UserLanguage|Q_\w+)$/i;

const IMPORT_ID = /^\s*\{\s*["']ImportId["']\s*:/;

export const qualtrics: Recogniser = (table) =>
  hasColumns(table, 'ResponseId') && table.columns.filter((name) => BOOKKEEPING.test(name)).length > 2
    ? {
        note: exportFrom('Qualtrics'),
        isInput: (column) => !BOOKKEEPING.test(column),
        read: () => ({ answers: [] }),
      }
    : undefined;

/**
 * Below the columns' names, Qualtrics writes each question's wording, and in CSV and TSV also a row of ids.
 * People often delete one of the two.
 */
export function findQualtricsHeader(rows: RawRow[]): { titles: number; subheaders: number } | undefined {
  const texts = rows.map((row) => row.cells.map((cell) => cellText(cell).trim()));
  const isIds = (cells: string[] = []) =>
    cells.some((cell) => IMPORT_ID.test(cell)) &&
    cells.every((cell) => isBlank(cell) || IMPORT_ID.test(cell));
  const titles = texts.findIndex((cells) => cells.filter((cell) => BOOKKEEPING.test(cell)).length > 2);
  const ids = texts.findIndex(isIds);
  if (ids > 0) {
    const start = titles >= 0 && titles < ids ? titles : Math.max(ids - 2, 0);
    return { titles: start, subheaders: ids - start };
  }
  const [names, below = []] = texts.slice(titles);
  if (titles < 0 || !names) return undefined;
  // The wording of "StartDate" is "Start Date".
  const restates = (name: string, at: number) =>
    BOOKKEEPING.test(name) && below[at]?.replaceAll(' ', '').toLowerCase() === name.toLowerCase();
  return { titles, subheaders: names.some(restates) ? 1 : 0 };
}
