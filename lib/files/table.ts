import { createReadStream } from 'node:fs';
import { dirname, extname, isAbsolute, join } from 'node:path';
import { InputError } from '../errors.ts';
import { splitPath } from './data-path.ts';
import { openDelimited } from './delimited.ts';
import { readExport } from './exports.ts';
import { isFastText, openFastText } from './fasttext.ts';
import { openJson } from './json.ts';
import { joinLabels } from './label-file.ts';
import { withFields } from './nested.ts';
import { choosePart } from './parts.ts';
import type { Source, Table, TableOptions } from './row.ts';
import { checkReadable, readHead } from './text.ts';

/** The first bytes, in hexadecimal, of common formats that we do not read, each with what to do. */
const UNSUPPORTED: [RegExp, string][] = [
  [/^d0cf11e0/, 'is an old .xls workbook or has a password. Save it as .xlsx or CSV, without a password.'],
  [/^(?:1f8b|28b52ffd|fd377a58|425a683\d3141)/, 'is compressed. Unpack it first.'],
  [/^(?:ffffffff|4152524f5731)/, "is an Arrow file. Save it with Hugging Face's to_parquet or to_json."],
  [/^255044462d/, 'is a PDF. Export the rows as CSV.'],
];

/**
 * Opens CSV, TSV, plain text, JSON, JSON Lines, xlsx or Parquet, and checks every row.
 * The path may go on with `#NAME` for one list or sheet, `#labels=FILE` and `#names=FILE`.
 */
export async function openTable(path: string, options: TableOptions = {}): Promise<Table> {
  const { file, part, labels, names } = splitPath(path);
  const opened = await openFile({ ...options, path: file, part, notes: new Set() });
  if (opened.count === 0) {
    throw new InputError(
      'no_rows',
      `${path} has a header but no rows. If its one row is data, pass --no-header.`,
    );
  }
  const table = await withFields(await readExport(opened), options.expect ?? []);
  if (labels === undefined && names !== undefined) {
    throw new InputError('label_file_mismatch', `${path}: "#names=" needs "#labels=FILE" beside it.`);
  }
  if (labels === undefined) return table;
  const openBeside = (name: string, header?: boolean) =>
    openFile({ path: isAbsolute(name) ? name : join(dirname(file), name), header, notes: new Set() });
  return joinLabels(
    table,
    await openBeside(labels),
    names === undefined ? undefined : await openBeside(names, false),
  );
}

async function openFile(source: Source): Promise<Table> {
  const { path } = source;
  if (!(await checkReadable(path)).isFile()) {
    throw new InputError(
      'not_a_file',
      `${path} is a pipe or a device, and rows are read more than once. Save them to a file.`,
    );
  }
  const firstBytes = await createReadStream(path, { end: 7 }).toArray();
  const magic = Buffer.concat(firstBytes).toString('hex');
  const unsupported = UNSUPPORTED.find(([pattern]) => pattern.test(magic));
  if (unsupported) throw new InputError('unknown_format', `${path} ${unsupported[1]}`);
  if (magic.startsWith('504b0304')) return (await import('./xlsx.ts')).openXlsx(source);
  if (magic.startsWith('5041523115')) return (await import('./parquet.ts')).openParquet(source);

  const head = await readHead(source);
  const extension = extname(path).toLowerCase();
  if (head.trimStart().startsWith('```')) {
    throw new InputError(
      'code_fence',
      `${path} starts with a Markdown code fence. Remove the lines of backticks.`,
    );
  }
  if (['.json', '.jsonl', '.ndjson'].includes(extension) || /^\s*(?:\[\s*)?\{\s*"/.test(head)) {
    return openJson(source, head, extension);
  }
  choosePart(source, 'part', [], []);
  if (isFastText(head)) return openFastText(source);
  return openDelimited(source, head, extension);
}
