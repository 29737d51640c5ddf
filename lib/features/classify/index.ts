import { z } from 'zod';
import { shapeOf } from '../../answers/index.ts';
import { TaskSettings, taskOf } from '../../answers/task.ts';
import { resultsTable } from '../../engine/export.ts';
import { MAIN_JOB } from '../../engine/jobs.ts';
import { DataFile, requestFor, someText, withFile } from '../../engine/requests.ts';
import { type RowsResult, rowsFailure, rowsProgress } from '../../engine/rows-result.ts';
import type { RunKind } from '../../engine/run-kind.ts';
import { Taught, taughtOf } from '../../procedures/procedure.ts';
import { classified, classifyResult, classifyRows } from './batch.ts';
import { addedColumns, type ClassifyJob } from './job.ts';
import { planClassify } from './plan.ts';
import { replay } from './replay.ts';
import { openRows } from './rows.ts';

const request = requestFor('classify', {
  data: DataFile,
  ...TaskSettings.shape,
  task: someText.optional(),
  ...Taught.partial().shape,
  confidence: z.boolean().optional(),
  unsure: z.enum(['teacher', 'blank']).optional(),
  reasoning: z.boolean().optional(),
  batchApi: z.boolean().optional(),
});

/** Answers each row of a file with a procedure, and scores the answers if the file has labels. */
export const classify = {
  command: 'classify',
  request,
  mapFiles: async (given, replace) => ({ ...given, data: await withFile(given.data, replace) }),
  async plan(given, { pathOf }) {
    const { data, confidence, unsure, reasoning, batchApi } = given;
    const dataset = await openRows(await pathOf(data.file), given, data);
    return planClassify(dataset, {
      ...taskOf(given),
      ...taughtOf(given),
      confidence,
      unsure,
      reasoning,
      batchApi,
    });
  },
  machine: () => 'batch',
  handlers: {},
  batchModes: { classify: classifyRows },
  result: ({ items, job }) => classifyResult(items, MAIN_JOB, job),
  failure: rowsFailure,
  progress: rowsProgress,
  table: (run) => ({
    ...resultsTable(run, addedColumns(run.job)),
    answers: { columns: ['prediction'], shape: shapeOf(run.job) },
  }),
  answered: async () => classified([MAIN_JOB]),
  replay,
} satisfies RunKind<z.infer<typeof request>, ClassifyJob, RowsResult>;
