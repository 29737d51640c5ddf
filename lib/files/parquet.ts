import { asyncBufferFromFile, type FileMetaData, parquetMetadataAsync, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { InputError, messageOf } from '../errors.ts';
import { isObject, type Json } from '../json.ts';
import { checkUnpacked, FILE_LIMITS, rowTooLong } from './limits.ts';
import { objectIn } from './nested.ts';
import { choosePart } from './parts.ts';
import { tableOfRecords } from './records.ts';
import { cellText, dateText, excerpt, type Source, type Table } from './row.ts';

/** Holds one row group in memory at a time. */
export async function openParquet(source: Source): Promise<Table> {
  const { path, notes } = source;
  choosePart(source, 'part', [], []);
  const damaged = (cause: unknown): never => {
    const message = `${path} is not a readable Parquet file (${messageOf(cause)}). Write it again, or export it as JSON Lines.`;
    throw new InputError('unknown_format', message, { cause });
  };
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file).catch(damaged);
  for (const { columns, total_byte_size } of metadata.row_groups) {
    const cells = columns.reduce((sum, column) => sum + Number(column.meta_data?.num_values ?? 0), 0);
    const advice = 'Write it with smaller row groups (in pandas: row_group_size=10000).';
    checkUnpacked(`A row group of ${path}`, { bytes: Number(total_byte_size), cells }, advice);
  }
  if (metadata.schema.some((column) => column.converted_type === 'DECIMAL' && (column.precision ?? 0) > 15)) {
    notes.add('Decimals are rounded to about 15 digits. To keep more, store them as text.');
  }
  const classNames = classNamesOf(metadata);
  for (const column of classNames.keys()) {
    notes.add(`The numbers in ${excerpt(column)} were read as the class names that the file gives them.`);
  }

  function rowOf(record: Record<string, unknown>, line: number) {
    const cells = Object.entries(record).map(([name, raw]): [string, Json] => {
      const cell = jsonOf(raw);
      const names = classNames.get(name);
      return [name, names ? withNames(cell, names) : cell];
    });
    const length = cells.reduce((sum, [, cell]) => sum + cellText(cell).length, 0);
    if (length > FILE_LIMITS.rowCharacters) throw rowTooLong(path, line);
    return { line, value: Object.fromEntries(cells) };
  }

  async function* blocks() {
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const rowEnd = rowStart + Number(group.num_rows);
      const records = await parquetReadObjects({ file, metadata, compressors, rowStart, rowEnd }).catch(
        damaged,
      );
      for (let at = 0; at < records.length; at += 1000) {
        yield records.slice(at, at + 1000).map((record, index) => rowOf(record, rowStart + at + index + 1));
      }
      rowStart = rowEnd;
    }
  }
  return tableOfRecords(source, { format: 'parquet', unit: 'row', blocks });
}

function jsonOf(value: unknown): Json {
  if (typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === 'number')
    return Number.isFinite(value) ? value : Number.isNaN(value) ? null : String(value);
  if (typeof value !== 'object' || value === null) return null;
  if (value instanceof Date) return dateText(value);
  if (Symbol.iterator in value) return Array.from(value as Iterable<unknown>, jsonOf);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, jsonOf(inner)]));
}

function withNames(cell: Json, names: string[]): Json {
  if (Array.isArray(cell)) return cell.map((item) => withNames(item, names));
  // Hugging Face marks a row without a label as -1.
  return typeof cell === 'number' ? (names[cell] ?? (cell < 0 ? null : cell)) : cell;
}

/** Hugging Face's `datasets` stores a class as a number, and its name in the file's metadata. */
function classNamesOf(metadata: FileMetaData): Map<string, string[]> {
  const text = metadata.key_value_metadata?.find(({ key }) => key === 'huggingface')?.value;
  const features = objectIn(objectIn(objectIn(text).info).features);
  return new Map(
    Object.entries(features).flatMap(([column, feature]) => {
      const names = namesOf(feature);
      return names ? [[column, names]] : [];
    }),
  );
}

/** The names of a class, or of the classes in a list, which is written as `[feature]` or as `{feature}`. */
function namesOf(feature: Json | undefined): string[] | undefined {
  if (Array.isArray(feature)) return namesOf(feature[0]);
  if (!isObject(feature)) return undefined;
  return Array.isArray(feature.names) ? feature.names.map(cellText) : namesOf(feature.feature);
}
