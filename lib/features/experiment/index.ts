import { z } from 'zod';
import { handler } from '../../engine/handler.ts';
import { fileName, requestFor } from '../../engine/requests.ts';
import { mostRowsFailed } from '../../engine/rows-result.ts';
import { getRun } from '../../engine/run.ts';
import type { OpenRun, Progress, RunKind } from '../../engine/run-kind.ts';
import { InputError } from '../../errors.ts';
import { taskSchema } from '../../lwt/task.ts';
import { mapPool } from '../../pool.ts';
import { StepsFile } from '../../procedures/procedure.ts';
import type { Store } from '../../store/store.ts';
import { classified } from '../classify/batch.ts';
import { scriptRows } from '../script/handlers.ts';
import { solved } from '../script/result.ts';
import { solveRows } from '../solve/handlers.ts';
import { datasetNames } from './grid.ts';
import { baselineRows, classCellRows, openExperiment } from './handlers.ts';
import type { CellJob, ExperimentJob } from './job.ts';
import { type ExperimentResult, experimentFindings, experimentResult } from './result.ts';
import { experimentSchema } from './spec.ts';

const request = requestFor('experiment', {
  experiment: experimentSchema({
    file: fileName,
    steps: StepsFile,
    script: z.string(),
    classes: z.record(z.string(), z.string()),
    schema: z.record(z.string(), z.unknown()),
    planner: taskSchema,
  }),
});

export async function checkBaseline(store: Store, runId: string): Promise<void> {
  const { command, status } = await getRun(store, runId);
  if (command === 'experiment' && status === 'succeeded') return;
  throw new InputError(
    'invalid_baseline',
    `A baseline must be an experiment that succeeded; run ${runId} (${command}) is ${status}.`,
  );
}

/** Only a repeat's last chunk is read to see if it is done, so that this is quick however many rows there are. */
async function cellsProgress({ items, job: { cells } }: OpenRun<ExperimentJob>): Promise<Progress> {
  const finished = await mapPool(cells, 16, async ({ repeats }) => {
    for (const { job } of repeats) {
      const { data } = await items.job<CellJob>(job).need();
      if (!(await items.results(job, data.chunks - 1).get())?.every(Boolean)) return false;
    }
    return true;
  });
  return { done: finished.filter(Boolean).length, of: cells.length, unit: 'cells' };
}

/** Runs data sets × methods × models × repeats under one budget. */
export const experiment = {
  command: 'experiment',
  request,
  async mapFiles(given, replace) {
    // Fix the names first: a data set's default name may come from its folder, which an upload does not have.
    const names = datasetNames(given.experiment);
    const datasets = given.experiment.datasets.map(async ({ train, test, ...rest }, i) => ({
      ...rest,
      name: names[i],
      train: train && (await replace(train)),
      test: test && (await replace(test)),
    }));
    return { ...given, experiment: { ...given.experiment, datasets: await Promise.all(datasets) } };
  },
  async plan({ teacher, student, experiment: spec }, { pathOf, store }) {
    if (spec.gate?.baseline !== undefined) await checkBaseline(store, spec.gate.baseline);
    // A model given with the request takes the place of the file's.
    const models = { ...(teacher && { teachers: undefined }), ...(student && { students: undefined }) };
    const { methods, held } = await (await import('./from-teachings.ts')).fromTeachings(spec, store);
    return (await import('./plan.ts')).planExperiment({ ...spec, ...models, methods }, pathOf, held);
  },
  machine: () => 'experiment',
  handlers: { 'open-experiment': handler(openExperiment, { jobs: ['experiment'] }) },
  batchModes: {
    classify: classCellRows,
    baseline: baselineRows,
    'script-rows': scriptRows,
    'solve-rows': solveRows,
  },
  result: experimentResult,
  failure: ({ lost }) => mostRowsFailed(lost.answers, lost.of, lost.first),
  findings: experimentFindings,
  progress: cellsProgress,
  async answered({ items, job }, id) {
    const cell = job.cells.find((cell) => cell.id === id);
    if (!cell) throw new InputError('cell_not_found', 'Give "cell" the id of a cell in the result.');
    const jobs = cell.repeats.map((repeat) => repeat.job);
    const { kind } = await items.job(jobs[0] ?? '').need();
    return kind === 'classify' ? classified(jobs) : solved(jobs, cell.problem);
  },
} satisfies RunKind<z.infer<typeof request>, ExperimentJob, ExperimentResult>;
