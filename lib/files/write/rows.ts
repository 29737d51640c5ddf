import { extname } from 'node:path';
import Papa from 'papaparse';
import { InputError } from '../../errors.ts';
import { isObject, type Json } from '../../json.ts';
import { BYTE_ORDER_MARK, guarded } from '../formula-guard.ts';
import { cellText } from '../row.ts';

type Values = Record<string, Json>;

export interface Rows {
  columns: string[];
  /**
   * The columns whose answers are objects, each with its fields, or lists, with none. A table gives each field a
   * column, such as `prediction.total`.
   */
  fields?: Record<string, string[]>;
  rows: AsyncIterable<Values>;
}

const FORMATS = {
  '.jsonl': jsonLines,
  '.json': jsonList,
  '.csv': (rows: Rows) => delimited(rows, ','),
  '.tsv': (rows: Rows) => delimited(rows, '\t'),
  '.xlsx': async function* (rows: Rows) {
    yield await (await import('./workbook.ts')).workbookOf(cellsOf(rows));
  },
};

export type RowFormat = keyof typeof FORMATS;

export function rowFormatOf(path: string): RowFormat {
  const extension = extname(path).toLowerCase();
  if (Object.hasOwn(FORMATS, extension)) return extension as RowFormat;
  throw new InputError(
    'unknown_format',
    `Cannot write ${path}: end its name with one of ${Object.keys(FORMATS).join(', ')}.`,
  );
}

/** The content of a file of rows, in pieces. It touches no disk, so it can also be the body of a download. */
export async function* encodeRows(format: RowFormat, rows: Rows): AsyncGenerator<Uint8Array> {
  let held = '';
  for await (const piece of FORMATS[format](rows)) {
    if (typeof piece === 'string') held += piece;
    else yield piece;
    if (held.length < 65_536) continue;
    yield Buffer.from(held);
    held = '';
  }
  if (held) yield Buffer.from(held);
}

/** Built by hand because an object would move columns such as "2024" to the front. */
function jsonRow(columns: string[], values: Values): string {
  const present = columns.filter((name) => Object.hasOwn(values, name) && values[name] !== undefined);
  return `{${present.map((name) => `${JSON.stringify(name)}:${JSON.stringify(values[name])}`).join(',')}}`;
}

async function* jsonLines({ columns, rows }: Rows) {
  for await (const values of rows) yield `${jsonRow(columns, values)}\n`;
}

async function* jsonList({ columns, rows }: Rows) {
  let count = 0;
  yield '[';
  for await (const values of rows) yield `${count++ > 0 ? ',' : ''}\n  ${jsonRow(columns, values)}`;
  yield '\n]\n';
}

const valueAt = (value: Json, name: string): Json =>
  isObject(value) && Object.hasOwn(value, name) ? (value[name] ?? null) : null;

/** A list is joined by semicolons, unless it would then read back as another list, or if empty, as no answer. */
function joined(value: Json): Json {
  if (!Array.isArray(value) || value.length === 0) return value;
  const signs = value.length > 1 ? /[;|\n]|^\[/ : /[;|,\n]|^\[/;
  return value.every((item) => typeof item !== 'object' && !signs.test(String(item)))
    ? value.join('; ')
    : value;
}

/** The header, and then each row's cells. */
async function* cellsOf({ columns, fields = {}, rows }: Rows): AsyncGenerator<Json[]> {
  const paths = columns.flatMap((name) => {
    const inner = Object.hasOwn(fields, name) ? fields[name] : undefined;
    return inner?.length ? inner.map((field) => [name, field]) : [[name]];
  });
  yield paths.map((path) => path.join('.'));
  for await (const values of rows) {
    yield paths.map((path) => {
      const value = path.reduce<Json>(valueAt, values);
      return Object.hasOwn(fields, path[0] ?? '') ? joined(value) : value;
    });
  }
}

async function* delimited(rows: Rows, delimiter: string) {
  // A spreadsheet may split at any of the usual separators, so a cell that holds one is quoted.
  const config = { delimiter, quotes: (cell: string) => /[,;\t]/.test(cell) };
  yield BYTE_ORDER_MARK;
  for await (const cells of cellsOf(rows))
    yield `${Papa.unparse([cells.map((cell) => guarded(cellText(cell)))], config) || '""'}\n`;
}
