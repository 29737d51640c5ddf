import { InputError } from '../errors.ts';
import { isObject } from '../json.ts';
import { type DatasetOptions, openDataset } from './dataset.ts';
import { unpacked } from './nested.ts';
import { cellText } from './row.ts';
import type { TruthFormat } from './truths.ts';

/** How a file was read. */
export type DataReport = Awaited<ReturnType<typeof checkData>>;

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

export async function checkData(path: string, options: DatasetOptions) {
  const dataset = await (options.truths ? openDataset : openAnyShape)(path, options);
  const { count: rows, textColumns, labelColumn = null, notes } = dataset;
  const { format, columns } = dataset.table;
  const first: { text: string; label?: string }[] = [];
  for await (const { text, label } of dataset.examples())
    if (first.push({ text: text.slice(0, 500), label }) === 3) break;
  // Each class's count, the commonest first.
  const labels = Object.fromEntries([...dataset.labels].sort(([, a], [, b]) => b - a));
  return { rows, labels, format, columns, textColumns, labelColumn, first, notes };
}
