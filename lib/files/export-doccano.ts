import { isObject, type Json } from '../json.ts';
import { exportFrom, fieldsOfSpans, type Recogniser, type Span, spellingIn } from './export-reader.ts';
import { nameKey } from './names.ts';
import { listIn, unpacked } from './nested.ts';
import { cellText, type Values } from './row.ts';

const ANSWERS = ['label', 'cats', 'entities'];

/** In CSV, "#" joins a row's labels. One at the end or beside a space is part of a name, as in "C#". */
const JOIN = /(?<=\S)#(?=[^\s#])/;

/** Rows of `id`, `text`, the labels and `Comments`. Older versions call the text `data`. */
export const doccano: Recogniser = async (table, sample) => {
  const keys = table.columns.map(nameKey);
  const questions = table.columns.filter((name) => ANSWERS.includes(nameKey(name)));
  const text = spellingIn(table, 'text') ?? spellingIn(table, 'data');
  if (text === undefined || questions.length === 0 || !keys.includes('id')) return undefined;
  const isOld = nameKey(text) === 'data';
  if (!isOld && !keys.includes('comments')) return undefined;
  // These names are common, so they must also be in doccano's order, unless some labels are joined in its way.
  const lastAnswer = isOld ? keys.at(-1) : keys[keys.indexOf('comments') - 1];
  const inOrder =
    keys[0] === 'id' && keys[1] === nameKey(text) && [...ANSWERS, 'relations'].includes(lastAnswer ?? '');
  const joins = (values: Values) => questions.some((name) => JOIN.test(cellText(values[name])));
  if (!inOrder && !(await sample()).some(joins)) return undefined;
  return {
    note: exportFrom('doccano'),
    inPlace: true,
    isInput: (column) => !['comments', 'relations'].includes(nameKey(column)),
    read: (values) => ({ answers: questions.map((name) => [name, answerOf(values[name], values[text])]) }),
  };
};

function answerOf(cell: Json | undefined, text: Json | undefined): Json {
  const value = unpacked(cell);
  if (typeof value === 'string') return value.trim() === '' ? null : value.split(JOIN);
  if (!Array.isArray(value)) return value;
  // Rows that nobody has opened are exported too, with an empty list.
  if (value.length === 0) return null;
  return value.every((item) => item instanceof Object) ? fieldsOfSpans(value.map(spanOf), text) : value;
}

function spanOf(item: Json): Span {
  if (isObject(item)) return { start: item.start_offset, end: item.end_offset, label: item.label };
  const [start, end, label] = listIn(item);
  return { start, end, label };
}
