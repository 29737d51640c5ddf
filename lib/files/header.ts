import { isIdName, isLabelName, isTextName, nameKey } from './names.ts';
import { type Cells, cellText, isBlank, isNumeric, type TableOptions } from './row.ts';

/** How far down a header is looked for. */
const TITLE_ROWS = 20;

export interface Layout {
  /** How many rows stand above the table. */
  titles: number;
  header: boolean;
  /** Whether the header was only judged by its looks, so that the user should hear of it. */
  guessed: boolean;
}

/** A row that is not blank. `gap` says that a blank one stood above it. */
export type SampleRow = Cells & { gap?: boolean };

/** Finds where the table starts among a file's first rows. `usual` says whether its format tends to have a header. */
export function findLayout(sample: SampleRow[], options: TableOptions, usual: boolean): Layout {
  if (options.header === false) return { titles: 0, header: false, guessed: false };
  const named = findNamedHeader(sample, options.expect);
  if (named) return { titles: named.at, header: true, guessed: !named.sure && !options.header };

  const width = commonest(sample.map(filled));
  const first = sample.findIndex((row) => filled(row) >= Math.min(width, 2));
  const titles = first <= TITLE_ROWS ? Math.max(first, 0) : 0;
  if (options.header) return { titles, header: true, guessed: false };
  const header = looksLikeHeader(sample.slice(titles), usual);
  // Without a header or a gap to end them, short first rows may be data with cells missing.
  return { titles: header || sample[titles]?.gap ? titles : 0, header, guessed: true };
}

/** Finds the row that holds usual or expected column names. One such word alone could also be data. */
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
    const isTitle = (above: Cells) => filled(above) < filled(row) || /^#/.test(cellText(above.cells[0]));
    const belowTitles = row.gap || top.slice(0, at).every(isTitle);
    if (known.some(belowTitles ? isTextName : isAsked) && known.some(isLabelName) && known.length > 1)
      return 3;
    if (!belowTitles || filled(row) < Math.min(width, 2)) return 0;
    if (at === 0 && known.some(isAsked) && names.every((name) => isBlank(name) || known.includes(name)))
      return 2;
    // Data can hold a usual name, as in `Is it open?,question`. Its values come again; names do not.
    const others = sample.filter((other) => !sameCells(other, row));
    if (names.some((name, index) => !isBlank(name) && recurs(name, index, others))) return 0;
    if (known.length > 1 || known.some(isAsked)) return 2;
    return names.every((name) => isBlank(name) || looksLikeName(name)) ? 1 : 0;
  });
  const best = Math.max(0, ...scores);
  return best > 0 ? { at: scores.indexOf(best), sure: best > 1 } : undefined;
}

function looksLikeHeader([first, ...below]: Cells[], usual: boolean): boolean {
  const columns = (first?.cells ?? [])
    .map((cell, index) => ({ name: cellText(cell), index }))
    .filter(({ name }) => !isBlank(name));
  const numbersBelow = (index: number) =>
    below.length > 0 && below.every((row) => isNumeric(row.cells[index]));
  if (columns.some(({ name, index }) => isNumeric(name) || recurs(name, index, below))) return false;
  if (columns.some(({ index }) => numbersBelow(index))) return true;
  if (!usual || !columns.every(({ name }) => looksLikeName(name))) return false;
  // A short first text passes for a name, so names of several words must be far shorter than what is below.
  const lengthBelow = (index: number) =>
    below.reduce((sum, row) => sum + cellText(row.cells[index]).length, 0) / below.length;
  return (
    columns.every(({ name }) => !/\s/.test(name.trim())) ||
    columns.some(({ name, index }) => name.length * 3 < lengthBelow(index))
  );
}

const looksLikeName = (text: string) =>
  text.length <= 40 &&
  /^[\p{L}_#][\p{L}\p{M}\d_#%/().: -]*$/u.test(text.trim()) &&
  !/\.$|( \S+){3}/.test(text.trim());

const recurs = (text: string, index: number, rows: Cells[]) =>
  rows.some((row) => cellText(row.cells[index]).trim().toLowerCase() === text.trim().toLowerCase());

const filled = (row: Cells) => row.cells.filter((cell) => !isBlank(cell)).length;

export const sameCells = (a: Cells, b: Cells): boolean =>
  a.cells.length === b.cells.length && a.cells.every((cell, index) => cell === b.cells[index]);

/** The most frequent number, and of several the largest. */
export function commonest(numbers: number[]): number {
  const counts = new Map<number, number>();
  for (const number of numbers) counts.set(number, (counts.get(number) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}
