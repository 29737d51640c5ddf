import { shapeOf } from '../../answers/index.ts';
import { taskOf } from '../../answers/task.ts';
import { resultsTable } from '../../engine/export.ts';
import { MAIN_JOB } from '../../engine/jobs.ts';
import { type RowsResult, rowsFailure, rowsFindings, rowsProgress } from '../../engine/rows-result.ts';
import type { RunKind } from '../../engine/run-kind.ts';
import { inlineTable } from '../../files/inline-rows.ts';
import { taughtOf } from '../../procedures/procedure.ts';
import { classified, classifyResult, classifyRows } from './batch.ts';
import { addedColumns, type ClassifyJob } from './job.ts';
import { planClassify } from './plan.ts';
import { replay } from './replay.ts';
import { ClassifyRequest, withProcedure } from './request.ts';
import { openRows } from './rows.ts';

/** Answers each row of a file with a procedure, and scores the answers if the file has labels. */
export const classify = {
  command: 'classify',
  request: ClassifyRequest,
  mapFiles: async ({ data, ...given }, replace) => ({
    ...given,
    data: { ...data, file: data.file && (await replace(data.file)) },
  }),
  complete: withProcedure,
  async plan(given, { pathOf }) {
    const { data, confidence, unsure, reasoning, batchApi } = given;
    const source = data.file ? await pathOf(data.file) : inlineTable(data.rows ?? []);
    const dataset = await openRows(source, given, data);
    const steps = typeof given.steps === 'string' ? given.steps : undefined;
    return planClassify(dataset, {
      ...taskOf(given),
      ...taughtOf({ ...given, steps }),
      confidence,
      unsure,
      reasoning,
      batchApi,
    });
  },
  machine: () => 'batch',
  handlers: {},
  batchModes: { classify: classifyRows },
  result: ({ items, job }, finished) => classifyResult(items, MAIN_JOB, job, finished),
  failure: rowsFailure,
  findings: rowsFindings,
  progress: rowsProgress,
  table: (run) => ({
    ...resultsTable(run, addedColumns(run.job)),
    answers: { columns: ['prediction'], shape: shapeOf(run.job) },
  }),
  answered: async () => classified([MAIN_JOB]),
  replay,
} satisfies RunKind<ClassifyRequest, ClassifyJob, RowsResult>;
