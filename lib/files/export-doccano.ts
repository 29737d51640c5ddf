import { isObject, type Json } from '../json.ts';
import { exportFrom, fieldsOfSpans, hasColumns, type Recogniser, type Span } from './export-reader.ts';
import { listIn, unpacked } from './nested.ts';

const ANSWERS = ['label', 'cats', 'entities'];

/** Rows of `id`, `text`, the labels and `Comments`. Before version 1.7, the text was called `data`. */
export const doccano: Recogniser = (table) => {
  const { columns } = table;
  const questions = ANSWERS.filter((name) => hasColumns(table, name));
  const text = hasColumns(table, 'text') ? 'text' : 'data';
  const afterLabels = columns[columns.indexOf('Comments') - 1] ?? '';
  const fits = text === 'text' ? [...ANSWERS, 'relations'].includes(afterLabels) : columns.at(-1) === 'label';
  if (!fits || columns[0] !== 'id' || columns[1] !== text) return undefined;
  return {
    note: exportFrom('doccano'),
    inPlace: true,
    isInput: (column) => !['Comments', 'relations'].includes(column),
    read: (values) => ({ answers: questions.map((name) => [name, answerOf(values[name], values[text])]) }),
  };
};

function answerOf(cell: Json | undefined, text: Json | undefined): Json {
  const value = unpacked(cell);
  // In CSV, "#" joins a row's labels. One at the end or beside a space is part of a name, as in "C#".
  if (typeof value === 'string') return value.trim() === '' ? null : value.split(/(?<=\S)#(?=[^\s#])/);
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
