import { Confusion, type Scores } from '../stats/confusion.ts';
import type { Items, RowResult } from './items.ts';
import type { Data } from './jobs.ts';
import type { ErrorInfo } from './run.ts';

export interface RowsResult extends Partial<Scores> {
  kind: 'rows';
  rows: number;
  /** Not reached yet. They are in no score. */
  pending: number;
  /** Rows with an error, and rows whose reply named no class. Both count as wrong. */
  failed: number;
  unreadable: number;
  /** Rows on which a script read only part of a list. */
  warned: number;
  firstFailure?: ErrorInfo;
}

async function* rowResults(items: Items, job: string, data: Data): AsyncGenerator<RowResult> {
  for (let chunk = 0; chunk < data.chunks; chunk++) {
    yield* (await items.results(job, chunk).get())?.filter((row) => row !== null) ?? [];
  }
}

export async function rowsResult(
  items: Items,
  job: string,
  { data, labels }: { data: Data; labels?: string[] },
) {
  const result: RowsResult = {
    kind: 'rows',
    rows: data.rows,
    pending: data.rows,
    failed: 0,
    unreadable: 0,
    warned: 0,
  };
  let confusion: Confusion | undefined;
  for await (const { output, label, failure, warning } of rowResults(items, job, data)) {
    result.pending--;
    if (warning) result.warned++;
    if (failure) {
      result.failed++;
      result.firstFailure ??= { code: failure.code, message: failure.message };
    } else if (output === null) result.unreadable++;
    if (label === undefined || labels === undefined) continue;
    confusion ??= new Confusion(labels);
    confusion.add(label, output);
  }
  return { ...result, ...confusion?.scores() };
}

export function mostRowsFailed(
  failed: number,
  done: number,
  first: ErrorInfo | undefined,
): ErrorInfo | undefined {
  if (failed * 2 <= done) return undefined;
  return {
    code: 'most_rows_failed',
    message: `${failed} of ${done} rows failed. The first: ${first?.message}`,
  };
}
