import { z } from 'zod';
import { TaskSettings, taskOf } from '../../answers/task.ts';
import { handler } from '../../engine/handler.ts';
import { DataFile, requestFor, someText, wholeNumber, withFile } from '../../engine/requests.ts';
import { rowsFailure, rowsFindings, rowsProgress } from '../../engine/rows-result.ts';
import type { RunKind } from '../../engine/run-kind.ts';
import { withTrials } from '../../engine/trials.ts';
import { Taught, taughtOf } from '../../procedures/procedure.ts';
import { classifyRows } from '../classify/batch.ts';
import { openRows } from '../classify/rows.ts';
import { pickRows } from './handlers.ts';
import type { PickJob } from './job.ts';
import { planPick } from './plan.ts';
import { type PickResult, pickResult, pickTable } from './result.ts';

const request = requestFor('pick', {
  data: DataFile,
  ...TaskSettings.shape,
  task: someText.optional(),
  ...Taught.partial().shape,
  count: wholeNumber(1, 5000),
  samples: wholeNumber(2, 20),
  teacherLabels: z.boolean().optional(),
});

/** Picks the rows of an unlabelled file that the student is least sure of. */
export const pick = {
  command: 'pick',
  request,
  mapFiles: async (given, replace) => ({ ...given, data: await withFile(given.data, replace) }),
  async plan(given, { pathOf }) {
    const { data, count, samples, teacherLabels } = given;
    const dataset = await openRows(await pathOf(data.file), given, data);
    return planPick(dataset, { ...taskOf(given), ...taughtOf(given), count, samples, teacherLabels });
  },
  machine: () => 'pick',
  handlers: { 'pick-rows': handler(withTrials(pickRows), { jobs: ['pick'] }) },
  batchModes: { classify: classifyRows },
  result: pickResult,
  failure: ({ sampled }) => rowsFailure(sampled),
  findings: ({ sampled }) => rowsFindings(sampled),
  progress: rowsProgress,
  table: pickTable,
} satisfies RunKind<z.infer<typeof request>, PickJob, PickResult>;
