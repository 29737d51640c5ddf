import type { Json } from '../json.ts';
import { exportFrom, fieldsOfSpans, hasColumns, type Reading, type Recogniser } from './export-reader.ts';
import { listIn, objectsIn } from './nested.ts';
import { cellText, isBlank, type Values } from './row.ts';

const BOOKKEEPING =
  /^(?:_.*|answer|accept|options|spans|tokens|relations|config|meta|score|priority|flagged|versions|sessions|view_id|user_input)$/;

/** What `prodigy db-out` writes. Each row is a question, and its `answer` is accept, reject or ignore. */
export const prodigy: Recogniser = async (table, sample) => {
  if (!hasColumns(table, 'answer')) return undefined;
  const hashed = hasColumns(table, '_input_hash') || hasColumns(table, '_task_hash');
  const isVerdict = ({ answer }: Values) => ['accept', 'reject', 'ignore'].includes(cellText(answer));
  const asksSomething = ['accept', 'label', 'spans'].some((name) => hasColumns(table, name));
  if (!hashed && !(asksSomething && (await sample()).every(isVerdict))) return undefined;

  // Without options, a row asks whether its `label` applies. If all ask about one label, a rejection is an answer too.
  const asked = new Set<string>();
  if (hasColumns(table, 'label') && !hasColumns(table, 'accept')) {
    for await (const { values } of table.rows()) if (asked.add(cellText(values.label)).size > 1) break;
  }
  // `pick` keeps Prodigy's label as "input_label", and its own "label" is then a real one.
  const ownLabel = !hasColumns(table, 'input_label');
  return {
    note: exportFrom('Prodigy'),
    isInput: (column) => !BOOKKEEPING.test(column) && !(ownLabel && column === 'label'),
    read(values): Reading {
      const { answer, label } = values;
      if (answer === 'accept') return { answers: acceptedIn(values), submitted: true };
      if (answer === 'reject' && asked.size === 1)
        return { answers: [['accepted', `not ${cellText(label)}`]] };
      return { answers: [], remark: 'the question was rejected or ignored, which gives no label' };
    },
  };
};

function acceptedIn(values: Values): Reading['answers'] {
  const { accept, label, options, spans, text } = values;
  // An option whose id is a number has its name as its text, unless that is a rating such as "5 stars".
  const nameOf = (id: Json) => {
    const name = typeof id === 'number' && objectsIn(options).find((option) => option.id === id)?.text;
    return typeof name === 'string' && !name.includes(String(id)) ? name : id;
  };
  if (!isBlank(accept)) return [['accepted', listIn(accept).map(nameOf)]];
  if (!isBlank(label)) return [['accepted', label ?? null]];
  return isBlank(spans) ? [] : [['accepted', fieldsOfSpans(objectsIn(spans), text)]];
}
