import { InputError } from '../errors.ts';
import { mapPool } from '../pool.ts';
import { keptName } from './export.ts';
import type { Items } from './items.ts';
import type { Data, DataRow } from './jobs.ts';

/** Rows that have been checked, and can be read again. */
export interface RowSource {
  columns: string[];
  count: number;
  rows(): AsyncIterable<DataRow> | Iterable<DataRow>;
}

/** Enough rows that state transitions cost next to nothing, and few enough for one handler's 15 minutes. */
export const ROWS_A_CHUNK = 250;
/** A chunk ends early at this size, so that a handler's memory does not depend on the file. */
const CHUNK_CHARACTERS = 4_000_000;
/** The list of chunks is a state's payload, which holds 256 KiB. */
const MOST_CHUNKS = 40_000;

/** Written side by side, since on AWS each is a round trip to S3. */
const CHUNKS_AT_ONCE = 8;

export function checkCount(source: RowSource, rowsAChunk: number): void {
  if (source.count <= MOST_CHUNKS * rowsAChunk) return;
  const most = (MOST_CHUNKS * rowsAChunk).toLocaleString('en-US');
  throw new InputError('too_many_rows', `One run takes at most ${most} rows. Split the file.`);
}

export async function storeRows(
  items: Items,
  name: string,
  source: RowSource,
  rowsAChunk: number,
): Promise<Data> {
  const data: Data = { name, columns: source.columns, rows: 0, chunks: 0 };
  let chunk: DataRow[] = [];
  let characters = 0;
  const full: [number, DataRow[]][] = [];
  const write = () =>
    mapPool(full.splice(0), CHUNKS_AT_ONCE, ([number, rows]) => items.rows(name, number).put(rows));
  const flush = async () => {
    if (full.push([data.chunks++, chunk]) === CHUNKS_AT_ONCE) await write();
    [chunk, characters] = [[], 0];
  };
  for await (const row of source.rows()) {
    data.rows++;
    characters += JSON.stringify(row).length;
    if (chunk.push(row) === rowsAChunk || characters > CHUNK_CHARACTERS) await flush();
  }
  if (chunk.length > 0) await flush();
  await write();
  return data;
}

export function oneRow(inputs: Record<string, string>): RowSource {
  return { columns: [], count: 1, rows: () => [{ values: {}, inputs }] };
}

/** The mean size in bytes of each input, for an estimate. */
export async function meanBytes(source: RowSource): Promise<Map<string, number>> {
  const means = new Map<string, number>();
  for await (const { inputs } of source.rows()) {
    for (const [name, text] of Object.entries(inputs)) {
      means.set(name, (means.get(name) ?? 0) + Buffer.byteLength(text) / source.count);
    }
  }
  return means;
}

export function renamedColumns({ columns }: RowSource, added: readonly string[]): string[] {
  return columns
    .filter((column) => added.includes(column))
    .map(
      (column) => `The input's column "${column}" is "${keptName(column, columns, added)}" in the output.`,
    );
}
