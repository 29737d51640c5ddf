import { addedColumns } from '../../engine/export.ts';
import { MAIN_JOB, type PickJob } from '../../engine/jobs.ts';
import { meanBytes, renamedColumns, storeRows } from '../../engine/rows.ts';
import type { Plan } from '../../engine/start.ts';
import type { Dataset } from '../../files/dataset.ts';
import { AUTO, type Task } from '../../procedures/prompt.ts';
import {
  answerCalls,
  batchInvocations,
  checkLabels,
  ROWS_A_CHUNK,
  rowsToClassify,
} from '../classify/plan.ts';

export function planPick(
  dataset: Dataset,
  options: Task & Partial<Pick<PickJob, 'count' | 'samples' | 'teacherLabels'>>,
): Plan {
  const { labels, count = Math.max(30, 5 * labels.length), samples = 5, teacherLabels = false } = options;
  checkLabels(labels, 'The list of classes');
  const source = rowsToClassify(dataset, labels);
  return {
    command: 'pick',
    cast: teacherLabels ? ['teacher', 'student'] : ['student'],
    warnings: [...source.warnings, ...renamedColumns(source, addedColumns({ kind: 'pick' }))],
    async workload(models) {
      const textBytes = (await meanBytes(source)).get('text') ?? 0;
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
    async place(items) {
      const data = await storeRows(items, MAIN_JOB, source, ROWS_A_CHUNK);
      await items.job(MAIN_JOB).put({ kind: 'pick', ...options, count, samples, teacherLabels, data });
    },
  };
}
