import type { Context } from '../../engine/context.ts';
import type { ExperimentJob } from '../../engine/jobs.ts';

/** Each job has a few handlers going at once, and a new AWS account allows 10. */
const JOBS_AT_ONCE = 4;

export async function openExperiment({ job, emit }: Context<ExperimentJob>) {
  const jobs = job.cells.flatMap(({ repeats }) =>
    repeats.flatMap(({ job, rounds = [] }) => [job, ...rounds]),
  );
  await emit({ type: 'grid', cells: job.cells.length, teachings: job.lessons.length });
  return { lessons: job.lessons, answers: [...new Set(jobs)], atOnce: JOBS_AT_ONCE };
}
