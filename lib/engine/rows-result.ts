import { range } from 'd3-array';
import type { Shape } from '../answers/shape.ts';
import { mapPool } from '../pool.ts';
import type { Figures } from '../stats/measures.ts';
import { counted } from '../text/layout.ts';
import type { EngineEvent } from './events.ts';
import type { Items, RowResult } from './items.ts';
import type { Data, RowsJob } from './jobs.ts';
import type { Findings } from './outcome.ts';
import type { ErrorInfo } from './run.ts';
import type { OpenRun, Progress } from './run-kind.ts';
import { isLarge, type Tally, talliesOf, tallyOf, totalOf } from './tallies.ts';

/** An unfinished job is scored on at most this many chunks, so that reading it takes no longer as it grows. */
const CHUNKS_SCORED = 100;
const READ_AT_ONCE = 16;
const ANSWERERS = ['student', 'teacher', 'nobody'] as const;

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
  /** Set if the job is large and unfinished, and its scores are on a sample of `labelled` rows. It says so in words. */
  abridged?: string;
  /** With a confidence: how many rows each answered, how many have a label if not all do, and how many were right. */
  answeredBy?: Partial<
    Record<'student' | 'teacher' | 'nobody', { rows: number; labelled?: number; right?: number }>
  >;
}

/** Reads these chunks in order, and gives their tally, their first failure and the scores of their labelled rows. */
async function readChunks(items: Items, job: string, chunks: number[], shape?: Shape) {
  const tallies: Tally[] = [];
  const byAnswerer: Record<string, { labelled: number; right: number }> = {};
  let [scorer, firstFailure]: [ReturnType<Shape['scorer']>?, ErrorInfo?] = [];
  for (const first of range(0, chunks.length, READ_AT_ONCE)) {
    const read = async (chunk: number) => (await items.results(job, chunk).get()) ?? [];
    const results = (await mapPool(chunks.slice(first, first + READ_AT_ONCE), READ_AT_ONCE, read)).flat();
    tallies.push(tallyOf(results));
    for (const { output, label, failure, answeredBy } of results.filter((row): row is RowResult => !!row)) {
      firstFailure ??= failure && { code: failure.code, message: failure.message };
      if (label === undefined || !shape) continue;
      scorer ??= shape.scorer();
      scorer.add(label, output);
      if (!answeredBy) continue;
      const { labelled = 0, right = 0 } = byAnswerer[answeredBy] ?? {};
      byAnswerer[answeredBy] = {
        labelled: labelled + 1,
        right: right + Number(shape.score(output, label) === 1),
      };
    }
  }
  return { tally: totalOf(tallies), firstFailure, byAnswerer, scores: scorer?.scores() };
}

/** Like `readChunks` for a whole job, but from its tallies. The scores are on chunks spread evenly over those done. */
async function readBriefly(items: Items, job: string, data: Data, shape?: Shape) {
  const tallies = await talliesOf(items, job, data);
  const having = (kind: keyof Tally) =>
    [...tallies].flatMap(([chunk, tally]) => (tally[kind] ? [chunk] : []));
  const labelled = shape ? having('labelled') : [];
  const step = Math.max(1, labelled.length / CHUNKS_SCORED);
  const spread = labelled.filter((_, i) => Math.floor(i / step) > Math.floor((i - 1) / step));
  const sample = await readChunks(items, job, spread, shape);
  const { firstFailure } = await readChunks(items, job, having('failed').slice(0, 1));
  const tally = { ...totalOf(tallies.values()), labelled: sample.tally.labelled };
  return { ...sample, tally, firstFailure, isSample: step > 1 };
}

/** The counts are always of every row. So are the scores, but for a large job of a run that is not `finished`. */
export async function rowsResult(
  items: Items,
  job: string,
  data: Data,
  { shape, finished = false }: { shape?: Shape; finished?: boolean } = {},
): Promise<RowsResult> {
  const { tally, firstFailure, byAnswerer, scores, isSample } =
    finished || !isLarge(data)
      ? { ...(await readChunks(items, job, range(data.chunks), shape)), isSample: false }
      : await readBriefly(items, job, data, shape);
  const { done = 0, failed = 0, unreadable = 0, warned = 0, lost, lasting, labelled = 0 } = tally;
  const isPartly = scores !== undefined && labelled < done;
  const shares = ANSWERERS.filter((who) => tally[who]).map((who) => {
    const { labelled = 0, right } = byAnswerer[who] ?? {};
    return [who, { rows: tally[who], right, ...(isPartly && { labelled }) }];
  });
  const abridged = `Until the run is finished, its scores are on a sample: ${counted(labelled, 'row')} from all over those done.`;
  return {
    kind: 'rows',
    rows: data.rows,
    pending: data.rows - done,
    failed,
    unreadable,
    warned,
    ...(lost && { lost }),
    ...(lasting && { lasting }),
    ...(firstFailure && { firstFailure }),
    ...(shares.length > 0 && { answeredBy: Object.fromEntries(shares) }),
    ...(isPartly && { labelled }),
    ...(isSample && { abridged }),
    ...scores,
  };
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

/** The progress of a run's first batch. It is read from the events or tallies, which are far smaller than the results. */
export async function rowsProgress({ items, job }: OpenRun<RowsJob>): Promise<Progress> {
  const progress = (done: number) => ({ done, of: job.data.rows, unit: 'rows' });
  const chunks = new Map<number, number>();
  let first: string | undefined;
  for await (const { value } of items.list<EngineEvent>('event#')) {
    if (value.type !== 'rows') continue;
    if (isLarge(job.data))
      return progress(totalOf((await talliesOf(items, value.job, job.data)).values()).done ?? 0);
    first ??= value.job;
    if (value.job === first) chunks.set(value.chunk, Math.max(value.done, chunks.get(value.chunk) ?? 0));
  }
  return progress([...chunks.values()].reduce((sum, done) => sum + done, 0));
}
