import { shapeOf } from '../../answers/index.ts';
import type { Task } from '../../answers/task.ts';
import { batchInvocations } from '../../engine/estimate.ts';
import { MAIN_JOB } from '../../engine/jobs.ts';
import { ROWS_A_CHUNK, renamedColumns, storeRows } from '../../engine/rows.ts';
import type { Plan } from '../../engine/run-kind.ts';
import type { Dataset } from '../../files/dataset.ts';
import { AUTO } from '../../procedures/procedure.ts';
import { answerCalls, meanTextBytes } from '../classify/estimate.ts';
import { rowsToClassify } from '../classify/plan.ts';
import { PICK_COLUMNS, type PickJob } from './job.ts';

export function planPick(
  dataset: Dataset,
  options: Task & Partial<Pick<PickJob, 'count' | 'samples' | 'teacherLabels'>>,
): Plan {
  const { labels, count = Math.max(30, 5 * labels.length), samples = 5, teacherLabels = false } = options;
  shapeOf(options).check('The list of classes');
  const source = rowsToClassify(dataset, options);
  return {
    command: 'pick',
    models: teacherLabels ? ['teacher', 'student'] : ['student'],
    warnings: [...source.warnings, ...renamedColumns(source, PICK_COLUMNS)],
    async estimate(models) {
      const textBytes = await meanTextBytes(source);
      const [asked, picked] = [source.count * samples, Math.min(count, source.count)];
      const calls = answerCalls(options, models, { likely: asked, most: asked, textBytes });
      if (teacherLabels)
        calls.push(
          ...answerCalls(options, models, {
            likely: picked,
            most: picked,
            textBytes,
            steps: AUTO,
            role: 'teacher',
          }),
        );
      return { calls, invocations: batchInvocations(source.count + 5 * ROWS_A_CHUNK) };
    },
    async save(items) {
      const data = await storeRows(items, MAIN_JOB, source, ROWS_A_CHUNK);
      await items
        .job<PickJob>(MAIN_JOB)
        .put({ kind: 'pick', ...options, count, samples, teacherLabels, data });
    },
  };
}
