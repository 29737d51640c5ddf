import type { Json } from '../json.ts';
import type { Context } from './context.ts';
import { isDone } from './failure.ts';
import { trialsAtOnce } from './handler-shares.ts';
import type { RowResult } from './items.ts';
import type { RowsJob } from './jobs.ts';

/** A handler cannot go on until the batch machine has run these jobs. */
class TrialsPending extends Error {
  readonly jobs: string[];

  constructor(jobs: string[]) {
    super(`Waiting for the jobs ${jobs.join(', ')}.`);
    this.jobs = jobs;
  }
}

/** Wraps the handler of an `invokeWithTrials` Task. The machine runs the jobs in `trials`, then calls it again. */
export function withTrials<Args extends [Context, ...unknown[]]>(
  work: (...args: Args) => Promise<Record<string, Json>>,
) {
  return async (...args: Args): Promise<Json> => {
    try {
      return { ...(await work(...args)), trials: [] };
    } catch (error) {
      if (error instanceof TrialsPending) return { trials: error.jobs, atOnce: trialsAtOnce(args[0]) };
      throw error;
    }
  };
}

/** The rows' results of each job, by name. If any job is not done, this throws, and `withTrials` has it run. */
export async function resultsOfTrials({ items, run }: Context, jobs: Map<string, RowsJob>) {
  const results = new Map<string, RowResult[]>();
  const pending: string[] = [];
  for (const [name, job] of jobs) {
    const done: RowResult[] = [];
    for (let chunk = 0; chunk < job.data.chunks; chunk++) {
      done.push(...((await items.results(name, chunk).get()) ?? []).filter((row) => isDone(row, run)));
    }
    results.set(name, done);
    if (done.length === job.data.rows) continue;
    await items.job(name).put(job);
    pending.push(name);
  }
  if (pending.length > 0) throw new TrialsPending(pending);
  return results;
}
