import { InputError } from '../errors.ts';
import { counted } from '../text/layout.ts';
import { commonest, findLayout, looksLikeTotals, type SampleRow, sameCells } from './header.ts';
import { FILE_LIMITS, tooManyColumns } from './limits.ts';
import { positionalName } from './names.ts';
import {
  type Blocks,
  cellText,
  excerpt,
  isBlank,
  type RawRow,
  type Row,
  type Source,
  type Table,
} from './row.ts';

/** Rows of cells from delimited text, a sheet or JSON lists. Titles and a header may stand above the data. */
export interface Grid extends Pick<Table, 'format' | 'unit'> {
  blocks: Blocks<RawRow>;
  usuallyHasHeader: boolean;
  /** What to do about a row with too many cells. */
  advice?: string;
}

export async function tableOfGrid(source: Source, grid: Grid): Promise<Table> {
  const { path, notes } = source;
  const { format, unit, blocks } = grid;
  const sample = await sampleOf(blocks);
  const layout = findLayout(sample, source, grid.usuallyHasHeader);
  const [first, ...below] = sample.slice(layout.titles);
  if (!first) throw new InputError('no_rows', `${path} has no rows. Check that it was saved in full.`);
  const header = layout.header ? first : undefined;
  const width = header
    ? widthBelow(header, below)
    : commonest([first, ...below].map((row) => row.cells.length));
  if (width > FILE_LIMITS.columns) throw tooManyColumns(path);

  for (const title of sample.slice(0, layout.titles)) {
    notes.add(`Skipped ${unit} ${title.line}, above the table: ${excerptOfRow(title)}.`);
  }
  for (const row of below.slice(0, layout.subheaders ?? 0)) {
    notes.add(`Skipped ${unit} ${row.line}, which is part of Qualtrics' header: ${excerptOfRow(row)}.`);
  }
  if (layout.guessed && header) {
    notes.add(
      `Took ${unit} ${first.line} as the header: ${excerptOfRow(first)}. If it is data, pass --no-header.`,
    );
  } else if (layout.guessed) {
    notes.add(`Found no header, so ${unit} ${first.line} is data. If it names the columns, pass --header.`);
  }

  // Titles and the header are skipped by count, since line numbers need not differ from row to row.
  const above = layout.titles + (header ? 1 : 0) + (layout.subheaders ?? 0);
  const headers = sample.slice(layout.titles, above);
  async function* dataRows(skip?: (what: string) => void) {
    let seen = 0;
    const isData = (row: RawRow) => {
      const blank = row.cells.every(isBlank);
      if (blank ? seen < above : ++seen <= above) return false;
      const repeated = width > 1 && headers.some((one) => sameCells(row, one));
      if (blank || repeated) skip?.(blank ? 'blank row' : 'repeated header');
      return !blank && !repeated;
    };
    for await (const block of blocks()) yield block.filter(isData);
  }

  const names = Array.from({ length: width }, (_, index) => cellText(header?.cells[index]).trim());
  const used = names.map((name) => name !== '');
  const skipped = new Map<string, number>();
  let count = 0;
  let last: RawRow | undefined;
  for await (const block of dataRows((what) => skipped.set(what, (skipped.get(what) ?? 0) + 1))) {
    for (const row of block) {
      if (row.cells.length !== width) throw ragged(source, grid, row, width);
      for (let index = 0; index < width; index++) used[index] ||= !isBlank(row.cells[index]);
    }
    count += block.length;
    last = block.at(-1) ?? last;
  }
  if (last && looksLikeTotals(last)) {
    notes.add(
      `Kept ${unit} ${last.line}, which looks like totals: ${excerptOfRow(last)}. If it is, remove it.`,
    );
  }
  for (const [what, times] of skipped) notes.add(`Skipped ${counted(times, what)}.`);

  const columns = uniqueNames(names, notes).slice(0, used.lastIndexOf(true) + 1);
  return {
    path,
    format,
    unit,
    columns,
    named: header !== undefined,
    count,
    notes: [...notes],
    async *rows() {
      // Filling in a copy is quicker than building each row, and is safe for a column named `__proto__`.
      const empty: Row['values'] = Object.fromEntries(columns.map((name) => [name, null]));
      for await (const block of dataRows()) {
        for (const { line, cells } of block) {
          const values = { ...empty };
          for (const [at, name] of columns.entries()) values[name] = cells[at] ?? null;
          yield { line, values };
        }
      }
    },
  };
}

async function sampleOf(blocks: Blocks<RawRow>): Promise<SampleRow[]> {
  const sample: SampleRow[] = [];
  let gap = false;
  let size = 0;
  for await (const block of blocks()) {
    for (const row of block) {
      const blank = row.cells.every(isBlank);
      if (!blank) sample.push({ ...row, gap: gap && sample.length > 0 });
      if (!blank) size += row.cells.join().length;
      gap = blank;
      if (sample.length === 200 || size > FILE_LIMITS.rowCharacters) return sample;
    }
  }
  return sample;
}

/** Some exports end only the header, or only the rows, with a separator. */
function widthBelow(header: RawRow, below: RawRow[]): number {
  const width = below[0]?.cells.length ?? header.cells.length;
  const shared = Math.min(width, header.cells.length);
  const onlyPadding = [header, ...below].every((row) => row.cells.slice(shared).every(isBlank));
  return onlyPadding && below.every((row) => row.cells.length === width) ? width : header.cells.length;
}

function uniqueNames(names: string[], notes: Set<string>): string[] {
  const taken = new Set(names);
  const seen = new Set<string>();
  return names.map((given, index) => {
    if (given && !seen.has(given) && seen.add(given)) return given;
    let name = given ? `${given}_${index + 1}` : positionalName(index);
    while (taken.has(name)) name += '_';
    taken.add(name);
    if (given)
      notes.add(`Column ${index + 1} repeats the name ${excerpt(given)} and is called ${excerpt(name)}.`);
    return name;
  });
}

function ragged({ path }: Source, grid: Grid, row: RawRow, width: number): InputError {
  const fix =
    (row.cells.length > width && grid.advice) || 'Give the row a cell for each column, or remove it.';
  return new InputError(
    'ragged_row',
    `${path}, ${grid.unit} ${row.line}: ${excerptOfRow(row)} has ${counted(row.cells.length, 'cell')} but the table has ${counted(width, 'column')}. ${fix}`,
  );
}

const excerptOfRow = (row: RawRow) =>
  excerpt(
    row.cells
      .filter((cell) => !isBlank(cell))
      .map(cellText)
      .join(' | '),
  );
