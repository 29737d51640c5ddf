import { shapeOf } from '../../answers/index.ts';
import type { ShapeSettings, Task } from '../../answers/task.ts';
import { batchInvocations } from '../../engine/estimate.ts';
import { MAIN_JOB } from '../../engine/jobs.ts';
import { checkCount, ROWS_A_CHUNK, type RowSource, renamedColumns, storeRows } from '../../engine/rows.ts';
import type { Plan } from '../../engine/run-kind.ts';
import { InputError } from '../../errors.ts';
import type { Dataset } from '../../files/dataset.ts';
import { listOf } from '../../files/row.ts';
import { AUTO } from '../../procedures/procedure.ts';
import { answerCalls, meanTextBytes } from './estimate.ts';
import { addedColumns, type ClassifyJob } from './job.ts';

/** A file's rows, with its labels spelled as the task spells them. */
export function rowsToClassify(
  dataset: Dataset,
  settings: ShapeSettings,
): RowSource & { warnings: string[] } {
  const { labels } = settings;
  const { readTruth } = shapeOf(settings);
  const spelled = new Map([...dataset.labels.keys()].map((label) => [label, readTruth(label)]));
  const strangers = [...spelled.keys()].filter((label) => spelled.get(label) === undefined);
  const { path, columns } = dataset.table;
  const mismatch = `${path} has the labels ${listOf(strangers)}, which are not among the classes (${listOf(labels)}).`;
  if (strangers.length > 0 && strangers.length === spelled.size) {
    throw new InputError(
      'unknown_labels',
      `${mismatch} No row could be right: rename them, or check --label-column.`,
    );
  }
  const source = {
    columns,
    count: dataset.count,
    warnings: [...dataset.notes, ...(strangers.length > 0 ? [`${mismatch} Those rows count as wrong.`] : [])],
    async *rows() {
      for await (const { values, text, label } of dataset.examples()) {
        yield { values, inputs: { text }, label: label && (spelled.get(label) ?? label) };
      }
    },
  };
  checkCount(source, ROWS_A_CHUNK);
  return source;
}

export function planClassify(
  dataset: Dataset,
  prompt: Task & Pick<ClassifyJob, 'steps' | 'reasoning' | 'batchApi'>,
): Plan {
  shapeOf(prompt).check('The list of classes');
  const source = rowsToClassify(dataset, prompt);
  // The plain prompt asks for no reasoning, so there would be none to keep.
  const steps = prompt.steps || (prompt.reasoning ? AUTO : undefined);
  const changed =
    steps === AUTO ? ['To have reasoning to keep, the student is asked to think step by step.'] : [];
  return {
    command: 'classify',
    models: ['student'],
    warnings: [...source.warnings, ...renamedColumns(source, addedColumns(prompt)), ...changed],
    async estimate(models) {
      const { count } = source;
      const textBytes = await meanTextBytes(source);
      const calls = answerCalls(prompt, models, { likely: count, most: count, textBytes, steps });
      return {
        calls: calls.map((kind) => ({ ...kind, batched: prompt.batchApi })),
        invocations: batchInvocations(count + ROWS_A_CHUNK),
      };
    },
    async save(items) {
      const data = await storeRows(items, MAIN_JOB, source, ROWS_A_CHUNK);
      await items.job<ClassifyJob>(MAIN_JOB).put({ kind: 'classify', ...prompt, steps, data });
    },
  };
}
