import { type DatasetOptions, openDataset } from './dataset.ts';

/** How a file was read. */
export type DataReport = Awaited<ReturnType<typeof checkData>>;

export async function checkData(path: string, options: DatasetOptions) {
  const dataset = await openDataset(path, options);
  const { count: rows, textColumns, labelColumn = null, notes } = dataset;
  const { format, columns } = dataset.table;
  const first: { text: string; label?: string }[] = [];
  for await (const { text, label } of dataset.examples())
    if (first.push({ text: text.slice(0, 500), label }) === 3) break;
  // Each class's count, the commonest first.
  const labels = Object.fromEntries([...dataset.labels].sort(([, a], [, b]) => b - a));
  return { rows, labels, format, columns, textColumns, labelColumn, first, notes };
}
