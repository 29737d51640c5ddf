import { shapeOf } from '../../answers/index.ts';
import { type Task, type TaskSettings, taskOf } from '../../answers/task.ts';
import { checkCount, ROWS_A_CHUNK, type RowSource } from '../../engine/rows.ts';
import { InputError } from '../../errors.ts';
import type { ColumnOptions } from '../../files/columns.ts';
import { type Dataset, type DatasetOptions, openDataset } from '../../files/dataset.ts';
import { listOf, type Table } from '../../files/row.ts';
import { labelKey } from '../../text/labels.ts';

/** Opens a file as a task reads it: its labels in the task's shape, and the columns that it was taught on. */
export function openRows(
  source: string | Table,
  settings: TaskSettings,
  options: DatasetOptions,
): Promise<Dataset> {
  const { check, inFile } = shapeOf(settings);
  const { labels: classes, inputColumns } = taskOf(settings);
  // Classes may still come from the file. A scale or a schema decides how it is read.
  if (settings.scale || settings.schema) check('The task');
  return openDataset(source, { classes, ...options, truths: inFile, inputColumns });
}

/** Opens the labelled rows of a file. Beside a training file, a label such as -1 means what it means there. */
export function openLabelled(
  source: string | Table,
  settings: TaskSettings,
  options: ColumnOptions,
  train?: Dataset,
) {
  const classes = [...taskOf(settings).labels, ...(train?.labels.keys() ?? [])];
  return openRows(source, settings, { ...options, classes, labels: 'required' });
}

/** The task with what a file's labels decide, such as the order of dates. */
export function fittedTo<T extends Task>(dataset: Dataset, task: T): T {
  return { ...task, ...shapeOf(task).meet?.(dataset.someLabels, dataset.table.path).settings };
}

function classWarnings({ labels: inFile, table: { path } }: Dataset, labels: string[]): string[] {
  const known = new Set(labels.map(labelKey));
  const strangers = [...inFile.keys()].filter((label) => !known.has(labelKey(label)));
  if (strangers.length === 0) return [];
  const mismatch = `${path} has the labels ${listOf(strangers)}, which are not among the classes (${listOf(labels)}).`;
  if (strangers.length < inFile.size) return [`${mismatch} Those rows count as wrong.`];
  throw new InputError(
    'unknown_labels',
    `${mismatch} No row could be right: rename them, or check --label-column.`,
  );
}

/** What to tell the user about a file's labels. Throws if they cannot be scored. */
export function labelWarnings(dataset: Dataset, task: Task): string[] {
  const { meet } = shapeOf(task);
  return meet
    ? (meet(dataset.someLabels, dataset.table.path).warnings ?? [])
    : classWarnings(dataset, task.labels);
}

/** A file's rows, with its labels spelled as the task spells them. */
export function rowsToClassify(dataset: Dataset, task: Task): RowSource & { warnings: string[] } {
  const { readTruth } = shapeOf(task);
  const source = {
    columns: dataset.table.columns,
    count: dataset.count,
    warnings: [...dataset.notes, ...labelWarnings(dataset, task)],
    async *rows() {
      for await (const { values, text, label } of dataset.examples()) {
        yield { values, inputs: { text }, label: label && (readTruth(label) ?? label) };
      }
    },
  };
  checkCount(source, ROWS_A_CHUNK);
  return source;
}
