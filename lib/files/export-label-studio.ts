import { groups } from 'd3-array';
import { isObject, type Json } from '../json.ts';
import { exportFrom, fieldsOfSpans, hasColumns, type Reading, type Recogniser } from './export-reader.ts';
import { fieldName, isLabelName } from './names.ts';
import { fieldsOf, listIn, objectIn, objectsIn, unpacked } from './nested.ts';
import { cellOf, profileOf } from './profile.ts';
import { cellText, isBlank, type Values } from './row.ts';

/** The keys under which a result has its value. */
const VALUE_KEYS = ['choices', 'taxonomy', 'rating', 'number', 'datetime', 'labels', 'text'];

/** The columns that the CSV and JSON-MIN exports add to the inputs and the answers. */
const BOOKKEEPING = /^(?:id|annotator|annotation_id|created_at|updated_at|lead_time|agreement|history)$/;

/** The default export: tasks, each with its `data` and its `annotations`. */
export const labelStudioTasks: Recogniser = async (table, sample) => {
  if (!hasColumns(table, 'data')) return undefined;
  const isTask = ['annotations', 'completions', 'predictions'].some((name) => hasColumns(table, name));
  if (!isTask || !(await sample()).every(({ data }) => isObject(unpacked(data)))) return undefined;
  return {
    note: exportFrom('Label Studio'),
    isInput: (column) => column.startsWith('data.') || isLabelName(column),
    read(task) {
      const submitted = objectsIn(task.annotations ?? task.completions).filter((one) => !one.was_cancelled);
      const truths = submitted.filter((one) => one.ground_truth);
      const answers = (truths.length > 0 ? truths : submitted).flatMap(answersIn);
      return { inputs: fieldsOf('data', task.data), answers, submitted: submitted.length > 0 };
    },
  };
};

function answersIn(annotation: Values): Reading['answers'] {
  // A relation between two passages answers no question, and has no name.
  const results = objectsIn(annotation.result).filter((result) => typeof result.from_name === 'string');
  return groups(results, (result) => cellText(result.from_name)).map(([question, own]) => [
    question,
    answerOf(own.map((result) => objectIn(result.value))),
  ]);
}

/** One person's answer to one question. It has several values only if they are marked passages. */
function answerOf(values: Values[]): Json {
  const [value = {}] = values;
  if ('start' in value) {
    const labelsOf = (span: Values) => listIn(span.labels ?? span.hypertextlabels ?? span.paragraphlabels);
    return fieldsOfSpans(values.flatMap((span) => labelsOf(span).map((label) => ({ ...span, label }))));
  }
  if ('taxonomy' in value) return listIn(value.taxonomy).map((path) => listIn(path).join(' > '));
  if ('text' in value) return listIn(value.text).join('\n');
  return value.choices ?? value.rating ?? value.number ?? value.datetime ?? null;
}

/** The results in a cell of the flat export. A single choice or text is written as it is, and has none. */
function resultsIn(cell: Json | undefined): Values[] {
  const value = unpacked(cell);
  const results = isObject(value) ? [value] : objectsIn(value);
  return results.filter((result) => VALUE_KEYS.some((key) => key in result));
}

/** CSV, TSV and JSON-MIN: a row for each annotation, in which nothing tells an input from an answer. */
export const labelStudioRows: Recogniser = async (table, readSample) => {
  if (!hasColumns(table, 'annotation_id', 'annotator', 'lead_time')) return undefined;
  const sample = await readSample();
  const unannotated = sample.filter((values) => isBlank(values.annotation_id));
  const columns = table.columns
    .filter((name) => !BOOKKEEPING.test(name))
    .map((name) => profileOf(name, sample));
  const isGiven = (name: string) => unannotated.some((values) => !isBlank(cellOf(values, name)));
  const hasResults = (name: string) =>
    fieldName(name) !== 'text' && sample.some((values) => resultsIn(values[name]).length > 0);
  const isNested = (name: string) => sample.some((values) => unpacked(values[name]) instanceof Object);

  const wordy = columns.filter(({ name, numeric, id }) => !numeric && !id && !hasResults(name));
  const [longest] = wordy.toSorted((a, b) => b.length - a.length);
  const named = wordy.find(({ name }) => fieldName(name) === 'text');
  const texts = named ? [named] : wordy.filter((one) => one === longest || (!one.repeats && one.length > 30));
  const questions = columns
    .filter((column) => !texts.includes(column) && !isGiven(column.name))
    .filter(({ name, id, numeric }) => hasResults(name) || !(isNested(name) || (id && !numeric)))
    .map(({ name }) => name);
  // Of two long texts, one may be an annotator's comment. Then neither is an input unless the user names it.
  const given = texts.filter(({ name }) => texts.length === 1 || isGiven(name)).map(({ name }) => name);

  return {
    note: exportFrom('Label Studio'),
    inPlace: true,
    isInput: (column) => given.includes(column) || (!BOOKKEEPING.test(column) && isGiven(column)),
    sameText: (a, b) =>
      a.annotation_id !== b.annotation_id &&
      ['id', ...texts.slice(0, 1).map(({ name }) => name)].every(
        (name) => cellOf(a, name) === cellOf(b, name),
      ),
    read: (values) => ({
      submitted: !isBlank(values.annotation_id),
      answers: questions.map((name) => {
        const results = resultsIn(values[name]);
        return [name, results.length > 0 ? answerOf(results) : unpacked(values[name])];
      }),
    }),
  };
};
