import { WAITING_CHUNKS } from '../../statemachines/batch.ts';
import type { Context } from './context.ts';
import { chunksAtOnce, handlersForCalls, handlersOfJob } from './handler-shares.ts';
import type { RowsJob } from './jobs.ts';

/** About the longest that a chunk's turn at the Batch API takes. Between turns it uses no handler. */
const TURN_SECONDS = 4;
/** Enough that transitions are a small part of the bill, and few enough that handlers end at about the same time. */
const MOST_CHUNKS_A_TASK = 8;

/** The items of the batch machine's Map, and how many run at once. */
interface Tasks {
  /** The first chunk of each task. */
  chunks: number[];
  concurrency: number;
  /** How many chunks a task answers, and how many rows at once. */
  span: number;
  width: number;
  /** For the Batch API: the seconds between one chunk's start and the next's, so that they do not all submit at once. */
  gap?: number;
}

/** Divides a job's unfinished chunks into tasks. `wanted` is the number at once that its mode asks for, if any. */
export function tasksFor(context: Context<RowsJob>, chunks: number[], mode: string, wanted?: number): Tasks {
  const { run, job, maxRunHandlers } = context;
  const oneEach = { chunks, span: 1, width: run.concurrency };
  if (job.batchApi)
    return { ...oneEach, concurrency: WAITING_CHUNKS, gap: TURN_SECONDS / handlersOfJob(context) };
  if (mode !== 'calls' || maxRunHandlers === undefined)
    return { ...oneEach, concurrency: chunksAtOnce(context, wanted) };
  // Handlers are billed while they wait, so use no more than the calls need, and give each several chunks.
  const handlers = Math.max(1, Math.min(handlersForCalls(context), handlersOfJob(context), chunks.length));
  const span = Math.min(MOST_CHUNKS_A_TASK, Math.ceil(chunks.length / handlers));
  const firsts = [...new Set(chunks.map((chunk) => chunk - (chunk % span)))];
  const concurrency = Math.max(1, Math.min(handlers, firsts.length));
  return { chunks: firsts, concurrency, span, width: Math.ceil(run.concurrency / concurrency) };
}
