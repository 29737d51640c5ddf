import { basename } from 'node:path';
import { InputError } from '../errors.ts';
import { byName, choiceNote, findColumn, likeliestText } from './find-column.ts';
import { givesAway } from './giveaways.ts';
import { findLabelColumn, type Wanted } from './label-column.ts';
import { positionalName, TEXT_NAMES } from './names.ts';
import { type Profile, profileOf, sampleRows } from './profile.ts';
import { excerpt, listOf, type Table } from './row.ts';

export interface ColumnOptions {
  /** `--text-column`: names, in any case, or positions counted from 1. */
  textColumns?: string[];
  /** `--label-column` */
  labelColumn?: string;
  /** `--header` or `--no-header` */
  header?: boolean;
}

export async function chooseColumns(
  table: Table,
  options: ColumnOptions,
  labelsRequired: boolean,
  wanted: Wanted = {},
) {
  const sample = await sampleRows(table);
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
  const search = { ...wanted, required: labelsRequired, taken: givenTexts, sample };
  const found = label === undefined ? findLabelColumn(table, search) : { label, notes: [] };
  const notes: string[] = found.notes;
  label = found.label;

  const others = (table.roles?.inputs ?? table.columns).filter(
    (name) => name !== label && !givenTexts.includes(name),
  );
  const withheld = others.filter((name) => givesAway(name, label, sample));
  const allowed = others.filter((name) => !withheld.includes(name));
  const profiles = allowed
    .map((name) => profileOf(name, sample))
    .filter(({ id, length }) => !id && length > 0);
  let text = givenTexts[0] ?? byName(table, allowed, TEXT_NAMES, '--text-column');
  if (text === undefined) {
    text = likeliestText(table, profiles, withheld);
    if (table.columns.length > 1) notes.push(choiceNote(text, 'text'));
  }
  const textColumns = givenTexts.length > 0 ? givenTexts : [text];

  const rest = profiles.filter(({ name }) => name !== text);
  const [only, another] = labelsRequired && rest.length === 1 ? rest : rest.filter(({ repeats }) => repeats);
  // Our output for a file without a header names its columns by position.
  const unnamed =
    !table.named || (table.columns[0] === positionalName(0) && table.columns.includes('prediction'));
  if (label === undefined && unnamed && only && !another) {
    label = only.name;
    notes.push(choiceNote(label, 'label'));
  }
  if (label === undefined && labelsRequired) throw noLabels(table);
  if (givenTexts.length === 0) {
    const filled = withheld.filter((name) => profileOf(name, sample).length > 0);
    notes.push(...unseenNotes(text, label, rest, filled));
  }
  const risky = givenTexts.filter((name) => label !== undefined && givesAway(name, label, sample));
  if (risky.length > 0)
    notes.push(
      `The model will see ${listOf(risky)}, which may give the label away and so inflate the score.`,
    );
  return { textColumns, labelColumn: label, notes };
}

function unseenNotes(text: string, label: string | undefined, rest: Profile[], withheld: string[]): string[] {
  const unused = rest.filter(({ name }) => name !== label);
  // A column of numbers is a poor example to give: it may be the label under another name.
  const example = unused.find(({ numeric }) => !numeric);
  const flags = `--text-column ${example ? excerpt(example.name) : 'NAME'} --text-column ${excerpt(text)}`;
  const asLabel = label === undefined ? ' If one holds the labels, pass --label-column.' : '';
  return [
    unused.length > 0 &&
      `The model will not see ${listOf(unused.map(({ name }) => name))}. To add a column to the input, name each, as in ${flags}.${asLabel}`,
    withheld.length > 0 &&
      `The model will not see ${listOf(withheld)}, which may give the label away. To use one as the label, pass --label-column.`,
  ].filter((note) => note !== false);
}

function noLabels({ path, columns }: Table): InputError {
  return new InputError(
    'no_label_column',
    `${path} needs labels, and none of its columns (${listOf(columns)}) is known to hold them. Pass --label-column NAME or, if they are in a file beside it, write "${basename(path)}#labels=FILE".`,
  );
}
