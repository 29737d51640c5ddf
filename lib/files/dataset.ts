import { InputError } from '../errors.ts';
import type { Json } from '../json.ts';
import { tidyLabel } from '../text/labels.ts';
import { counted, figure } from '../text/layout.ts';
import { Classes } from './classes.ts';
import { type ColumnOptions, chooseColumns } from './columns.ts';
import { FILE_LIMITS } from './limits.ts';
import { nameKey } from './names.ts';
import { cellText, excerpt, inputOf, isBlank, listOf, locate, type Row, type Table } from './row.ts';
import { openTable } from './table.ts';
import { findTruths, type TruthFormat } from './truths.ts';

export interface Example extends Row {
  text: string;
  label?: string;
}

/** A table read as texts with optional labels. */
export type Dataset = Awaited<ReturnType<typeof openDataset>>;

export interface DatasetOptions extends ColumnOptions {
  labels?: 'required' | 'optional';
  truths?: TruthFormat;
  /** The columns that a procedure was taught on. `textColumns` overrides them. */
  inputColumns?: string[];
}

/** So many different labels are kept, for a task to be checked against. */
const LABELS_KEPT = 2000;

/** One column may have another name in another file. Several are named in the prompt, so all must be there. */
function taughtColumns({ path, columns }: Table, taught: string[] = []): string[] | undefined {
  const absent = taught.filter((name) => !columns.some((column) => nameKey(column) === nameKey(name)));
  if (absent.length === 0 || taught.length === 1) return taught.length > absent.length ? taught : undefined;
  throw new InputError(
    'unknown_column',
    `The steps were taught on the columns ${listOf(taught)}, and ${path} lacks ${listOf(absent)}. Rename its columns, or choose others with --text-column.`,
  );
}

/** Checks every row before it returns, so that no bad row is found after money is spent. */
export async function openDataset(path: string, options: DatasetOptions = {}) {
  const { truths, inputColumns } = options;
  const required = options.labels === 'required';
  const expect = [options.textColumns ?? inputColumns, options.labelColumn, truths?.fields].flatMap(
    (names) => names ?? [],
  );
  const file = await openTable(path, { header: options.header, expect });
  const asked = { ...options, textColumns: options.textColumns ?? taughtColumns(file, inputColumns) };
  const found = truths && findTruths(file, truths, asked, required);
  const table = found?.table ?? file;
  const { textColumns, notes, ...chosen } = await chooseColumns(
    table,
    { ...asked, labelColumn: found?.labelColumn ?? asked.labelColumn },
    required,
  );
  const nested = truths?.nested;
  const checked = await checkRows(table, textColumns, chosen.labelColumn, nested);
  const { classes, unlabelled, empty } = checked;
  let { labelColumn } = chosen;

  // A file that spells out "no tags" somewhere does not also mean it by a blank, and nor does JSON's null.
  const isBlankNone = nested?.none && !checked.saysNone && !checked.hasNull && unlabelled.count < table.count;
  if (isBlankNone && unlabelled.count > 0) {
    notes.push(`${counted(unlabelled.count, 'row')} with a blank label were read as having no tags.`);
    unlabelled.count = 0;
  }

  if (empty.count === table.count) {
    throw new InputError(
      'missing_text',
      `${path}: ${excerpt(textColumns.join(', '))} is empty in every row. Choose the text with --text-column.`,
    );
  }
  if (empty.count > 0)
    notes.push(`Kept ${counted(empty.count, 'row')} with no text, first at ${table.unit} ${empty.first}.`);
  if (labelColumn !== undefined && unlabelled.count === table.count && !required) {
    notes.push(`The column ${excerpt(labelColumn)} is empty, so the rows have no labels.`);
    labelColumn = undefined;
  } else if (labelColumn !== undefined && unlabelled.count > 0) {
    const others = unlabelled.count > 1 ? `, as in ${counted(unlabelled.count - 1, 'later row')}` : '';
    const fix = required
      ? 'Fill it in or remove the row.'
      : 'Fill it in, remove the row, or remove the column to go without labels.';
    throw new InputError(
      'missing_label',
      `${locate(table, unlabelled.first)}: the label in ${excerpt(labelColumn)} is missing${others}. ${fix}`,
    );
  }

  const { names, counts, notes: labelNotes } = classes.merge();
  return {
    table: file,
    textColumns,
    /** Whether they were named, and not found. */
    textColumnsNamed: asked.textColumns !== undefined,
    labelColumn,
    count: table.count,
    /** Each class's count, in the order first seen. */
    labels: counts,
    someLabels: [...checked.someLabels],
    notes: [...table.notes, ...(found?.notes ?? []), ...notes, ...labelNotes],
    async *examples(): AsyncIterable<Example> {
      for await (const { line, values } of table.rows()) {
        const text = inputOf(values, textColumns);
        const cell = labelColumn === undefined ? undefined : cellText(values[labelColumn]);
        if (found?.joined) delete values[found.joined];
        if (cell === undefined) yield { line, values, text };
        else yield { line, values, text, label: nested ? cell.trim() || nested.none : names.get(cell) };
      }
    },
  };
}

async function checkRows(
  table: Table,
  textColumns: string[],
  labelColumn: string | undefined,
  nested: TruthFormat['nested'],
) {
  const classes = new Classes();
  const someLabels = new Set<string>();
  let [saysNone, hasNull] = [false, false];
  const unlabelled = { count: 0, first: 0 };
  const empty = { count: 0, first: 0 };
  for await (const { line, values } of table.rows()) {
    const absent = textColumns.find((name) => !Object.hasOwn(values, name));
    if (absent !== undefined) {
      throw new InputError(
        'missing_text',
        `${locate(table, line)}: the row has no key ${excerpt(absent)}. Add it or remove the row.`,
      );
    }
    if (textColumns.every((name) => isBlank(values[name])) && empty.count++ === 0) empty.first = line;
    if (labelColumn === undefined) continue;
    const value = values[labelColumn];
    const label = cellText(value);
    hasNull ||= (value ?? null) === null && /json|parquet/i.test(table.format);
    if (tidyLabel(label) === '') {
      if (unlabelled.count++ === 0) unlabelled.first = line;
      continue;
    }
    const named = nested ? classesIn(table, line, label, nested) : [checkedLabel(table, line, value)];
    saysNone ||= named.length === 0;
    for (const name of named) classes.add(name);
    if (someLabels.size < LABELS_KEPT && !someLabels.has(label)) someLabels.add(structuredClone(label));
    if (classes.spellings > FILE_LIMITS.classes) {
      const cause = `${excerpt(labelColumn)} has more than ${figure(FILE_LIMITS.classes)} different labels.`;
      throw new InputError(
        'too_many_classes',
        `${locate(table, line)}: ${cause} Choose the column of classes with --label-column.`,
      );
    }
  }
  return { classes, someLabels, unlabelled, empty, saysNone, hasNull };
}

function classesIn(table: Table, line: number, label: string, nested: NonNullable<TruthFormat['nested']>) {
  const named = nested.classesIn(label);
  if (named) return named;
  throw new InputError(
    'invalid_label',
    `${locate(table, line)}: the label ${excerpt(label)} is not ${nested.form}. Correct it, or choose another column with --label-column.`,
  );
}

function checkedLabel(table: Table, line: number, value: Json | undefined): string {
  const label = cellText(value);
  const nested = typeof value === 'object' && value !== null;
  if (!nested && label.length <= FILE_LIMITS.labelCharacters) return label;
  const cause = nested
    ? 'is not a single word or number'
    : `is longer than ${figure(FILE_LIMITS.labelCharacters)} characters`;
  throw new InputError(
    'invalid_label',
    `${locate(table, line)}: the label ${excerpt(label)} ${cause}. Give each row one class, pass --multi-label for tags or --schema for fields, or choose another column with --label-column.`,
  );
}
