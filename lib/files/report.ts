import { type ColumnOptions, openDataset } from './dataset.ts';

/** How a file was read. */
export interface DataReport {
  rows: number;
  /** Each class's count, the commonest first. */
  labels: Record<string, number>;
  format: string;
  columns: string[];
  textColumns: string[];
  labelColumn: string | null;
  first: { text: string; label?: string }[];
  notes: string[];
}

export async function checkData(path: string, options: ColumnOptions): Promise<DataReport> {
  const dataset = await openDataset(path, options);
  const { count: rows, textColumns, labelColumn = null, notes, table } = dataset;
  const first: DataReport['first'] = [];
  for await (const { text, label } of dataset.examples())
    if (first.push({ text: text.slice(0, 500), label }) === 3) break;
  const labels = Object.fromEntries([...dataset.labels].sort(([, a], [, b]) => b - a));
  return {
    rows,
    labels,
    format: table.format,
    columns: table.columns,
    textColumns,
    labelColumn,
    first,
    notes,
  };
}
