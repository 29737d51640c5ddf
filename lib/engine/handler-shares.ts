/**
 * How a run divides the handlers that it may use at once: among an experiment's jobs, then among a job's chunks,
 * then within a chunk's graph. On a host with no limit, each part takes what it wants.
 */
import type { Context } from './context.ts';
import type { RowsJob } from './jobs.ts';

const JOBS_AT_ONCE = 4;
const TRIALS_AT_ONCE = 3;
/** One handler keeps about this many calls in flight with ease. */
const CALLS_A_HANDLER = 64;

type Sharing = Pick<Context, 'run' | 'maxRunHandlers'>;

/** More handlers than calls at once could only wait for one another. */
const ofRun = ({ run, maxRunHandlers }: Sharing) =>
  maxRunHandlers === undefined ? Infinity : Math.min(maxRunHandlers, run.concurrency);

export const jobsAtOnce = (context: Sharing): number =>
  context.run.command === 'experiment' ? Math.min(JOBS_AT_ONCE, ofRun(context)) : 1;

export const handlersOfJob = (context: Sharing): number => Math.floor(ofRun(context) / jobsAtOnce(context));

/** With a limit, trials take turns, and each has all of its job's handlers. */
export const trialsAtOnce = ({ maxRunHandlers }: Sharing): number =>
  maxRunHandlers === undefined ? TRIALS_AT_ONCE : 1;

export const handlersForCalls = ({ run }: Sharing): number => Math.ceil(run.concurrency / CALLS_A_HANDLER);

/**
 * For chunks that each have a child execution to themselves. By default it is one more than the calls need, so that
 * the next chunk fills the gaps while this one's last rows finish.
 */
export const chunksAtOnce = (context: Context<RowsJob>, wanted = handlersForCalls(context) + 1): number =>
  Math.min(wanted, handlersOfJob(context));

/** The handlers that one chunk's graph may use at once. `wanted` is as for `chunksAtOnce`. */
export const graphWidth = (context: Context<RowsJob>, wanted?: number): number =>
  Math.floor(handlersOfJob(context) / Math.min(chunksAtOnce(context, wanted), context.job.data.chunks));
