/** Corrections as rows: alone, and in their run's output. */
import { group, sort } from 'd3-array';
import { shapeOf } from '../../answers/index.ts';
import type { Table } from '../../engine/export.ts';
import type { OpenRun } from '../../engine/run-kind.ts';
import type { Json } from '../../json.ts';
import { type Correction, correctionsOf, placeOf, rowId } from './corrections.ts';
import type { Source } from './sources.ts';

const PERSON = 'person';

/** Gives a reader of one chunk's corrections, each with its row and result. A chunk with none is not read. */
export function correctedRows(source: Source, corrections: Correction[]) {
  const placed = corrections.map((correction) => ({ ...correction, ...placeOf(correction.row) }));
  const byChunk = group(placed, ({ chunk }) => chunk);
  return async (chunk: number) => {
    const own = byChunk.get(chunk);
    if (!own) return [];
    const [rows, results] = [await source.rows(chunk), await source.results(chunk)];
    return sort(own, ({ index }) => index).map(({ index, label, at }) => ({
      data: rows[index],
      result: results[index],
      label,
      at,
    }));
  };
}

/** The reviewed rows with every column of the input, as a file that `teach` reads. */
export function correctionsTable(source: Source, corrections: Correction[]): Table {
  const read = correctedRows(source, corrections);
  return {
    columns: source.columns,
    added: ['label', 'labelled_by', 'prediction', 'reviewed_at'],
    answers: { columns: ['label', 'prediction'], shape: shapeOf(source.task) },
    chunks: source.chunks,
    read: async (chunk) =>
      (await read(chunk)).map(({ data, result, label, at }) => ({
        values: data?.values ?? {},
        added: {
          label,
          labelled_by: PERSON,
          prediction: result?.output ?? result?.guess ?? null,
          reviewed_at: at,
        },
      })),
  };
}

/** A run's output, with a person's answers in place of the model's. A column says who gave each. */
export async function withCorrections(run: OpenRun, table: Table | undefined): Promise<Table | undefined> {
  const corrections = correctionsOf(run);
  const [answer = ''] = table?.answers?.columns ?? [];
  if (!table || !answer || (await corrections.list({ limit: 1 })).length === 0) return table;

  const by = table.added.includes('labelled_by') ? 'labelled_by' : 'answered_by';
  const hasColumn = table.added.includes(by);
  function revised(added: Record<string, Json>, label: string | undefined): Record<string, Json> {
    if (label === undefined)
      return hasColumn ? added : { ...added, [by]: added[answer] === null ? null : 'student' };
    const { error: _, ...rest } = added;
    return { ...rest, [answer]: label, [by]: PERSON };
  }
  return {
    ...table,
    added: hasColumn ? table.added : table.added.toSpliced(1, 0, by),
    async read(chunk) {
      const labels = new Map((await corrections.list({ chunk })).map(({ row, label }) => [row, label]));
      return (await table.read(chunk)).map(({ values, added }, i) => ({
        values,
        added: revised(added, labels.get(rowId(chunk, i))),
      }));
    },
  };
}
