import type { Shape } from '../answers/shape.ts';
import { InputError } from '../errors.ts';
import type { Json } from '../json.ts';
import type { RowResult } from './items.ts';
import { MAIN_JOB, type RowsJob } from './jobs.ts';
import type { OpenRun } from './run-kind.ts';

type Values = Record<string, Json>;

export interface RowsPage {
  columns: string[];
  rows: Values[];
  /** The columns whose answers are objects, each with its fields, or lists, with none. */
  fields?: Record<string, string[]>;
  /** The cursor of the next page, if there is one. */
  next?: string;
}

/** A page ends early at this size, which is well inside what Lambda can return. */
const PAGE_CHARACTERS = 1_000_000;

/** A run's output: rows of the user's file, each with the values that we add. */
export interface Table {
  columns: string[];
  added: string[];
  /** Those of `added` that hold answers, as text in the shape's spelling. */
  answers?: { columns: string[]; shape: Shape };
  chunks: number;
  read(chunk: number): Promise<{ values: Values; added: Values }[]>;
}

/** An input column that has the name of one that we add is renamed, so that it is not lost. */
export function keptName(column: string, columns: string[], added: readonly string[]): string {
  if (!added.includes(column)) return column;
  let name = `input_${column}`;
  while (columns.includes(name)) name = `input_${name}`;
  return name;
}

function resultValues(column: string, result: RowResult | null | undefined): Values {
  if (!result) return { [column]: null, error: 'The run ended before this row.' };
  const { output, reasoning, confidence, answeredBy, failure, warning } = result;
  return {
    [column]: output,
    ...(answeredBy && {
      confidence: confidence ?? 0,
      answered_by: answeredBy === 'nobody' ? null : answeredBy,
    }),
    ...(reasoning && { reasoning }),
    ...(failure && { error: failure.message }),
    ...(warning && { warning }),
  };
}

/** The input's rows in order, each with its result. The first of `added` is the answer's column. */
export function resultsTable({ items, job: { data } }: OpenRun<RowsJob>, added: string[]): Table {
  return {
    ...data,
    added,
    async read(chunk) {
      const results = await items.results(MAIN_JOB, chunk).get();
      const rows = await items.rows(data.name, chunk).need();
      return rows.map(({ values }, i) => ({ values, added: resultValues(added[0] ?? '', results?.[i]) }));
    },
  };
}

export async function rowsPage(
  table: Table | undefined,
  { after = '0-0', limit = 1000 } = {},
): Promise<RowsPage> {
  if (!table) throw new InputError('no_rows', 'This run has no rows. Its result is all that it has.');
  const { columns, added, answers, chunks } = table;
  const { nested, fields: inner = [] } = answers?.shape.inFile ?? {};
  const fields = nested && Object.fromEntries(answers?.columns.map((column) => [column, inner]) ?? []);
  const taken = [
    ...added,
    ...Object.keys(fields ?? {}).flatMap((column) => inner.map((field) => `${column}.${field}`)),
  ];
  const names = new Map(columns.map((column) => [column, keptName(column, columns, taken)]));
  const asJson = (values: Values) =>
    answers?.columns.map((column) => {
      const answer = values[column];
      return [column, typeof answer === 'string' ? answers.shape.toJson(answer) : null];
    }) ?? [];
  const read = async (chunk: number): Promise<Values[]> =>
    (await table.read(chunk)).map((row) => ({
      ...Object.fromEntries(Object.entries(row.values).map(([column, value]) => [names.get(column), value])),
      ...row.added,
      ...Object.fromEntries(asJson(row.added)),
    }));

  const page: RowsPage = { columns: [...names.values(), ...added], ...(fields && { fields }), rows: [] };
  const [first = 0, skipped = 0] = after.split('-').map(Number);
  let characters = 0;
  for (let chunk = first; chunk < chunks; chunk++) {
    for (const [i, row] of (await read(chunk)).entries()) {
      if (chunk === first && i < skipped) continue;
      if (page.rows.length === limit || characters > PAGE_CHARACTERS)
        return { ...page, next: `${chunk}-${i}` };
      page.rows.push(row);
      characters += JSON.stringify(row).length;
    }
  }
  return page;
}
