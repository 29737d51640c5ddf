import { isObject, type Json } from '../json.ts';
import { answerOf } from './export-label-studio.ts';
import { exportFrom, type Recogniser, spellingIn } from './export-reader.ts';
import { fieldName, isIdName, isTextName, nameKey } from './names.ts';
import { objectsIn, unpacked } from './nested.ts';
import { cellOf, type Profile, profileOf } from './profile.ts';
import { isBlank, type Values } from './row.ts';

/** The keys under which a result has its value. */
const VALUE_KEYS = ['choices', 'taxonomy', 'rating', 'number', 'datetime', 'labels', 'text'];

/** The columns that the CSV and JSON-MIN exports add to the inputs and the answers, and those that we add. */
const isBookkeeping = (name: string) =>
  /^(?:id|annotator|annotation id|created at|updated at|lead time|agreement|history)$/.test(nameKey(name)) ||
  /^(?:prediction|student_guess)(?:\.|$)|^(?:reasoning|confidence|answered_by|labelled_by|error|warning)$/.test(
    name,
  );

/** The results in a cell of the flat export. A single choice or text is written as it is, and has none. */
function resultsIn(cell: Json | undefined): Values[] {
  const value = unpacked(cell);
  const results = isObject(value) ? [value] : objectsIn(value);
  return results.filter((result) => VALUE_KEYS.some((key) => key in result));
}

/** CSV, TSV and JSON-MIN: a row for each annotation, in which nothing tells an input from an answer. */
export const labelStudioRows: Recogniser = async (table, readSample) => {
  const [annotation, ...others] = ['annotation_id', 'annotator', 'lead_time'].map((name) =>
    spellingIn(table, name),
  );
  if (annotation === undefined || others.includes(undefined)) return undefined;
  const task = spellingIn(table, 'id') ?? 'id';
  const sample = await readSample();
  const unannotated = sample.filter((values) => isBlank(values[annotation]) && !isBlank(values[task]));
  const columns = table.columns.filter((name) => !isBookkeeping(name)).map((name) => profileOf(name, sample));
  // A task that nobody has annotated has only its inputs, unless someone has since typed an answer.
  const timesGiven = (name: string) => unannotated.filter((values) => !isBlank(cellOf(values, name))).length;
  const isGiven = (name: string) => unannotated.length > 0 && timesGiven(name) === unannotated.length;
  const hasResults = (name: string) =>
    fieldName(name) !== 'text' && sample.some((values) => resultsIn(values[name]).length > 0);
  const isNested = (name: string) => sample.some((values) => unpacked(values[name]) instanceof Object);

  const wordy = columns
    .filter(({ name, numeric, id }) => !numeric && !id && !hasResults(name))
    .filter(({ name }) => unannotated.length === 0 || timesGiven(name) > 0);
  const [longest] = wordy.toSorted((a, b) => b.length - a.length);
  const named = wordy.find(({ name }) => fieldName(name) === 'text');
  const mayBeText = ({ name, repeats, length }: Profile) => isTextName(name) || (!repeats && length > 30);
  const texts = named ? [named] : wordy.filter((column) => column === longest || mayBeText(column));
  const questions = columns
    .filter((column) => !texts.includes(column))
    .filter(({ name }) => hasResults(name) || !(isGiven(name) || isNested(name) || isIdName(name)))
    .map(({ name }) => name);
  // Of two long texts, one may be an annotator's comment. Then neither is an input unless the user names it.
  const onlyText = texts.length === 1 ? texts[0]?.name : undefined;

  return {
    note: exportFrom('Label Studio'),
    inPlace: true,
    isInput: (column) => column === onlyText || (!isBookkeeping(column) && isGiven(column)),
    sameText: (a, b) =>
      a[annotation] !== b[annotation] &&
      [task, ...texts.slice(0, 1).map(({ name }) => name)].every(
        (name) => cellOf(a, name) === cellOf(b, name),
      ),
    read: (values) => ({
      submitted: !isBlank(values[annotation]),
      answers: questions.map((name) => {
        const results = resultsIn(values[name]);
        return [name, results.length > 0 ? answerOf(results) : unpacked(values[name])];
      }),
    }),
  };
};
