import { z } from 'zod';
import type { Json } from '../json.ts';
import type { Table, Values } from './row.ts';

/** A text, or a row's values by column. */
export const Input = z.union(
  [z.string(), z.record(z.string(), z.unknown() as z.ZodType<Json>)],
  "Expected a text, or an object with a row's columns",
);
export type Input = z.infer<typeof Input>;

export const MOST_INLINE_ROWS = 10_000;
export const InlineRows = z.array(Input).min(1).max(MOST_INLINE_ROWS).describe('In place of `file`.');

/** Rows that came in a request, as a file of them would be read. A bare text is in the column `text`. */
export function inlineTable(inputs: Input[]): Table {
  const rows = inputs.map((input): Values => (typeof input === 'string' ? { text: input } : input));
  return {
    path: 'data.rows',
    format: 'JSON',
    unit: 'row',
    columns: [...new Set(rows.flatMap(Object.keys))],
    named: true,
    count: rows.length,
    notes: [],
    async *rows() {
      for (const [i, values] of rows.entries()) yield { line: i + 1, values: { ...values } };
    },
  };
}
