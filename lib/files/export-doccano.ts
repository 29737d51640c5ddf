import { isObject, type Json } from '../json.ts';
import { exportFrom, fieldsOfSpans, type Recogniser, type Span } from './export-reader.ts';
import { nameKey } from './names.ts';
import { listIn, unpacked } from './nested.ts';

const ANSWERS = ['label', 'cats', 'entities'];

/** Rows of `id`, `text`, the labels and `Comments`. Older versions call the text `data`. */
export const doccano: Recogniser = (table) => {
  const keys = table.columns.map(nameKey);
  const questions = table.columns.filter((name) => ANSWERS.includes(nameKey(name)));
  const isCurrent =
    keys[1] === 'text' && [...ANSWERS, 'relations'].includes(keys[keys.indexOf('comments') - 1] ?? '');
  const isOld = keys[1] === 'data' && keys.at(-1) === 'label' && !keys.includes('text');
  if (keys[0] !== 'id' || !(isCurrent || isOld)) return undefined;
  const text = table.columns[1] ?? '';
  return {
    note: exportFrom('doccano'),
    inPlace: true,
    isInput: (column) => !['comments', 'relations'].includes(nameKey(column)),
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
