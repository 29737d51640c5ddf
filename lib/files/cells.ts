/** Lays out answers that are lists or objects for a table, whose cells hold one value each. */
import { isObject, type Json } from '../json.ts';

type Values = Record<string, Json>;

interface Layout {
  columns: string[];
  /** The columns that hold lists or objects, each with its fields if it has them. */
  nested?: Record<string, string[]>;
}

export function cellColumns({ columns, nested = {} }: Layout): string[] {
  return columns.flatMap((column) => {
    const fields = Object.hasOwn(nested, column) ? nested[column] : undefined;
    return fields?.length ? fields.map((field) => `${column}.${field}`) : column;
  });
}

/** A list is joined by semicolons, unless it would then read back as another list. */
function cellOf(value: Json = null): Json {
  if (!Array.isArray(value)) return value;
  const signs = value.length > 1 ? /[;|\n]|^\[/ : /[;|,\n]|^\[/;
  const isPlain = value.every((item) => typeof item !== 'object' && !signs.test(String(item)));
  return isPlain ? value.join('; ') : JSON.stringify(value);
}

export function cellValues(values: Values, { nested = {} }: Layout): Values {
  const cells = Object.entries(nested).flatMap(([column, fields]) => {
    const answer = values[column];
    if (fields.length === 0) return [[column, cellOf(answer)]];
    return fields.map((field) => [`${column}.${field}`, isObject(answer) ? cellOf(answer[field]) : null]);
  });
  return cells.length > 0 ? { ...values, ...Object.fromEntries(cells) } : values;
}
