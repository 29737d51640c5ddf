import { InputError } from '../errors.ts';
import type { Json } from '../json.ts';
import { tidyLabel } from '../text/labels.ts';
import { counted, figure } from '../text/layout.ts';
import { Classes } from './classes.ts';
import { type ColumnOptions, chooseColumns } from './columns.ts';
import { FILE_LIMITS } from './limits.ts';
import { cellText, excerpt, isBlank, locate, type Row, type Table } from './row.ts';
import { openTable } from './table.ts';

export interface Example extends Row {
  text: string;
  label?: string;
}

/** A table read as texts with optional labels. */
export type Dataset = Awaited<ReturnType<typeof openDataset>>;

/** Checks every row before it returns, so that no bad row is found after money is spent. */
export async function openDataset(
  path: string,
  options: ColumnOptions & { labels?: 'required' | 'optional' } = {},
) {
  const required = options.labels === 'required';
  const expect = [...(options.textColumns ?? []), ...(options.labelColumn ? [options.labelColumn] : [])];
  const table = await openTable(path, { header: options.header, expect });
  const { textColumns, notes, ...chosen } = await chooseColumns(table, options, required);
  const { classes, unlabelled, empty } = await checkRows(table, textColumns, chosen.labelColumn);
  let { labelColumn } = chosen;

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
    table,
    textColumns,
    labelColumn,
    count: table.count,
    /** Each class's count, in the order first seen. */
    labels: counts,
    notes: [...table.notes, ...notes, ...labelNotes],
    async *examples(): AsyncIterable<Example> {
      for await (const { line, values } of table.rows()) {
        const text = inputOf(values, textColumns);
        if (labelColumn === undefined) yield { line, values, text };
        else yield { line, values, text, label: names.get(cellText(values[labelColumn])) };
      }
    },
  };
}

export function inputOf(values: Row['values'], columns: string[]): string {
  const named = columns.length > 1;
  return columns.map((name) => (named ? `${name}: ` : '') + cellText(values[name])).join('\n');
}

async function checkRows(table: Table, textColumns: string[], labelColumn: string | undefined) {
  const classes = new Classes();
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
    const label = checkedLabel(table, line, values[labelColumn]);
    if (tidyLabel(label) !== '') classes.add(label);
    else if (unlabelled.count++ === 0) unlabelled.first = line;
    if (classes.spellings > FILE_LIMITS.classes) {
      const cause = `${excerpt(labelColumn)} has more than ${figure(FILE_LIMITS.classes)} different labels.`;
      throw new InputError(
        'too_many_classes',
        `${locate(table, line)}: ${cause} Choose the column of classes with --label-column.`,
      );
    }
  }
  return { classes, unlabelled, empty };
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
    `${locate(table, line)}: the label ${excerpt(label)} ${cause}. Give each row one class, or choose another column with --label-column.`,
  );
}
