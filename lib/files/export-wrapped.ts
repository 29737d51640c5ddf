import { isObject } from '../json.ts';
import type { Recogniser } from './export-reader.ts';
import { holdsAnswers } from './giveaways.ts';
import { isTextName } from './names.ts';
import { fieldsOf, objectIn } from './nested.ts';
import { listOf } from './row.ts';

/**
 * Rows whose text is inside an object, as in `{"row": {"text": …, "label": …}}` from Hugging Face's viewer. The
 * object is opened up if it holds the label too, or only the text. Any other object can be an input as it is.
 */
export const wrappedRows: Recogniser = async ({ columns, format }, readSample) => {
  if (!['json', 'jsonl', 'parquet'].includes(format)) return undefined;
  const sample = await readSample();
  const objects = columns.filter((name) => sample.some((values) => isObject(values[name])));
  const hasText = (name: string) => sample.some((values) => typeof values[name] === 'string');
  if (columns.filter(isTextName).some(hasText)) return undefined;
  const onlyText = (name: string) =>
    sample.every((values) => `${Object.keys(objectIn(values[name]))}` === 'text');
  const wrappers = objects.filter((name) => onlyText(name) || holdsAnswers(name, sample));
  if (wrappers.length === 0) return undefined;
  return {
    note: `The fields of ${listOf(wrappers)} were read as columns.`,
    isInput: (column) => !wrappers.includes(column),
    read: (values) => ({
      inputs: Object.assign({}, ...wrappers.map((name) => fieldsOf(name, values[name]))),
      answers: [],
    }),
  };
};
