import { InputError } from '../errors.ts';
import { isObject, type Json } from '../json.ts';
import {
  exportFrom,
  fieldsOfSpans,
  hasColumns,
  type Reading,
  type Recogniser,
  spellingIn,
} from './export-reader.ts';
import { fieldName, isLabelName } from './names.ts';
import { fieldsOf, listIn, objectIn, objectsIn, unpacked } from './nested.ts';
import { cellText, excerpt, isBlank, type Values } from './row.ts';

const BOOKKEEPING =
  /^(?:id|external_id|_server_id|status|inserted_at|updated_at|(?:metadata|vectors?)(?:\..*)?|.*[.-](?:responses|suggestion)(?:[.-].*)?)$/i;

interface Response {
  question: string;
  value?: Json;
  status?: Json;
}

const NOT_SUBMITTED = 'a response is a draft or was discarded, and was not used';

/** `records.to_json`: each record has its `fields`, and its `responses` by question. */
export const argillaRecords: Recogniser = (table) => {
  if (!hasColumns(table, 'fields', 'responses', 'suggestions')) return undefined;
  return {
    note: exportFrom('Argilla'),
    isInput: (column) => column.startsWith('fields.') || isLabelName(column),
    read(record) {
      const answers = Object.entries(objectIn(record.responses)).flatMap(([question, responses]) =>
        objectsIn(responses).map(({ value }) => answerTo(question, value, objectIn(record.fields))),
      );
      const unfinished = record.status === 'pending' && answers.length > 0;
      const remark = unfinished ? 'the record is still pending, so a response may be a draft' : undefined;
      return { inputs: fieldsOf('fields', record.fields), answers, remark };
    },
  };
};

/** `to_hub` and `to_datasets`: a column for each field, and `QUESTION.responses` with everyone's answers. */
export const argillaColumns: Recogniser = (table) => {
  if (!table.columns.some((name) => /\.(?:responses\.users|suggestion)$/i.test(name))) return undefined;
  const questions = table.columns.flatMap((column) => {
    const question = /^(.+)\.responses$/i.exec(column)?.[1];
    return question ? { question, column, status: spellingIn(table, `${column}.status`) ?? '' } : [];
  });
  return {
    note: exportFrom('Argilla'),
    isInput: (column) => !BOOKKEEPING.test(column),
    read: (values) =>
      submittedOf(
        values,
        questions.flatMap(({ question, column, status }) => {
          const statuses = listIn(values[status]);
          const responses = responsesIn(values[column]);
          return responses.map((value, at) => ({ question, value, status: statuses[at] }));
        }),
      ),
  };
};

/** Argilla 1's feedback data sets: a column for each question, with a list of `{value, status}`. */
export const argillaFeedback: Recogniser = (table) => {
  const questions = table.columns.filter((name) => hasColumns(table, `${name}-suggestion-metadata`));
  if (questions.length === 0) return undefined;
  return {
    note: exportFrom('Argilla'),
    inPlace: true,
    isInput: (column) => !BOOKKEEPING.test(column),
    read: (values) =>
      submittedOf(
        values,
        questions.flatMap((question): Response[] => {
          const cell = unpacked(values[question]);
          // In a file that we wrote, the column already holds the answer.
          if (objectsIn(cell).length === 0) return cellText(cell) === '[]' ? [] : [{ question, value: cell }];
          return objectsIn(cell).map(({ value, status }) => ({ question, value, status }));
        }),
      ),
  };
};

function responsesIn(cell: Json | undefined): Json[] {
  if (isBlank(cell) || Array.isArray(unpacked(cell))) return listIn(cell);
  const message = `${excerpt(cellText(cell))} is not a list of responses. Export the records as JSON Lines or Parquet.`;
  throw new InputError('invalid_label', message);
}

function submittedOf(fields: Values, responses: Response[]): Reading {
  const submitted = responses.filter(({ status }) => status !== 'draft' && status !== 'discarded');
  return {
    answers: submitted.map(({ question, value }) => answerTo(question, value, fields)),
    remark: submitted.length < responses.length ? NOT_SUBMITTED : undefined,
  };
}

function answerTo(question: string, value: Json | undefined, fields: Values): [string, Json] {
  const spans = Array.isArray(value) ? value.filter(isObject).filter((span) => 'start' in span) : [];
  if (spans.length === 0) return [question, value ?? null];
  // The export does not say which field the passages were marked in.
  const texts = Object.entries(fields).filter(([name]) => !BOOKKEEPING.test(name));
  const marked = texts.length === 1 ? texts[0] : texts.find(([name]) => fieldName(name) === 'text');
  return [question, marked ? fieldsOfSpans(spans, marked[1]) : null];
}
