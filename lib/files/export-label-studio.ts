import { groups } from 'd3-array';
import { isObject, type Json } from '../json.ts';
import { exportFrom, fieldsOfSpans, hasColumns, type Reading, type Recogniser } from './export-reader.ts';
import { isLabelName } from './names.ts';
import { fieldsOf, listIn, objectIn, objectsIn, unpacked } from './nested.ts';
import { cellText, type Values } from './row.ts';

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
export function answerOf(values: Values[]): Json {
  const [value = {}] = values;
  if ('start' in value) {
    const labelsOf = (span: Values) => listIn(span.labels ?? span.hypertextlabels ?? span.paragraphlabels);
    return fieldsOfSpans(values.flatMap((span) => labelsOf(span).map((label) => ({ ...span, label }))));
  }
  if ('taxonomy' in value) return listIn(value.taxonomy).map((path) => listIn(path).join(' > '));
  if ('text' in value) return listIn(value.text).join('\n');
  return value.choices ?? value.rating ?? value.number ?? value.datetime ?? null;
}
