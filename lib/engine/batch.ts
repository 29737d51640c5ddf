import { ThinkstepsError } from '../errors.ts';
import { answererFor } from '../features/classify/rows.ts';
import { openScript, type ScriptContext } from '../features/script/nodes.ts';
import { outcomesOf } from '../features/script/outcomes.ts';
import { answerResult } from '../features/script/result.ts';
import { parseScript } from '../lwt/parse.ts';
import { Deferred } from '../models/errors.ts';
import { mapPool } from '../pool.ts';
import { batchTurn, isBatched } from './batch-api.ts';
import type { Context } from './context.ts';
import { asFailure, isDone } from './failure.ts';
import type { RowResult } from './items.ts';
import type { BaselineJob, BatchJob, ClassifyJob } from './jobs.ts';
import { mostRowsFailed, rowsResult } from './rows-result.ts';

/** Fewer failures than this may be a few bad rows that happen to come first. */
const FAILURES_TO_JUDGE = 20;
/** One handler keeps about this many calls in flight with ease. */
const CALLS_A_LANE = 64;

/** A query that is planned afresh is a chunk of its own, and has few calls in flight. */
const QUERIES_AT_ONCE = 4;

/** A chunk that waits for a provider's batch uses a handler only for a moment now and then. */
const WAITING_CHUNKS = 40;
/** A deferred call is only a read. A pool stops at the first, so it must be wide enough to have begun them all. */
const DEFERRED_AT_ONCE = 1024;

type Batch = Context<BatchJob>;
type Results = (RowResult | null)[];

export async function openBatch({ at, run, job, items, emit, machineFor }: Batch) {
  const finished = await mapPool([...Array(job.data.chunks).keys()], 16, async (chunk) =>
    (await items.results(at.job, chunk).get())?.every((row) => isDone(row, run)),
  );
  await emit({ type: 'batch', job: at.job, rows: job.data.rows });
  // One more than is needed, so that the next chunk fills the gaps while this one's last rows finish.
  const lanes = job.kind === 'solve-rows' ? QUERIES_AT_ONCE : Math.ceil(run.concurrency / CALLS_A_LANE) + 1;
  return {
    chunks: finished.flatMap((done, chunk) => (done ? [] : [chunk])),
    lanes: isBatched(job) ? WAITING_CHUNKS : lanes,
    way:
      'script' in job
        ? 'script'
        : job.kind === 'solve-rows'
          ? 'solve'
          : isBatched(job)
            ? 'batch-api'
            : 'calls',
    machine: 'script' in job ? await machineFor(parseScript(job.script)) : '',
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
  const whole = await rowsResult(batch.items, batch.at.job, batch.job);
  const problem = mostRowsFailed(whole.failed, whole.rows - whole.pending, whole.firstFailure);
  if (problem) throw new ThinkstepsError(problem.code, problem.message);
}

function unlessDeferred(error: unknown): undefined {
  if (!(error instanceof Deferred)) throw error;
}

/** Whatever ends it, the budget or the deadline too, the rows that are done are stored. */
async function answerRows(context: Context<ClassifyJob | BaselineJob>): Promise<void> {
  const { at, run, job, items } = context;
  const rows = await items.rows(job.data.name, at.chunk).need();
  const stored = await items.results(at.job, at.chunk).get();
  const results: Results = rows.map((_, i) => stored?.[i] ?? null);
  const concurrency = isBatched(job) ? DEFERRED_AT_ONCE : run.concurrency;
  const answer = await answererFor({ ...context, run: { ...run, concurrency } }, rows).catch(unlessDeferred);
  if (!answer) return;
  const fresh: RowResult[] = [];
  try {
    await mapPool(rows, run.concurrency, async ({ label }, i) => {
      if (isDone(results[i], run)) return;
      const outcome = await answer(i).catch(asFailure(at)).catch(unlessDeferred);
      if (!outcome) return;
      const result = 'code' in outcome ? { output: null, label, failure: outcome } : { ...outcome, label };
      results[i] = result;
      fresh.push(result);
      if (result.failure && fresh.filter((row) => row.failure).length % FAILURES_TO_JUDGE === 0) {
        await saveResults(context, results);
        await checkHealth(context, fresh);
      }
    });
  } finally {
    await saveResults(context, results);
  }
}

export async function answerChunk(context: Context<ClassifyJob | BaselineJob>) {
  if (isBatched(context.job)) return { waitSeconds: await batchTurn(context, answerRows) };
  await answerRows(context);
  return null;
}

async function solved({ at, items }: ScriptContext): Promise<RowResult> {
  const { answer, fault } = await answerResult(items, at);
  return answer === null ? { output: null, failure: fault } : { output: answer, warning: fault?.message };
}

export async function collectChunk(context: ScriptContext) {
  const { at, run, job, items } = context;
  const before = await items.results(at.job, at.chunk).get();
  const results =
    'script' in job ? await outcomesOf(context, await openScript(context)) : [await solved(context)];
  await saveResults(context, results);
  await checkHealth(
    context,
    results.filter((_, i) => !isDone(before?.[i], run)),
  );
  return null;
}
