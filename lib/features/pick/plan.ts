import { shapeOf } from '../../answers/index.ts';
import type { Task } from '../../answers/task.ts';
import { batchInvocations } from '../../engine/estimate.ts';
import { MAIN_JOB } from '../../engine/jobs.ts';
import { ROWS_A_CHUNK, renamedColumns, storeRows } from '../../engine/rows.ts';
import type { Plan } from '../../engine/run-kind.ts';
import type { Dataset } from '../../files/dataset.ts';
import { checkProcedure, embedderOf, modelsOf } from '../../procedures/check.ts';
import { AUTO, type Taught } from '../../procedures/procedure.ts';
import { counted } from '../../text/layout.ts';
import { meanTextBytes, procedureCalls } from '../classify/estimate.ts';
import { rowsToClassify } from '../classify/rows.ts';
import { PICK_COLUMNS, type PickJob } from './job.ts';

/** The rows without a label. If all have one, the user is after labels to check again, and any row may be picked. */
function rowsToPickFrom(dataset: Dataset, task: Task): ReturnType<typeof rowsToClassify> {
  const all = rowsToClassify(dataset, task);
  const count = dataset.count - dataset.labelled;
  if (dataset.labelled === 0) return all;
  if (count === 0)
    return { ...all, warnings: [...all.warnings, 'Every row has a label already, so any may be picked.'] };
  return {
    columns: all.columns,
    count,
    warnings: [...dataset.notes, `Picking among the ${counted(count, 'row')} without a label.`],
    async *rows() {
      for await (const row of all.rows()) if (row.label === undefined) yield row;
    },
  };
}

export function planPick(
  dataset: Dataset,
  given: Task & Partial<Taught & Pick<PickJob, 'count' | 'samples' | 'teacherLabels'>>,
): Plan {
  shapeOf(given).check('The list of classes');
  const options = checkProcedure(given, 'the steps');
  const { labels, count = Math.max(30, 5 * labels.length), samples = 5, teacherLabels = false } = options;
  const source = rowsToPickFrom(dataset, options);
  return {
    command: 'pick',
    models: [...(teacherLabels ? ['teacher'] : []), ...modelsOf(options)],
    warnings: [...source.warnings, ...renamedColumns(source, PICK_COLUMNS)],
    async estimate(models) {
      const textBytes = await meanTextBytes(source);
      const [asked, picked] = [source.count * samples, Math.min(count, source.count)];
      const calls = procedureCalls(options, models, { likely: asked, most: asked, textBytes });
      if (teacherLabels) {
        const reasoned = { ...options, steps: options.steps || AUTO, atOnce: false };
        calls.push(
          ...procedureCalls(reasoned, models, { likely: picked, most: picked, textBytes, role: 'teacher' }),
        );
      }
      return { calls, invocations: batchInvocations(source.count + 5 * ROWS_A_CHUNK) };
    },
    async save(items) {
      const data = await storeRows(items, MAIN_JOB, source, ROWS_A_CHUNK);
      await items.job<PickJob>(MAIN_JOB).put({
        kind: 'pick',
        ...options,
        ...embedderOf(options.examples?.embedder),
        count,
        samples,
        teacherLabels,
        data,
      });
    },
  };
}
