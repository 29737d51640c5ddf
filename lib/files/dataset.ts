import { InputError } from '../errors.ts';
import { counted, figure } from '../text/layout.ts';
import { type ColumnOptions, chooseColumns } from './columns.ts';
import { Labels } from './labels.ts';
import { nameKey } from './names.ts';
import { excerpt, inputOf, isBlank, listOf, locate, type Row, type Table } from './row.ts';
import { openTable } from './table.ts';
import { findTruths, type TruthFormat } from './truths.ts';

export interface Example extends Row {
  text: string;
  label?: string;
}

/** A table read as texts, of which some, all or none have labels. */
export type Dataset = Awaited<ReturnType<typeof openDataset>>;

export interface DatasetOptions extends ColumnOptions {
  /** If they are required, the rows without one are left out. */
  labels?: 'required' | 'optional';
  truths?: TruthFormat;
  /** The task's classes or grades, if it names them. They tell whether a label such as -1 is one. */
  classes?: string[];
  /** The columns that a procedure was taught on. `textColumns` overrides them. */
  inputColumns?: string[];
}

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
export async function openDataset(source: string | Table, options: DatasetOptions = {}) {
  const { truths, classes, inputColumns } = options;
  const required = options.labels === 'required';
  const expect = [options.textColumns ?? inputColumns, options.labelColumn, truths?.fields].flatMap(
    (names) => names ?? [],
  );
  const path = typeof source === 'string' ? source : source.path;
  const file =
    typeof source === 'string' ? await openTable(path, { header: options.header, expect }) : source;
  const asked = { ...options, textColumns: options.textColumns ?? taughtColumns(file, inputColumns) };
  const found = truths && findTruths(file, truths, asked, required);
  const table = found?.table ?? file;
  const { textColumns, labelColumn, notes } = await chooseColumns(
    table,
    { ...asked, labelColumn: found?.labelColumn ?? asked.labelColumn },
    required,
    { kind: truths?.kind, classes },
  );
  const column =
    labelColumn === undefined ? undefined : new Labels(table, labelColumn, truths?.nested, classes);
  notes.push(...(await checkRows(table, textColumns, column)));
  const labels = column?.settle();
  const labelled = labels ? table.count - labels.unlabelled : 0;

  if (labels && labelled === 0) {
    const cause = `${excerpt(labelColumn ?? '')} is empty or says "no label" in every row`;
    if (required) {
      const fix = 'Label some rows, or choose another column with --label-column.';
      throw new InputError('missing_label', `${path} needs labels, and ${cause}. ${fix}`);
    }
    notes.push(`The column ${cause}, so the rows have no labels.`);
  } else if (labels) {
    const gaps = `${figure(labels.unlabelled)} of ${counted(table.count, 'row')}`;
    const first = `first at ${table.unit} ${labels.firstUnlabelled}`;
    if (labels.unlabelled > 0)
      notes.push(
        required
          ? `${path}: left out ${gaps} for having no label, ${first}.`
          : `No label in ${gaps}, ${first}.`,
      );
    notes.push(...labels.notes);
  }

  return {
    table: file,
    textColumns,
    /** Whether they were named, and not found. */
    textColumnsNamed: asked.textColumns !== undefined,
    labelColumn: labelled > 0 ? labelColumn : undefined,
    /** How many examples there are, and how many of them have a label. */
    count: required ? labelled : table.count,
    labelled,
    /** Each class's count, in the order first seen. */
    labels: labels?.counts ?? new Map<string, number>(),
    someLabels: labels?.someLabels ?? [],
    notes: [...table.notes, ...(found?.notes ?? []), ...notes],
    async *examples(): AsyncIterable<Example> {
      for await (const { line, values } of table.rows()) {
        const text = inputOf(values, textColumns);
        const label = labels?.labelOf({ line, values });
        if (found?.joined) delete values[found.joined];
        if (label !== undefined) yield { line, values, text, label };
        else if (!required) yield { line, values, text };
      }
    },
  };
}

/** Checks each row's text, gives the row to `labels`, and returns notes. */
async function checkRows(table: Table, textColumns: string[], labels: Labels | undefined): Promise<string[]> {
  const empty = { count: 0, first: 0 };
  for await (const row of table.rows()) {
    const { line, values } = row;
    const absent = textColumns.find((name) => !Object.hasOwn(values, name));
    if (absent !== undefined) {
      throw new InputError(
        'missing_text',
        `${locate(table, line)}: the row has no key ${excerpt(absent)}. Add it or remove the row.`,
      );
    }
    if (textColumns.every((name) => isBlank(values[name])) && empty.count++ === 0) empty.first = line;
    labels?.add(row);
  }
  if (empty.count === table.count) {
    throw new InputError(
      'missing_text',
      `${table.path}: ${excerpt(textColumns.join(', '))} is empty in every row. Choose the text with --text-column.`,
    );
  }
  if (empty.count === 0) return [];
  return [`Kept ${counted(empty.count, 'row')} with no text, first at ${table.unit} ${empty.first}.`];
}
