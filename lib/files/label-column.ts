import { InputError } from '../errors.ts';
import { labelKey } from '../text/labels.ts';
import { byName, choiceNote } from './find-column.ts';
import { AMBIGUOUS_LABEL_NAMES, fieldName, LABEL_NAMES } from './names.ts';
import { unpacked } from './nested.ts';
import { type AnswerKind, cellText, isBlank, listOf, type Roles, type Table, type Values } from './row.ts';

/** What is known of the answers that a task takes. */
export interface Wanted {
  kind?: AnswerKind;
  classes?: string[];
}

interface Search extends Wanted {
  required: boolean;
  /** Columns that the user named as the input. */
  taken: string[];
  sample: Values[];
}

/** The kinds of an export's answers that can serve a task, the likeliest first. */
const SERVING: Record<AnswerKind, AnswerKind[]> = {
  class: ['class', 'number'],
  number: ['number', 'class'],
  fields: ['fields'],
  text: ['text'],
};

/** The column of labels, where the user names none. */
export function findLabelColumn(table: Table, search: Search): { label?: string; notes: string[] } {
  const answers = table.roles?.answers.filter(({ name }) => !search.taken.includes(name)) ?? [];
  if (answers.length > 0) {
    const label = likeliestAnswer(table, answers, search);
    if (label !== undefined) return { label, notes: [choiceNote(label, 'label')] };
    const flag = answers.every(({ kind }) => kind === 'fields') ? '--schema' : '--label-column';
    const names = listOf(answers.map(({ name }) => name));
    return { notes: [`The answers in ${names} were not taken as labels. To use them, pass ${flag}.`] };
  }

  const columns = (table.roles?.inputs ?? table.columns).filter((name) => !search.taken.includes(name));
  const usual = byName(table, columns, LABEL_NAMES, '--label-column');
  // Hugging Face's sets often have class numbers in "label", and their names in "label_text".
  const spelt = columns.find(
    (name) => LABEL_NAMES[1]?.includes(fieldName(name)) && holdsClasses(name, search),
  );
  const label =
    spelt !== undefined && usual !== undefined && !holdsClasses(usual, search)
      ? spelt
      : (usual ??
        (search.required ? byName(table, columns, AMBIGUOUS_LABEL_NAMES, '--label-column') : undefined));
  return { label, notes: label === undefined || label === usual ? [] : [choiceNote(label, 'label')] };
}

function holdsClasses(name: string, { classes = [], sample }: Search): boolean {
  const keys = new Set(classes.map(labelKey));
  const isClass = (values: Values) =>
    [unpacked(values[name])].flat().some((item) => keys.has(labelKey(cellText(item))));
  return keys.size > 0 && sample.some(isClass);
}

function likeliestAnswer({ path }: Table, answers: Roles['answers'], search: Search): string | undefined {
  const { kind = 'class', classes = [], sample, required } = search;
  const fitting = answers.filter(({ name }) => holdsClasses(name, search));
  // A question whose answers are none of the task's classes is another task's.
  const isUnseen = (name: string) => sample.every((values) => isBlank(values[name]));
  const open = classes.length === 0 ? answers : answers.filter(({ name }) => isUnseen(name));
  const byKind = SERVING[kind].map((serving) => open.filter((answer) => answer.kind === serving));
  const likeliest = [fitting, ...byKind, required ? answers : []].find(({ length }) => length > 0) ?? [];

  const names = likeliest.map(({ name }) => name);
  if (names.length === 1) return names[0];
  const usual = names.filter((name) => LABEL_NAMES.flat().includes(fieldName(name)));
  const chosen = usual.length === 1 ? usual[0] : names.find((name) => name === 'label');
  if (chosen !== undefined || !required) return chosen;
  throw new InputError(
    'ambiguous_columns',
    `${path} has answers to ${listOf(names)}. Choose the one to learn with --label-column NAME.`,
  );
}
