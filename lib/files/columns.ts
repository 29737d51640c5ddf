import { basename } from 'node:path';
import { InputError } from '../errors.ts';
import { FILE_LIMITS } from './limits.ts';
import { AMBIGUOUS_LABEL_NAMES, isIdName, LABEL_NAMES, nameKey, TEXT_NAMES } from './names.ts';
import { cellText, excerpt, isBlank, isNumeric, listOf, type Row, type Table } from './row.ts';

export interface ColumnOptions {
  /** `--text-column`: names, in any case, or positions counted from 1. */
  textColumns?: string[];
  /** `--label-column` */
  labelColumn?: string;
  /** `--header` or `--no-header` */
  header?: boolean;
}

/** What a column's first values look like. */
interface Profile {
  name: string;
  length: number;
  numeric: boolean;
  /** Whether the column holds row ids. */
  id: boolean;
  /** Whether its values are short and repeat, as labels do. */
  repeats: boolean;
}

export async function chooseColumns(table: Table, options: ColumnOptions, labelsRequired: boolean) {
  const notes: string[] = [];
  const profiles = (await profileColumns(table)).filter(({ id, length }) => !id && length > 0);
  const givenTexts = [
    ...new Set(options.textColumns?.map((name) => findColumn(table, name, '--text-column'))),
  ];
  let label =
    options.labelColumn === undefined ? undefined : findColumn(table, options.labelColumn, '--label-column');
  if (label !== undefined && givenTexts.includes(label)) {
    throw new InputError(
      'ambiguous_columns',
      `${excerpt(label)} is given as both --text-column and --label-column. Choose one.`,
    );
  }
  label ??= byName(table, LABEL_NAMES, givenTexts, '--label-column');
  if (label === undefined && labelsRequired) {
    label = byName(table, AMBIGUOUS_LABEL_NAMES, givenTexts, '--label-column');
    if (label !== undefined) notes.push(choiceNote(label, 'label'));
  }

  let text = givenTexts[0] ?? byName(table, TEXT_NAMES, [label], '--text-column');
  if (text === undefined) {
    text = likeliestText(
      table,
      profiles.filter(({ name }) => name !== label),
    );
    if (table.columns.length > 1) notes.push(choiceNote(text, 'text'));
  }
  const textColumns = givenTexts.length > 0 ? givenTexts : [text];

  const rest = profiles.filter(({ name }) => name !== label && !textColumns.includes(name));
  const [only, another] = labelsRequired && rest.length === 1 ? rest : rest.filter(({ repeats }) => repeats);
  if (label === undefined && !table.named && only && !another) {
    label = only.name;
    notes.push(choiceNote(label, 'label'));
  }
  const unused = rest.filter(({ name }) => name !== label);
  if (label === undefined && labelsRequired) throw noLabels(table);
  if (unused.length > 0 && givenTexts.length === 0) {
    const flags = [unused[0]?.name ?? '', text].map((name) => `--text-column ${excerpt(name)}`).join(' ');
    const asLabel = label === undefined ? ' If one holds the labels, pass --label-column.' : '';
    notes.push(
      `The model will not see ${listOf(unused.map(({ name }) => name))}. To add a column to the input, name each, as in ${flags}.${asLabel}`,
    );
  }
  return { textColumns, labelColumn: label, notes };
}

const choiceNote = (name: string, use: 'text' | 'label') =>
  `Took ${excerpt(name)} as the ${use}. To choose another column, pass --${use}-column.`;

function findColumn({ path, columns }: Table, given: string, flag: string): string {
  const found =
    columns.find((name) => name === given) ??
    columns.find((name) => nameKey(name) === nameKey(given)) ??
    (/^\s*\d+\s*$/.test(given) ? columns[Number(given) - 1] : undefined);
  if (found !== undefined) return found;
  throw new InputError(
    'unknown_column',
    `${path} has no column ${excerpt(given)}. Give ${flag} one of ${listOf(columns)}, or a position from 1 to ${columns.length}.`,
  );
}

function byName({ path, columns }: Table, tiers: string[][], taken: (string | undefined)[], flag: string) {
  for (const tier of tiers) {
    const found = columns.filter((name) => tier.includes(nameKey(name)) && !taken.includes(name));
    if (found.length === 1) return found[0];
    if (found.length > 1) {
      throw new InputError(
        'ambiguous_columns',
        `${path}: each of ${listOf(found)} could be meant. Choose with ${flag} NAME.`,
      );
    }
  }
  return undefined;
}

function likeliestText({ path, columns, named }: Table, profiles: Profile[]): string {
  const words = profiles.filter(({ numeric }) => !numeric);
  const varied = words.filter(({ repeats }) => !repeats);
  const [first, second] = (varied.length > 0 ? varied : words).sort((a, b) => b.length - a.length);
  if (first && (second ? first.length >= 2 * second.length : !(named && first.repeats))) return first.name;
  if (columns.length === 1 && columns[0] !== undefined && !named) return columns[0];
  throw new InputError(
    'no_text_column',
    `${path}: cannot tell which of ${listOf(columns)} holds the text. Pass --text-column NAME, once for each column that the model should see.`,
  );
}

function noLabels({ path, columns }: Table): InputError {
  return new InputError(
    'no_label_column',
    `${path} needs labels, and none of its columns (${listOf(columns)}) is known to hold them. Pass --label-column NAME or, if they are in a file beside it, write "${basename(path)}#labels=FILE".`,
  );
}

async function profileColumns(table: Table): Promise<Profile[]> {
  const sample: Row['values'][] = [];
  let size = 0;
  for await (const { values } of table.rows()) {
    size += cellText(values).length;
    if (sample.push(values) === 500 || size > FILE_LIMITS.rowCharacters) break;
  }
  return table.columns.map((name) => {
    const cells = sample
      .map((values) => (Object.hasOwn(values, name) ? cellText(values[name]) : ''))
      .filter((cell) => !isBlank(cell) && cell !== '[]');
    const different = new Set(cells).size;
    const numeric = cells.every(isNumeric);
    const length = cells.reduce((sum, cell) => sum + cell.length, 0) / Math.max(cells.length, 1);
    const id = isIdName(name) || (numeric && different === cells.length && cells.length > 2);
    return { name, length, numeric, id, repeats: different <= cells.length * 0.7 && length < 100 };
  });
}
