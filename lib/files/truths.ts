import { InputError } from '../errors.ts';
import type { ColumnOptions } from './columns.ts';
import { nameKey } from './names.ts';
import { type AnswerKind, isBlank, listOf, type Table } from './row.ts';

/** How a file holds a task's truths, where they are not one class in a column with a usual name. */
export interface TruthFormat {
  /** Which of an export's questions holds them. Default: one with classes. */
  kind?: AnswerKind;
  /** Usual names of their column, besides "label". */
  names?: string[];
  /** A truth may be spread over a column for each of these. */
  fields?: string[];
  /** For a truth that is a list or an object. */
  nested?: {
    /** Completes "The label is not …". */
    form: string;
    /** The classes that a cell names, if any. Undefined if it holds no truth of this form. */
    classesIn(cell: string): string[] | undefined;
    /** The truth that a blank cell stands for. */
    none?: string;
  };
}

interface Found {
  table: Table;
  labelColumn?: string;
  /** A column that the file does not have: the fields' columns, joined into an object. */
  joined?: string;
  notes: string[];
}

/** Finds a task's truths in a table. The label column is left open if the usual names are to decide. */
export function findTruths(
  table: Table,
  { names = [], fields = [] }: TruthFormat,
  { labelColumn, textColumns }: ColumnOptions,
  required: boolean,
): Found {
  const inputs = textColumns?.map(nameKey) ?? [];
  const { roles } = table;
  // An export's own "label", "answer" or "score" is no truth.
  const answers = roles?.answers.map(({ name }) => name) ?? [];
  const columns =
    !roles || labelColumn !== undefined ? table.columns : answers.length > 0 ? answers : roles.inputs;
  const find = (name: string) =>
    columns.find((column) => nameKey(column) === nameKey(name) && !inputs.includes(nameKey(name)));
  // Our own output has columns such as "label.total" and "prediction.total".
  const prefixes = labelColumn === undefined ? ['label.', ''] : [`${labelColumn}.`];
  const spread = prefixes
    .map((prefix) => fields.flatMap((field) => find(prefix + field) ?? []))
    .find(({ length }) => length > 0 && length === fields.length);

  if (!spread) {
    const named = labelColumn ?? ['label', 'labels', ...names].flatMap((name) => find(name) ?? [])[0];
    const absent = fields.filter((field) => find(field) === undefined);
    const cause = `${table.path} has no column for ${listOf(absent)}`;
    if (named !== undefined || absent.length === fields.length)
      return { table, labelColumn: named, notes: [] };
    if (!required) return { table, notes: [`${cause}, so its rows have no labels.`] };
    throw new InputError('no_label_column', `${cause}. Add a column for each field, or change the schema.`);
  }

  const joined = `{${spread.join(', ')}}`;
  const kept = textColumns ? table.columns : table.columns.filter((column) => !spread.includes(column));
  async function* rows() {
    for await (const { line, values } of table.rows()) {
      const cells = fields.map((field, i) => [field, values[spread?.[i] ?? ''] ?? null] as const);
      const truth = cells.every(([, cell]) => isBlank(cell)) ? null : Object.fromEntries(cells);
      yield { line, values: { ...values, [joined]: truth } };
    }
  }
  const rest = roles && { inputs: roles.inputs.filter((column) => kept.includes(column)), answers: [] };
  return {
    table: { ...table, columns: [...kept, joined], roles: rest, rows },
    labelColumn: joined,
    joined,
    notes: [],
  };
}
