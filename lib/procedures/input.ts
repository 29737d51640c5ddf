import type { Task } from '../answers/task.ts';
import { InputError } from '../errors.ts';
import { inputOf, listOf } from '../files/row.ts';
import type { Json } from '../json.ts';

/** The text that the model sees for an input, as it saw a row of the file that it was taught on. */
export function textOf({ inputColumns }: Task, input: string | Record<string, Json>): string {
  if (typeof input === 'string') return input;
  const given = Object.keys(input);
  const columns = inputColumns ?? (given.length === 1 ? given : ['text']);
  const absent = columns.filter((column) => !given.includes(column));
  if (absent.length === 0) return inputOf(input, columns);
  throw new InputError(
    'missing_text',
    `The input lacks ${listOf(absent)}. Give it ${listOf(columns)}, or give one text.`,
  );
}
