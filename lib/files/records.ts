import { InputError } from '../errors.ts';
import { isObject, type Json } from '../json.ts';
import { tableOfGrid } from './grid.ts';
import { FILE_LIMITS, tooManyColumns } from './limits.ts';
import { type Blocks, cellText, excerpt, type Source, type Table } from './row.ts';

export interface Records extends Pick<Table, 'format' | 'unit'> {
  blocks: Blocks<{ line: number; value: Json }>;
}

const kindOf = (value: Json) =>
  isObject(value) ? 'an object' : Array.isArray(value) ? 'a list' : 'a single value';

/** A table of JSON values that are all objects, all lists of cells or all single texts. */
export async function tableOfRecords(source: Source, { format, unit, blocks }: Records): Promise<Table> {
  const { path, notes } = source;
  const columns = new Set<string>();
  let kind: string | undefined;
  let count = 0;
  for await (const block of blocks()) {
    for (const { line, value } of block) {
      kind ??= kindOf(value);
      if (kindOf(value) !== kind) {
        throw new InputError(
          'ragged_row',
          `${path}, ${unit} ${line}: ${excerpt(cellText(value) || JSON.stringify(value))} is ${kindOf(value)} but the first row is ${kind}. Give every row the same form.`,
        );
      }
      if (isObject(value)) for (const key of Object.keys(value)) columns.add(key);
      if (columns.size > FILE_LIMITS.columns) throw tooManyColumns(path);
    }
    count += block.length;
  }

  if (kind !== 'an object') {
    async function* cells() {
      for await (const block of blocks()) {
        yield block.map(({ line, value }) => ({ line, cells: Array.isArray(value) ? value : [value] }));
      }
    }
    return tableOfGrid(source, { format, unit, blocks: cells, usuallyHasHeader: false });
  }
  return {
    path,
    format,
    unit,
    columns: [...columns],
    named: true,
    count,
    notes: [...notes],
    async *rows() {
      for await (const block of blocks()) {
        for (const { line, value } of block) if (isObject(value)) yield { line, values: value };
      }
    },
  };
}
