import type { Shape } from '../answers/shape.ts';
import type { Figures } from '../stats/measures.ts';
import type { EngineEvent } from './events.ts';
import { isLasting } from './failure.ts';
import type { Items, RowResult } from './items.ts';
import type { Data, RowsJob } from './jobs.ts';
import type { Findings } from './outcome.ts';
import type { ErrorInfo } from './run.ts';
import type { OpenRun, Progress } from './run-kind.ts';

export interface RowsResult extends Partial<Figures> {
  kind: 'rows';
  rows: number;
  /** Not reached yet. They are in no score. */
  pending: number;
  /** Rows with an error, and rows whose reply could not be read. Both count as wrong. */
  failed: number;
  unreadable: number;
  /** Of the failed rows, if any: those that were the provider's fault, and those that would fail the same way again. */
  lost?: number;
  lasting?: number;
  /** Rows on which a script read only part of a list. */
  warned: number;
  firstFailure?: ErrorInfo;
  /** If only some of the rows done have a label: how many. The scores are on those. */
  labelled?: number;
  /** With a confidence: how many rows each answered, how many have a label if not all do, and how many were right. */
  answeredBy?: Partial<
    Record<'student' | 'teacher' | 'nobody', { rows: number; labelled?: number; right?: number }>
  >;
}

async function* rowResults(items: Items, job: string, data: Data): AsyncGenerator<RowResult> {
  for (let chunk = 0; chunk < data.chunks; chunk++) {
    yield* (await items.results(job, chunk).get())?.filter((row) => row !== null) ?? [];
  }
}

export async function rowsResult(items: Items, job: string, data: Data, shape?: Shape) {
  const result: RowsResult = {
    kind: 'rows',
    rows: data.rows,
    pending: data.rows,
    failed: 0,
    unreadable: 0,
    warned: 0,
  };
  const labelledBy = { student: 0, teacher: 0, nobody: 0 };
  let labelled = 0;
  let scorer: ReturnType<Shape['scorer']> | undefined;
  for await (const { output, label, failure, warning, answeredBy } of rowResults(items, job, data)) {
    result.pending--;
    if (warning) result.warned++;
    if (failure) {
      result.failed++;
      if (failure.transient) result.lost = (result.lost ?? 0) + 1;
      if (isLasting(failure)) result.lasting = (result.lasting ?? 0) + 1;
      result.firstFailure ??= { code: failure.code, message: failure.message };
    } else if (output === null && answeredBy !== 'nobody') result.unreadable++;
    if (answeredBy) {
      const { rows = 0, right } = result.answeredBy?.[answeredBy] ?? {};
      const scored =
        shape && label !== undefined ? (right ?? 0) + Number(shape.score(output, label) === 1) : right;
      result.answeredBy = { ...result.answeredBy, [answeredBy]: { rows: rows + 1, right: scored } };
    }
    if (label === undefined || !shape) continue;
    labelled++;
    if (answeredBy) labelledBy[answeredBy]++;
    scorer ??= shape.scorer();
    scorer.add(label, output);
  }
  if (labelled > 0 && labelled < result.rows - result.pending) {
    result.labelled = labelled;
    for (const who of ['student', 'teacher', 'nobody'] as const) {
      const share = result.answeredBy?.[who];
      if (share) share.labelled = labelledBy[who];
    }
  }
  return { ...result, ...scorer?.scores() };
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

export const rowsFailure = ({ failed, rows, firstFailure }: RowsResult) =>
  mostRowsFailed(failed, rows, firstFailure);

export function rowsFindings(...results: RowsResult[]): Findings {
  const total = (count: 'rows' | 'failed' | 'lost') =>
    results.reduce((sum, one) => sum + (one[count] ?? 0), 0);
  return { rows: total('rows'), failed: total('failed'), lost: total('lost') };
}

/** The progress of a run's first batch. It is read from the events, which are far smaller than the results. */
export async function rowsProgress({ items, job }: OpenRun<RowsJob>): Promise<Progress> {
  const chunks = new Map<number, number>();
  let first: string | undefined;
  for await (const { value } of items.list<EngineEvent>('event#')) {
    if (value.type !== 'rows') continue;
    first ??= value.job;
    if (value.job === first) chunks.set(value.chunk, Math.max(value.done, chunks.get(value.chunk) ?? 0));
  }
  return { done: [...chunks.values()].reduce((sum, done) => sum + done, 0), of: job.data.rows, unit: 'rows' };
}
