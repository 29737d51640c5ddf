import { readFile, stat } from 'node:fs/promises';
import { sum } from 'd3-array';
import { unzipSync, zipSync } from 'fflate';
import readWorkbook from 'read-excel-file/node';
import { InputError, messageOf } from '../errors.ts';
import type { Json } from '../json.ts';
import { findQualtricsHeader } from './export-qualtrics.ts';
import { OUR_SHEET, withoutGuards } from './formula-guard.ts';
import { tableOfGrid } from './grid.ts';
import { findNamedHeader } from './header.ts';
import { fitsDouble } from './json-value.ts';
import { checkUnpacked, FILE_LIMITS, rowTooLong } from './limits.ts';
import { choosePart } from './parts.ts';
import { dateText, excerpt, isBlank, type RawRow, type Source, type Table } from './row.ts';

const ADVICE = 'Save the sheet as CSV, which has no such limit.';
const CELL_ADDRESS = /<(?:\w+:)?(?:c|row)\s[^>]*?\br=["']([A-Z]*)(\d+)["']/g;
const CELL_WITHOUT_VALUE = /\bt="e"|<\/f>(?:<v ?\/>|<v><\/v>|<\/c>)/;

interface Sheet {
  name: string;
  rows: RawRow[];
}

export async function openXlsx(source: Source): Promise<Table> {
  const { path, notes } = source;
  const sheets = await readSheets(source);
  const namesOf = (some: Sheet[]) => some.map(({ name }) => name);
  const name = choosePart(source, 'sheet', namesOf(sheets), namesOf(dataSheets(source, sheets)));
  if (sheets.length > 1) notes.add(`Read the sheet ${excerpt(name)}. To read another, name it after "#".`);
  const rows = sheets.find((sheet) => sheet.name === name)?.rows ?? [];
  const long = rows.find((row) => row.cells.join('').length > FILE_LIMITS.rowCharacters);
  if (long) throw rowTooLong(path, long.line);
  const table = await tableOfGrid(source, {
    format: 'xlsx',
    unit: 'row',
    blocks: () => [rows],
    usuallyHasHeader: true,
  });
  // Any other sheet may be our CSV, saved as a workbook.
  return name === OUR_SHEET ? table : withoutGuards(table);
}

/** The sheets that could hold the data. If only the longest has usual column names, the others are taken as notes. */
function dataSheets(source: Source, sheets: Sheet[]): Sheet[] {
  const filled = sheets
    .map(({ name, rows }) => ({ name, rows: rows.filter((row) => !row.cells.every(isBlank)) }))
    .filter(({ rows }) => rows.length > 0);
  const [named, another] = filled.filter(({ rows }) => {
    const top = rows.slice(0, 50);
    return findNamedHeader(top, source.expect) ?? findQualtricsHeader(top);
  });
  return named && !another && filled.every(({ rows }) => rows.length <= named.rows.length) ? [named] : filled;
}

async function readSheets(source: Source): Promise<Sheet[]> {
  try {
    const parseNumber = (digits: string) => (fitsDouble(digits) ? Number(digits) : digits);
    const sheets = await readWorkbook(await checkedWorkbook(source), { trim: false, parseNumber });
    // A workbook stores a repeated text once, so its cells can hold far more than its parts do.
    const bytes = sum(sheets, ({ data }) => sum(data, (cells) => sum(cells, lengthOf)));
    checkUnpacked(`The text in the cells of ${source.path}`, { bytes }, ADVICE);
    return sheets.map(({ sheet, data }) => ({
      name: sheet,
      rows: data.map((cells, index) => ({ line: index + 1, cells: cells.map(cellOf) })),
    }));
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    const message = `${source.path} is not a readable .xlsx workbook (${messageOf(cause)}). Save it again as .xlsx or CSV.`;
    throw new InputError('unknown_format', message, { cause });
  }
}

const lengthOf = (cell: unknown) => (typeof cell === 'string' ? cell.length : 0);

function cellOf(cell: unknown): Json {
  if (cell instanceof Date) return dateText(cell);
  return typeof cell === 'string' ? cell.replace(/\r\n?/g, '\n') : (cell as Json);
}

/**
 * read-excel-file has no size limits: it unpacks everything and pads each sheet out to its farthest cell. So we
 * unpack the workbook first, check its size, and hand over only the parts that we checked.
 */
async function checkedWorkbook({ path, notes }: Source): Promise<Buffer> {
  checkUnpacked(path, { bytes: (await stat(path)).size }, ADVICE);
  let bytes = 0;
  const parts = unzipSync(await readFile(path), {
    filter({ name, originalSize }) {
      if (!/^xl\/.*\.(?:xml|rels)$/.test(name)) return false;
      bytes += originalSize;
      checkUnpacked(path, { bytes }, ADVICE);
      return true;
    },
  });
  if (!parts['xl/workbook.xml']) {
    const message = `${path} is a ZIP archive, not an .xlsx workbook. Unpack it and name a file in it, or save it as .xlsx or CSV.`;
    throw new InputError('unknown_format', message);
  }

  let cells = 0;
  for (const part of Object.values(parts)) {
    const xml = Buffer.from(part.buffer, part.byteOffset, part.length).toString('latin1');
    let [width, height] = [1, 0];
    for (const match of xml.matchAll(CELL_ADDRESS)) {
      const [start, letters = '', row] = match;
      // A cell that only has a style closes at once, and does not widen the sheet.
      const empty = xml[xml.indexOf('>', match.index + start.length) - 1] === '/';
      if (!empty) width = Math.max(width, columnNumber(letters));
      height = Math.max(height, Number(row));
    }
    cells += width * height;
    checkUnpacked(path, { cells }, ADVICE);
    if (height > 0 && CELL_WITHOUT_VALUE.test(xml)) {
      notes.add(
        'Cells with an error such as #N/A, or a formula that was never calculated, were read as empty.',
      );
    }
  }
  const stored = zipSync(parts, { level: 0 });
  return Buffer.from(stored.buffer, stored.byteOffset, stored.length);
}

const columnNumber = (letters: string) =>
  [...letters].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);
