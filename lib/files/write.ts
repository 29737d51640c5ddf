import { access, constants, realpath, stat } from 'node:fs/promises';
import { dirname, extname } from 'node:path';
import Papa from 'papaparse';
import { InputError, messageOf, ThinkstepsError } from '../errors.ts';
import type { Json } from '../json.ts';
import { writeWhole } from '../write-whole.ts';
import { cellText } from './row.ts';

type Values = Record<string, Json>;

interface Format {
  start(columns: string[]): string;
  row(columns: string[], values: Values, index: number): string;
  end: string;
}

const FORMATS: Record<string, Format> = {
  '.jsonl': { start: () => '', row: (columns, values) => `${jsonRow(columns, values)}\n`, end: '' },
  '.json': {
    start: () => '[',
    row: (columns, values, index) => `${index > 0 ? ',' : ''}\n  ${jsonRow(columns, values)}`,
    end: '\n]\n',
  },
  '.csv': delimited(','),
  '.tsv': delimited('\t'),
};

/** Called before a run starts, so that nothing is paid for a result that cannot be saved. */
export async function checkWritable(path: string, kind: 'rows' | 'text'): Promise<void> {
  if (kind === 'rows') formatOf(path);
  const refuse = (cause: string) => new InputError('not_writable', `Cannot write ${path}: ${cause}`);
  const target = await targetOf(path);
  const existing = await stat(target).catch(() => undefined);
  if (/(?:^|[/\\])$/.test(path) || (existing && !existing.isFile()))
    throw refuse('it is a folder or a device. Name a file.');
  const folder = dirname(target);
  if (!(await stat(folder).catch(() => undefined))?.isDirectory()) {
    throw refuse(`the folder ${folder} does not exist. Create it or choose another path.`);
  }
  for (const needed of existing ? [folder, target] : [folder]) {
    await access(needed, constants.W_OK).catch(() => {
      throw refuse(`${needed} is read-only. Choose another path.`);
    });
  }
}

/** Writes .jsonl, .json, .csv or .tsv, by the path's extension. */
export async function writeRows(path: string, columns: string[], rows: AsyncIterable<Values>): Promise<void> {
  const format = formatOf(path);
  async function* pieces() {
    let piece = format.start(columns);
    let index = 0;
    for await (const values of rows) {
      piece += format.row(columns, values, index++);
      if (piece.length < 65_536) continue;
      yield piece;
      piece = '';
    }
    yield piece + format.end;
  }
  await writeTextFile(path, pieces());
}

export async function writeTextFile(path: string, text: string | AsyncIterable<string>): Promise<void> {
  await checkWritable(path, 'text');
  try {
    await writeWhole(await targetOf(path), text);
  } catch (cause) {
    if (!(cause instanceof Error && 'syscall' in cause)) throw cause;
    const message = `Cannot write ${path} (${messageOf(cause)}). Check that the disk has room and no other program holds the file.`;
    throw new ThinkstepsError('write_failed', message, { cause });
  }
}

/** Writes go through a symbolic link instead of replacing it. */
const targetOf = (path: string) => realpath(path).catch(() => path);

function formatOf(path: string): Format {
  const format = FORMATS[extname(path).toLowerCase()];
  if (format) return format;
  throw new InputError(
    'unknown_format',
    `Cannot write ${path}: end its name with one of ${Object.keys(FORMATS).join(', ')}.`,
  );
}

/** Built by hand because an object would move columns such as "2024" to the front. */
function jsonRow(columns: string[], values: Values): string {
  const present = columns.filter((name) => Object.hasOwn(values, name) && values[name] !== undefined);
  return `{${present.map((name) => `${JSON.stringify(name)}:${JSON.stringify(values[name])}`).join(',')}}`;
}

function delimited(delimiter: string): Format {
  // A spreadsheet may split at any of the usual separators, so a cell that holds one is quoted.
  const config = { delimiter, quotes: (cell: string) => /[,;\t]/.test(cell) };
  const line = (cells: string[]) => `${Papa.unparse([cells.map(withoutFormula)], config) || '""'}\n`;
  return {
    start: line,
    row: (columns, values) =>
      line(columns.map((name) => (Object.hasOwn(values, name) ? cellText(values[name]) : ''))),
    end: '',
  };
}

/** A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
function withoutFormula(text: string): string {
  const isNumber = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i.test(text);
  return /^\s*[-+=@－＋＝＠]/.test(text) && !isNumber ? `'${text}` : text;
}
