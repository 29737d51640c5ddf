import { mode, rollup } from 'd3-array';
import { findQualtricsHeader } from './export-qualtrics.ts';
import { isIdName, isLabelName, isTextName, nameKey } from './names.ts';
import { cellText, isBlank, isNumeric, type RawRow, type TableOptions } from './row.ts';

/** How far down a header is looked for. */
const TITLE_ROWS = 20;

export interface Layout {
  /** How many rows stand above the table. */
  titles: number;
  header: boolean;
  /** How many rows below the header describe the columns further. */
  subheaders?: number;
  /** Whether `header` is a guess, which the user gets a note about. */
  guessed: boolean;
}

/** One of a file's first rows that are not blank. `gap` is true if a blank row came just before it. */
export type SampleRow = RawRow & { gap?: boolean };

/** Finds where the table starts among a file's first rows. */
export function findLayout(sample: SampleRow[], options: TableOptions, usuallyHasHeader: boolean): Layout {
  if (options.header === false) return { titles: 0, header: false, guessed: false };
  const survey = findQualtricsHeader(sample.slice(0, TITLE_ROWS + 3));
  if (survey) return { ...survey, header: true, guessed: false };
  const named = findNamedHeader(sample, options.expect);
  if (named) return { titles: named.at, header: true, guessed: !named.sure && !options.header };

  const width = commonest(sample.map(filled));
  const first = sample.findIndex((row) => filled(row) >= Math.min(width, 2));
  const titles = first <= TITLE_ROWS ? Math.max(first, 0) : 0;
  if (options.header) return { titles, header: true, guessed: false };
  const header = looksLikeHeader(sample.slice(titles), usuallyHasHeader);
  // Short first rows are titles only if a header or a blank row follows. Otherwise they may be incomplete data.
  return { titles: header || sample[titles]?.gap ? titles : 0, header, guessed: true };
}

/**
 * Finds the row that holds usual or expected column names. A row scores 3 for both a text's and a label's name,
 * 2 for several known names or an expected one, and 1 for a single usual name, which could also be data.
 */
export function findNamedHeader(sample: SampleRow[], expect: string[] = []) {
  const asked = ['text', ...expect.filter((name) => !isNumeric(name)).map(nameKey)];
  const isAsked = (name: string) => asked.includes(nameKey(name));
  const isKnown = (name: string) => isTextName(name) || isLabelName(name) || isIdName(name) || isAsked(name);
  const width = commonest(sample.map(filled));
  const top = sample.slice(0, TITLE_ROWS + 1);
  const scores = top.map((row, at): number => {
    const names = row.cells.map(cellText);
    const known = names.filter((name) => name.length < 200 && isKnown(name));
    if (known.length === 0) return 0;
    const isTitle = (above: RawRow) => filled(above) < filled(row) || /^#/.test(cellText(above.cells[0]));
    const belowTitles = row.gap || top.slice(0, at).every(isTitle);
    if (known.some(belowTitles ? isTextName : isAsked) && known.some(isLabelName) && known.length > 1)
      return 3;
    if (!belowTitles || filled(row) < Math.min(width, 2)) return 0;
    if (at === 0 && known.some(isAsked) && names.every((name) => isBlank(name) || known.includes(name)))
      return 2;
    // Data can hold a usual name, as in `Is it open?,question`. A row is data if a cell recurs in its column.
    const others = sample.filter((other) => !sameCells(other, row));
    if (names.some((name, index) => !isBlank(name) && recurs(name, index, others))) return 0;
    if (known.length > 1 || known.some(isAsked)) return 2;
    return names.every((name) => isBlank(name) || looksLikeName(name)) ? 1 : 0;
  });
  const best = Math.max(0, ...scores);
  return best > 0 ? { at: scores.indexOf(best), sure: best > 1 } : undefined;
}

function looksLikeHeader([first, ...below]: RawRow[], usuallyHasHeader: boolean): boolean {
  const columns = (first?.cells ?? [])
    .map((cell, index) => ({ name: cellText(cell), index }))
    .filter(({ name }) => !isBlank(name));
  const numbersBelow = (index: number) =>
    below.length > 0 && below.every((row) => isNumeric(row.cells[index]));
  if (columns.some(({ name, index }) => isNumeric(name) || recurs(name, index, below))) return false;
  if (columns.some(({ index }) => numbersBelow(index))) return true;
  if (!usuallyHasHeader || !columns.every(({ name }) => looksLikeName(name))) return false;
  // A short text can look like a name, so a name of several words counts only above much longer cells, or when
  // another name stands above a few classes and is not one of them.
  const classesBelow = (index: number) => {
    const counts = rollup(
      below,
      ({ length }) => length,
      (row) => cellText(row.cells[index]).trim(),
    );
    counts.delete('');
    return counts.size > 1 && [...counts.values()].every((count) => count >= 4);
  };
  const lengthBelow = (index: number) =>
    below.reduce((sum, row) => sum + cellText(row.cells[index]).length, 0) / below.length;
  return (
    columns.every(({ name }) => !/\s/.test(name.trim())) ||
    columns.some(({ name, index }) => name.length * 3 < lengthBelow(index) || classesBelow(index))
  );
}

export function looksLikeTotals({ cells }: RawRow): boolean {
  const [first, ...others] = cells.filter((cell) => !isBlank(cell));
  return (
    /^\s*(?:(?:grand )?totals?|sum)\W*$/i.test(cellText(first)) &&
    others.length > 0 &&
    others.every(isNumeric)
  );
}

const looksLikeName = (text: string) =>
  text.length <= 40 &&
  /^[\p{L}_#][\p{L}\p{M}\d_#%/().,: -]*$/u.test(text.trim()) &&
  !/\.$|( \S+){3}/.test(text.trim());

const recurs = (text: string, index: number, rows: RawRow[]) =>
  rows.some((row) => cellText(row.cells[index]).trim().toLowerCase() === text.trim().toLowerCase());

const filled = (row: RawRow) => row.cells.filter((cell) => !isBlank(cell)).length;

export const sameCells = (a: RawRow, b: RawRow): boolean =>
  a.cells.length === b.cells.length && a.cells.every((cell, index) => cell === b.cells[index]);

/** The most frequent number, or the largest of those that tie. */
export const commonest = (numbers: number[]): number => mode(numbers.toSorted((a, b) => b - a)) ?? 0;
