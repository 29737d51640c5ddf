import { InputError } from '../errors.ts';
import { isObject, type Json } from '../json.ts';
import { type RowPath, scanJson } from './json-scan.ts';
import { parseJson } from './json-value.ts';
import { FILE_LIMITS, tooManyColumns } from './limits.ts';
import { choosePart } from './parts.ts';
import { tableOfRecords } from './records.ts';
import { excerpt, listOf, type Source, type Table } from './row.ts';
import { readLines, readTextFile } from './text.ts';

/** JSON Lines or a JSON document. The content decides, since each is often saved under the other's extension. */
export async function openJson(source: Source, head: string, extension: string): Promise<Table> {
  const start = head.trim();
  const minified = !start.includes('\n');
  if (source.part === undefined && isJsonLines(start, extension)) return openLines(source);
  if (source.part === undefined && /^\}\n+\{/m.test(start)) return openItems(source, '$', minified);
  if (start.startsWith('{')) return openObject(source, minified);
  choosePart(source, 'list', [], []);
  return openItems(source, '$.*', minified);
}

function isJsonLines(start: string, extension: string): boolean {
  const [first = '', second] = start.split(/\n\s*/, 2);
  const byExtension = extension === '.jsonl' || extension === '.ndjson';
  if (second === undefined) return byExtension && !/^\[\s*[[{\]]/.test(first);
  const opened = first.replace(/"(?:[^"\\]|\\.)*"|[^[\]{}]/g, '');
  const whole = opened !== '' && opened.replace(/[\]}]/g, '').length * 2 === opened.length;
  return whole || (byExtension && !/^(?:\[\s*[[{].*|[[{]\s*)$/.test(first));
}

function openLines(source: Source): Promise<Table> {
  async function* blocks() {
    for await (const lines of readLines(source)) {
      yield lines
        .filter(({ text }) => text.trim() !== '')
        .map(({ line, text }) => ({
          line,
          value: parseJson(source, { line, text: text.trim().replace(/,$/, '') }),
        }));
    }
  }
  return tableOfRecords(source, { format: 'jsonl', unit: 'line', blocks });
}

function openItems(source: Source, rowPath: RowPath, minified: boolean, list?: string): Promise<Table> {
  async function* blocks() {
    let row = 0;
    for await (const items of scanJson(source, rowPath)) {
      yield items
        .filter((item) => list === undefined || item.list === list)
        .map((item) => ({ line: minified ? ++row : item.line, value: item.value }));
    }
  }
  return tableOfRecords(source, { format: 'json', unit: minified ? 'row' : 'line', blocks });
}

/** An object that wraps a list of rows, holds several such lists, holds columns, or is itself one row. */
async function openObject(source: Source, minified: boolean): Promise<Table> {
  const holdsRows = new Map<string, boolean>();
  for await (const items of scanJson(source, '$.*.*')) {
    for (const { list, value } of items) holdsRows.set(list, holdsRows.get(list) || value instanceof Object);
    if (holdsRows.size > FILE_LIMITS.columns) throw tooManyColumns(source.path);
  }
  const names = [...holdsRows.keys()];
  const withRows = names.filter((name) => holdsRows.get(name));
  if (source.part !== undefined || withRows.length > 0) {
    const list = choosePart(source, 'list', names, withRows);
    if (source.part === undefined)
      source.notes.add(`The rows are the list ${excerpt(list)}; other keys were skipped.`);
    return openItems(source, '$.*.*', minified, list);
  }
  const text = await readTextFile(source.path).catch((error) => {
    if (!(error instanceof InputError && error.code === 'file_too_large')) throw error;
    const message = `${source.path} is too large to read as one object. Save it as JSON Lines, which is streamed.`;
    throw new InputError(error.code, message);
  });
  const document = parseJson(source, { line: 1, text });
  const rows = rowsOfObject(source, isObject(document) ? document : {});
  const blocks = () => [rows.map((value, index) => ({ line: index + 1, value }))];
  return tableOfRecords(source, { format: 'json', unit: 'row', blocks });
}

/** `{"text": [...], "label": [...]}`, pandas' `{"text": {"0": ...}}`, rows under their ids, or one row. */
function rowsOfObject({ path, notes }: Source, document: Record<string, Json>): Json[] {
  const members = Object.entries(document).flatMap(([name, value]) =>
    typeof value === 'object' && value !== null ? [{ name, cells: new Map(Object.entries(value)) }] : [],
  );
  if (members.length < Object.keys(document).length) return [document];
  const keys = [...(members[0]?.cells.keys() ?? [])];
  if (!keys.every((key) => /^\d+$/.test(key))) {
    notes.add('Each key of the object was read as a row, with the key in the column "key".');
    return members.map(({ name, cells }) => ({ key: name, ...Object.fromEntries(cells) }));
  }
  if (members.some(({ cells }) => cells.size !== keys.length || keys.some((key) => !cells.has(key)))) {
    throw new InputError(
      'ragged_row',
      `${path}: ${listOf(members.map(({ name }) => name))} differ in length, so they are not columns. Make them equally long, or name one list after "#".`,
    );
  }
  notes.add('Each key of the object was read as a column.');
  return keys.map((key) =>
    Object.fromEntries(members.map(({ name, cells }) => [name, cells.get(key) ?? null])),
  );
}
