import type { Json } from '../json.ts';
import { labelKey } from '../text/labels.ts';
import { fieldName, isTextName, LABEL_NAMES, nameKey } from './names.ts';
import { unpacked } from './nested.ts';
import { cellOf, profileOf } from './profile.ts';
import { cellText, isBlank, type Values } from './row.ts';

/** Words in the names of columns where people or models have written an answer, or the reason for one. */
const ANSWER_WORDS =
  /(?:^|[ .])(?:labels?|annotations?|predictions?|gold)(?:$|[ .\d])|\.(?:responses|suggestion)/;
const REASON_WORDS = /(?:^|[ .])(?:rationale|reasoning|explanation|justification)(?:$|[ .\d])/;

/** Keys that mark a nested value as holding an answer. `from_name` is in each of Label Studio's. */
const ANSWER_KEYS = new Set([...LABEL_NAMES.slice(0, 2).flat(), 'annotations', 'from name']);

/**
 * Whether a column holds the label or gives it away, going by its name and by a file's first rows. A model that
 * saw such a column would get a score that says nothing about new rows.
 */
export function givesAway(name: string, label: string | undefined, sample: Values[]): boolean {
  if (ANSWER_WORDS.test(nameKey(name))) return true;
  const answered = label !== undefined || sample.some((values) => Object.hasOwn(values, 'prediction'));
  if (answered && REASON_WORDS.test(nameKey(name))) return true;
  // A text may well be JSON with a key called "label". Only what the file itself nests is taken for an answer.
  const isText = fieldName(name) === 'text' && sample.every((values) => !(values[name] instanceof Object));
  if (isText) return false;
  if (holdsAnswers(name, sample)) return true;
  if (label === undefined) return false;
  const labelled = sample.filter((values) => !isBlank(cellOf(values, label)));
  return (
    isNamedAfter(name, label, sample) ||
    wrapsLabel(name, label, labelled) ||
    renamesLabel(name, label, labelled)
  );
}

/** Whether the column's values are nested, with a key such as `label` somewhere inside. */
export function holdsAnswers(name: string, sample: Values[]): boolean {
  return sample.some((values) => entriesIn(values[name]).some(([key]) => ANSWER_KEYS.has(nameKey(key))));
}

/** `score_mean` beside `score`, or `intent_name` beside `intent_id`; but not a long `student_answer` beside `answer`. */
function isNamedAfter(name: string, label: string, sample: Values[]): boolean {
  const stem = fieldName(label).replace(/ (?:id|idx|code|number)$/, '');
  const own = fieldName(name);
  const at = ` ${own} `.indexOf(` ${stem} `);
  return !isTextName(own) && (at === 0 || (at > 0 && profileOf(name, sample).length < 20));
}

/** Whether nearly every row has its own label, and no other, inside the column's nested value. */
function wrapsLabel(name: string, label: string, rows: Values[]): boolean {
  const classes = new Set(rows.map((values) => labelKey(cellOf(values, label))));
  const wrapping = rows.filter((values) => {
    const inside = new Set(entriesIn(values[name]).map(([, value]) => labelKey(cellText(value))));
    const [only, another] = [...inside].filter((text) => classes.has(text));
    return only === labelKey(cellOf(values, label)) && another === undefined;
  });
  return wrapping.length > 0.9 * rows.length;
}

/** Whether the column has one value for each class, as a class's name or description has. */
function renamesLabel(name: string, label: string, rows: Values[]): boolean {
  const count = (...columns: string[]) =>
    new Set(rows.map((values) => columns.map((column) => cellOf(values, column)).join('\0'))).size;
  const classes = count(label);
  return (
    classes > 1 && rows.length >= 2 * classes && count(name) === classes && count(name, label) === classes
  );
}

/** Every key in a nested value, at any depth, with its value if that is a single one. */
function entriesIn(cell: Json | undefined): [string, Json][] {
  const entries: [string, Json][] = [];
  const open = [unpacked(cell)];
  for (const value of open) {
    if (typeof value !== 'object' || value === null) continue;
    for (const [key, inner] of Object.entries(value)) {
      entries.push([key, typeof inner === 'object' ? null : inner]);
      open.push(inner);
    }
  }
  return entries;
}
