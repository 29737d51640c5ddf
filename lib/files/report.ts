import { InputError } from '../errors.ts';
import { isObject } from '../json.ts';
import { type DatasetOptions, openDataset } from './dataset.ts';
import { unpacked } from './nested.ts';
import { cellText, type Table } from './row.ts';
import type { TruthFormat } from './truths.ts';

type Shown = { text: string; label?: string };

/** How a file was read. */
export interface DataReport {
  rows: number;
  /** Each class's count, the commonest first. */
  labels: Record<string, number>;
  format: string;
  columns: string[];
  textColumns: string[];
  labelColumn: string | null;
  first: Shown[];
  notes: string[];
}

const ANY_TRUTH: TruthFormat = {
  nested: {
    form: 'a class, a list of tags or an object of fields',
    classesIn(cell) {
      const truth = unpacked(cell);
      const items = isObject(truth) ? [] : [truth].flat();
      const fit = items.every((item) => !(item instanceof Object) && cellText(item).length <= 200);
      return fit ? items.map(cellText) : undefined;
    },
  },
};

/** If a check is not told the task, labels that are not one class are no fault. */
async function openAnyShape(path: string, options: DatasetOptions) {
  try {
    return await openDataset(path, options);
  } catch (error) {
    if (!(error instanceof InputError && error.code === 'invalid_label')) throw error;
    const dataset = await openDataset(path, { ...options, truths: ANY_TRUTH });
    const note =
      'The labels are lists or objects. A run needs --multi-label for tags, or --schema for fields.';
    return { ...dataset, notes: [...dataset.notes, note] };
  }
}

/** A report on a table, with the first of `examples`, which are its rows as a model would get them. */
export async function reportOf(
  { count, format, columns }: Table,
  examples: AsyncIterable<Shown> | Iterable<Shown>,
  found: Partial<DataReport> = {},
): Promise<DataReport> {
  const { rows = count, labels = {}, textColumns = [], labelColumn = null, notes = [] } = found;
  const first: Shown[] = [];
  for await (const { text, label } of examples)
    if (first.push({ text: text.slice(0, 500), label }) === 3) break;
  return { rows, labels, format, columns, textColumns, labelColumn, first, notes };
}

export async function checkData(path: string, options: DatasetOptions): Promise<DataReport> {
  const dataset = await (options.truths ? openDataset : openAnyShape)(path, options);
  const { count: rows, textColumns, labelColumn, notes } = dataset;
  const labels = Object.fromEntries([...dataset.labels].sort(([, a], [, b]) => b - a));
  return reportOf(dataset.table, dataset.examples(), { rows, labels, textColumns, labelColumn, notes });
}
