import { InputError } from '../errors.ts';
import { labelKey } from '../text/labels.ts';
import { counted } from '../text/layout.ts';
import { cellText, excerpt, locate, type Table } from './row.ts';

/** Adds a `label` column from a file with one label a row; `names` turns its numbers into words. */
export async function joinLabels(texts: Table, labels: Table, names?: Table): Promise<Table> {
  const [column = ''] = labels.columns;
  if (labels.columns.length !== 1)
    throw mismatch(`${labels.path} must have one column, with a label on each line.`);
  if (texts.columns.includes('label'))
    throw mismatch(`${texts.path} has labels already. Leave out "#labels=".`);
  if (texts.count !== labels.count) {
    throw mismatch(
      `${texts.path} has ${counted(texts.count, 'row')} but ${labels.path} has ${labels.count}. Give each text one label, on the same line.`,
    );
  }
  const nameOf = names && (await readNames(names));
  const joined: Table = {
    ...texts,
    columns: [...texts.columns, 'label'],
    notes: [...texts.notes, `The column "label" comes from ${labels.path}.`],
    async *rows() {
      const others = labels.rows()[Symbol.asyncIterator]();
      try {
        for await (const { line, values } of texts.rows()) {
          const other = await others.next();
          const where = locate(labels, other.value?.line);
          // Equal counts are not enough: a blank line in each file would shift the labels between them.
          const plain = !texts.named && !labels.named && texts.format === 'text' && labels.format === 'text';
          if (other.done || (plain && other.value.line !== line)) {
            throw mismatch(
              `${where} does not match ${texts.unit} ${line} of ${texts.path}. Remove blank lines from both.`,
            );
          }
          const given = other.value.values[column] ?? null;
          const label = nameOf ? nameOf.get(labelKey(cellText(given))) : given;
          if (label === undefined)
            throw mismatch(`${where}: ${excerpt(cellText(given))} has no name. Add it to ${names?.path}.`);
          yield { line, values: { ...values, label } };
        }
      } finally {
        await others.return?.();
      }
    },
  };
  // Reading every row once finds a mismatch now, before a run starts.
  for await (const _ of joined.rows());
  return joined;
}

/** Rows of a number and its name, or of names alone, which count from 0. */
async function readNames(table: Table): Promise<Map<string, string>> {
  const names = new Map<string, string>();
  for await (const { values } of table.rows()) {
    const [first = '', second] = table.columns.map((column) => cellText(values[column]));
    names.set(second === undefined ? String(names.size) : labelKey(first), second ?? first);
  }
  return names;
}

const mismatch = (message: string) => new InputError('label_file_mismatch', message);
