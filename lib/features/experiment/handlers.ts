import type { BatchMode } from '../../engine/batch.ts';
import type { Context } from '../../engine/context.ts';
import { modelFor, modelsFor } from '../../engine/estimate.ts';
import { jobsAtOnce } from '../../engine/handler-shares.ts';
import { batchesOf } from '../../models/batches.ts';
import type { Question } from '../../models/chat.ts';
import { mapPool } from '../../pool.ts';
import { classifyWith } from '../classify/batch.ts';
import { procedureFor } from '../teach/result.ts';
import { runBaseline } from './baselines/run.ts';
import { demonstrationsFor } from './demonstrations.ts';
import type { BaselineJob, CellJob, ClassCellJob, ExperimentEvent, ExperimentJob } from './job.ts';

/** Finds out that a student has no Batch API before the teachings are paid for. */
async function checkBatchApi({ job, run, items, worker }: Context<ExperimentJob>): Promise<void> {
  const names = job.cells.flatMap(({ repeats }) => repeats[0]?.job ?? []);
  const cells = await mapPool(names, 16, (name) => items.job<CellJob>(name).need());
  const batched = cells.filter((cell) => cell.batchApi);
  for (const model of new Set(batched.map((cell) => modelFor(modelsFor(run.models, cell), 'student'))))
    await (await batchesOf(worker.connection.batches, model)).probe();
}

export async function openExperiment(context: Context<ExperimentJob, ExperimentEvent>) {
  const { job, emit } = context;
  await checkBatchApi(context);
  const jobs = job.cells.flatMap(({ repeats }) =>
    repeats.flatMap(({ job, rounds = [] }) => [job, ...rounds]),
  );
  const answers = [...new Set(jobs)];
  await emit({
    type: 'grid',
    cells: job.cells.length,
    teachings: job.lessons.length,
  });
  return { teachings: job.lessons, answers, atOnce: jobsAtOnce(context) };
}

export const classCellRows = classifyWith<ClassCellJob>(async (context, texts) => {
  const procedure = await procedureFor(context);
  if (!context.job.shots) return procedure;
  return { ...procedure, examplesFor: await demonstrationsFor(context, procedure, texts) };
});

export const baselineRows: BatchMode<BaselineJob> = {
  mode: 'calls',
  async answerer({ job, ask }) {
    const askStudent = (question: Question) => ask('student', question);
    return async ({ inputs }) => ({
      output: await runBaseline(job.method, job.problem, inputs.input ?? '', askStudent),
    });
  },
};
