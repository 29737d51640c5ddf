import { range } from 'd3-array';
import { ThinkstepsError } from '../errors.ts';
import { Deferred } from '../models/errors.ts';
import { mapPool, type Pool, sharedPool } from '../pool.ts';
import { batchTurn } from './batch-api.ts';
import { tasksFor } from './batch-plan.ts';
import type { Context } from './context.ts';
import { progressStep } from './events.ts';
import { asFailure, isDone } from './failure.ts';
import type { RowResult } from './items.ts';
import type { DataRow, RowsJob } from './jobs.ts';
import { ROWS_A_CHUNK } from './rows.ts';
import { mostRowsFailed, rowsResult } from './rows-result.ts';
import { isLarge, noteTally, saveTallies, tallyOf } from './tallies.ts';

/** Fewer failures than this may be a few bad rows that happen to come first. */
const FAILURES_TO_JUDGE = 20;
/** A pool stops at the first deferred call, so it must have begun them all by then. Each is only a read. */
const DEFERRED_AT_ONCE = 1024;

/** Answers one row. A row that gets no reply is a `CallError`. */
export type Answerer = (row: DataRow) => Promise<RowResult>;

/** How the batch machine answers the chunks of one kind of job. */
export interface BatchMode<J extends RowsJob = RowsJob> {
  /** `calls`: a handler asks the model itself. The others run a child machine for each chunk. */
  mode: 'calls' | 'script' | 'solve';
  /** For `calls`. It is made once for a chunk. */
  answerer?(context: Context<J>, rows: DataRow[]): Promise<Answerer>;
  /** For `script`: the ARN of the child machine. */
  machine?(context: Context<J>): Promise<string>;
  /** For `script` and `solve`: the chunk's results, once the child machine has ended. */
  collect?(context: Context<J>): Promise<RowResult[]>;
  /** Default: as many as the run's concurrency needs. */
  chunksAtOnce?: number;
}

type Batch = Context<RowsJob>;
type Results = (RowResult | null)[];

export async function openBatch(context: Batch, { mode, machine, chunksAtOnce }: BatchMode) {
  const { at, run, job, items, emit } = context;
  const chunks = await mapPool(range(job.data.chunks), 16, async (chunk) => {
    const results = await items.results(at.job, chunk).get();
    return { tally: tallyOf(results), done: results?.every((row) => isDone(row, run)) };
  });
  if (isLarge(job.data))
    await saveTallies(
      items,
      at.job,
      chunks.map(({ tally }) => tally),
    );
  await emit({ type: 'batch', job: at.job, rows: job.data.rows });
  const unfinished = chunks.flatMap(({ done }, chunk) => (done ? [] : [chunk]));
  const tasks = tasksFor(context, unfinished, mode, chunksAtOnce);
  return {
    gap: 0,
    ...tasks,
    alone: mode === 'calls' && !job.batchApi && tasks.chunks.length === 1,
    mode: job.batchApi ? 'batch-api' : mode,
    machine: (await machine?.(context)) ?? '',
  };
}

/** Merges, since a handler that was given up for dead may still write after its successor. */
async function saveResults({ at, job, items, emit }: Batch, results: Results): Promise<void> {
  const saved = await items.results(at.job, at.chunk).update((stored) =>
    results.map((row, i) => {
      const other = stored?.[i] ?? null;
      return other && (!row || (row.failure && !other.failure)) ? other : row;
    }),
  );
  if (isLarge(job.data)) await noteTally(items, at.job, at.chunk);
  const done = saved?.filter(Boolean).length ?? 0;
  await emit({ type: 'rows', job: at.job, chunk: at.chunk, done, of: job.data.rows });
}

/** Ends a run in which most rows fail, or whose provider has gone down, before it spends more to no purpose. */
async function checkHealth(batch: Batch, fresh: RowResult[]): Promise<void> {
  const failed = fresh.filter((row) => row.failure);
  if (failed.length < FAILURES_TO_JUDGE) return;
  if (fresh.slice(-FAILURES_TO_JUDGE).every((row) => row.failure?.transient)) {
    const message = `${FAILURES_TO_JUDGE} rows in a row failed at the provider. The last: ${fresh.at(-1)?.failure?.message}`;
    throw new ThinkstepsError('provider_down', message);
  }
  if (batch.job.measured || failed.length * 2 <= fresh.length) return;
  const whole = await rowsResult(batch.items, batch.at.job, batch.job.data);
  const problem = mostRowsFailed(whole.failed, whole.rows - whole.pending, whole.firstFailure);
  if (problem) throw new ThinkstepsError(problem.code, problem.message);
}

function unlessDeferred(error: unknown): undefined {
  if (!(error instanceof Deferred)) throw error;
}

/** Notes each row's first call before any is made, which saves a write for each. */
function noteFirstCalls(context: Batch, { answerer }: BatchMode, rows: DataRow[], results: Results) {
  return context.noteAhead(async (ask) => {
    const answer = await answerer?.({ ...context, ask }, rows).catch(unlessDeferred);
    if (answer) await Promise.allSettled(rows.filter((_, i) => !isDone(results[i], context.run)).map(answer));
  });
}

/** Whatever ends it, the budget or the deadline too, the rows that are done are stored. */
async function answerRows(context: Batch, mode: BatchMode, pool: Pool): Promise<void> {
  const { at, run, job, items } = context;
  const rows = await items.rows(job.data.name, at.chunk).need();
  const stored = await items.results(at.job, at.chunk).get();
  const results: Results = rows.map((_, i) => stored?.[i] ?? null);
  const concurrency = job.batchApi ? DEFERRED_AT_ONCE : run.concurrency;
  const answer = await mode
    .answerer?.({ ...context, run: { ...run, concurrency } }, rows)
    .catch(unlessDeferred);
  if (!answer) return;
  if (context.worker.frugal && !job.batchApi) await noteFirstCalls(context, mode, rows, results);
  const fresh: RowResult[] = [];
  // A small job is saved as it goes, or it would show no progress until its end. A large one never gets this far in a chunk.
  const saveEvery = job.measured || job.batchApi ? Number.POSITIVE_INFINITY : progressStep(job.data.rows);
  try {
    await pool(rows, async (row, i) => {
      const { label } = row;
      if (isDone(results[i], run)) return;
      const outcome = await answer(row).catch(asFailure(at)).catch(unlessDeferred);
      if (!outcome) return;
      const result = 'code' in outcome ? { output: null, label, failure: outcome } : { ...outcome, label };
      results[i] = result;
      fresh.push(result);
      if (result.failure && fresh.filter((row) => row.failure).length % FAILURES_TO_JUDGE === 0) {
        await saveResults(context, results);
        await checkHealth(context, fresh);
      } else if (fresh.length % saveEvery === 0 && results.includes(null))
        await saveResults(context, results);
    });
  } finally {
    await saveResults(context, results);
  }
}

/** Answers `span` chunks from `at.chunk` on, `width` rows at once. */
export async function answerChunks(context: Batch, mode: BatchMode, task: { span?: number; width?: number }) {
  const { at, run, job } = context;
  const { span = 1, width = run.concurrency } = task;
  const pool = sharedPool(width);
  if (job.batchApi) return { waitSeconds: await batchTurn(context, (turn) => answerRows(turn, mode, pool)) };
  const chunks = range(at.chunk, Math.min(at.chunk + span, job.data.chunks));
  // One more chunk is open than the width needs, so that its rows fill the gaps while the last rows of another finish.
  await mapPool(chunks, Math.ceil(width / ROWS_A_CHUNK) + 1, (chunk) =>
    answerRows({ ...context, at: { ...at, chunk } }, mode, pool),
  );
  return null;
}

export async function collectChunk(context: Batch, { collect }: BatchMode) {
  const { at, run, items } = context;
  const before = await items.results(at.job, at.chunk).get();
  const results = (await collect?.(context)) ?? [];
  await saveResults(context, results);
  await checkHealth(
    context,
    results.filter((_, i) => !isDone(before?.[i], run)),
  );
  return null;
}
