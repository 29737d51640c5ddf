import { FILE_LIMITS } from './limits.ts';
import { isIdName } from './names.ts';
import { cellText, isBlank, isNumeric, type Table, type Values } from './row.ts';

const SAMPLE_ROWS = 500;

/** What a column's first values look like. */
export interface Profile {
  name: string;
  length: number;
  numeric: boolean;
  /** Whether the column holds row ids. */
  id: boolean;
  /** Whether its values are short and repeat, as labels do. */
  repeats: boolean;
}

/** A table's first rows: enough to judge its columns by. */
export async function sampleRows(table: Table): Promise<Values[]> {
  const sample: Values[] = [];
  let size = 0;
  for await (const { values } of table.rows()) {
    size += cellText(values).length;
    if (sample.push(values) === SAMPLE_ROWS || size > FILE_LIMITS.rowCharacters) break;
  }
  return sample;
}

export const cellOf = (values: Values, name: string): string =>
  Object.hasOwn(values, name) ? cellText(values[name]) : '';

export function profileOf(name: string, sample: Values[]): Profile {
  const cells = sample
    .map((values) => cellOf(values, name))
    .filter((cell) => !isBlank(cell) && cell !== '[]');
  const different = new Set(cells).size;
  const numeric = cells.every(isNumeric);
  const length = cells.reduce((sum, cell) => sum + cell.length, 0) / Math.max(cells.length, 1);
  const id = isIdName(name) || (numeric && different === cells.length && cells.length > 2);
  return { name, length, numeric, id, repeats: different <= cells.length * 0.7 && length < 100 };
}
