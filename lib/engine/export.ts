import type { Json } from '../../statemachines/asl.ts';
import { InputError } from '../errors.ts';
import { pickedRows } from '../features/pick/result.ts';
import { parseScript } from '../lwt/parse.ts';
import { mapPool } from '../pool.ts';
import type { Items, Place, RowResult } from './items.ts';
import { type Job, MAIN_JOB } from './jobs.ts';

type Values = Record<string, Json>;

export interface RowsPage {
  columns: string[];
  rows: Values[];
  /** The cursor of the next page, if there is one. */
  next?: string;
}

/** A page ends early at this size, which is well inside what Lambda can return. */
const PAGE_CHARACTERS = 1_000_000;

/** The columns that our output adds to a file's, the result's first. */
export function addedColumns(job: Pick<Job, 'kind'> & { reasoning?: boolean }): string[] {
  if (job.kind === 'pick') return ['label', 'labelled_by', 'student_guess', 'agreement'];
  if (job.kind === 'classify') return ['prediction', ...(job.reasoning ? ['reasoning'] : []), 'error'];
  return ['output', 'error', 'warning'];
}

/** The name in our output of an input column, which gives way to a column that we add but is not lost. */
export function keptName(column: string, columns: string[], added: readonly string[]): string {
  if (!added.includes(column)) return column;
  let name = `input_${column}`;
  while (columns.includes(name)) name = `input_${name}`;
  return name;
}

function resultValues(column: string, result: RowResult | null | undefined): Values {
  if (!result) return { [column]: null, error: 'The run ended before this row.' };
  const { output, reasoning, failure, warning } = result;
  return {
    [column]: output,
    ...(reasoning && { reasoning }),
    ...(failure && { error: failure.message }),
    ...(warning && { warning }),
  };
}

/** The input's rows in order, each with its result; or the rows that were picked for labelling. */
export async function rowsPage(items: Items, { after = '0-0', limit = 1000 } = {}): Promise<RowsPage> {
  const job = await items.job(MAIN_JOB).need();
  if (job.kind !== 'classify' && job.kind !== 'script-rows' && job.kind !== 'pick') {
    throw new InputError('no_rows', 'This run has no rows. Its result is all that it has.');
  }
  const { data } = job;
  const added = addedColumns(job);
  const names = new Map(data.columns.map((column) => [column, keptName(column, data.columns, added)]));
  const kept = (values: Values) =>
    Object.fromEntries(Object.entries(values).map(([column, value]) => [names.get(column), value]));
  const read = async (chunk: number): Promise<Values[]> => {
    if (job.kind === 'pick') {
      return (await pickedRows(items)).map(({ values, label, guess, agreement }) => ({
        ...kept(values),
        label,
        labelled_by: label === null ? null : 'model-labelled',
        student_guess: guess,
        agreement,
      }));
    }
    const results = await items.results(MAIN_JOB, chunk).get();
    const rows = await items.rows(data.name, chunk).need();
    return rows.map(({ values }, i) => ({ ...kept(values), ...resultValues(added[0] ?? '', results?.[i]) }));
  };

  const page: RowsPage = { columns: [...names.values(), ...added], rows: [] };
  const [first = 0, skipped = 0] = after.split('-').map(Number);
  let characters = 0;
  for (let chunk = first; chunk < (job.kind === 'pick' ? 1 : data.chunks); chunk++) {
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

export interface NodeReport {
  step: number;
  output: string | null;
  error?: string;
  ms: number;
}

/** The steps that have run, for the first row of a chunk. */
export async function nodesOf(items: Items, place: Place, script: string): Promise<NodeReport[]> {
  let steps: { number: number }[];
  try {
    steps = parseScript(script).steps;
  } catch {
    // A script that does not parse has no nodes.
    return [];
  }
  const nodes = await mapPool(steps, 16, async ({ number: step }, position) => {
    const node = await items.node(place, position).get();
    const cell = node?.cells[0];
    if (!node || cell === null || cell === undefined) return [];
    const outcome = typeof cell === 'string' ? { output: cell } : { output: null, error: cell.message };
    return [{ step, ...outcome, ms: node.endedAt - node.startedAt }];
  });
  return nodes.flat();
}
