import { InputError } from '../../errors.ts';
import { cellText } from '../../files/row.ts';
import { isObject, type Json } from '../../json.ts';
import { counted, oneLine } from '../../text/layout.ts';
import { deniesList } from '../hedges.ts';
import { lastJson, parsed, printJson, statedPart } from '../json-reply.ts';
import { ONE_STRATUM, type Shape } from '../shape.ts';
import type { ShapeSettings } from '../task.ts';
import { fieldScoring } from './field-scores.ts';
import { orderOf } from './read-date.ts';
import { keyOf, type Reading, readObject } from './read-value.ts';
import { askedSchema, type Field, fieldLines, fieldsOf, SchemaFault } from './schema.ts';

type Fields = [string, Field][];

/** A schema is read once, however many shapes are made of it. */
const known = new WeakMap<object, Fields | SchemaFault>();

function readSchema(schema: Record<string, unknown>): Fields | SchemaFault {
  try {
    if (!known.has(schema)) known.set(schema, fieldsOf(schema));
  } catch (error) {
    if (!(error instanceof SchemaFault)) throw error;
    known.set(schema, error);
  }
  return known.get(schema) ?? [];
}

/** A reply's object: JSON, a line for each field, or if the one field is not free text, its bare value. */
function objectIn(reply: string, fields: Fields): Record<string, Json> | undefined {
  const keys = fields.map(([name]) => keyOf(name));
  const isOurs = (value: Json | undefined): value is Record<string, Json> =>
    isObject(value) && Object.keys(value).some((name) => keys.includes(keyOf(name)));
  const json = lastJson(reply);
  if (isOurs(json)) return json;
  const [wrapped, another] = typeof json === 'object' && json !== null ? Object.values(json) : [];
  if (another === undefined && isOurs(wrapped)) return wrapped;

  const [[name = '', field] = []] = fields;
  if (fields.length === 1 && field && (field.type !== 'string' || field.enum)) {
    if (json !== undefined && field.items)
      return Array.isArray(json) && !deniesList(reply) ? { [name]: json } : undefined;
    const stated = statedPart(reply);
    return stated === '' || /[{}]/.test(stated) ? undefined : { [name]: stated };
  }
  if (/^\s*[{[]|^```/m.test(reply)) return undefined;
  const lines = [...reply.matchAll(/^[-*• ]*([^:*\n]{1,100})\**:\**(.*)$/gm)];
  const listed = Object.fromEntries(lines.map(([, key = '', value = '']) => [key, value]));
  return keys.every((key) => Object.keys(listed).map(keyOf).includes(key)) ? listed : undefined;
}

/** The answer is an object that a JSON Schema describes, and each of its fields is right or wrong on its own. */
export function fields({ schema, dateOrder }: ShapeSettings): Shape | undefined {
  if (!schema) return undefined;
  const read = readSchema(schema);
  const all = read instanceof SchemaFault ? [] : read;
  const names = all.map(([name]) => name);
  const { marksOf, score, scorer, sums } = fieldScoring(all, dateOrder);
  const form = `one line of JSON with ${names.length > 1 ? 'the keys' : 'the key'} ${names.map((name) => JSON.stringify(name)).join(', ')}`;

  function answerIn(object: Json | undefined, isTruth = false) {
    if (!isObject(object)) return { faults: ['It holds no JSON object with the fields.'] };
    const reading: Reading = { dateOrder, isTruth, faults: [] };
    return { answer: JSON.stringify(readObject(object, all, reading)), faults: reading.faults };
  }

  return {
    check(where) {
      if (read instanceof SchemaFault)
        throw new InputError('invalid_schema', `${where}: the schema ${read.message}`);
    },
    noun: 'fields',
    prompt: {
      options: `Fields:\n${fieldLines(all).join('\n')}`,
      format: `${form}.`,
      followUp: `Reply again with ${form}, and nothing else.`,
    },
    schema: askedSchema({ type: 'object', optional: false, fields: all }),
    tokens: { likely: 20 * all.length, most: Math.min(2048, 512 + 64 * all.length) },
    print: (answer) => printJson(JSON.parse(answer)),
    toJson: (answer) => JSON.parse(answer),

    readReply(reply) {
      const { answer = null, faults } = answerIn(objectIn(reply, all));
      return faults.length > 0 ? null : answer;
    },
    whyUnread: (reply) => answerIn(objectIn(reply, all)).faults.slice(0, 3).join(' '),

    inFile: {
      kind: 'fields',
      names: ['fields', 'answer', 'expected', 'output'],
      fields: names,
      nested: {
        form: `a JSON object with the fields ${oneLine(names.join(', '), 100)}`,
        classesIn: (cell) =>
          isObject(parsed(cell)) && (cell === '{}' || objectIn(cell, all)) ? [] : undefined,
      },
    },
    readTruth: (label) => answerIn(parsed(label), true).answer,
    meet(labels, path) {
      const truths = labels.map((label) => answerIn(parsed(label), true));
      const dates = all
        .filter(([, { type, items }]) => (items?.type ?? type) === 'date')
        .flatMap(([name]) => truths.flatMap(({ answer = '{}' }) => JSON.parse(answer)[name] ?? []));
      const faults = truths.flatMap((truth) => truth.faults);
      const warning = `${path}: at least ${counted(faults.length, 'label')} cannot be right in any answer. The first: ${faults[0]}`;
      return {
        settings: { dateOrder: dateOrder ?? orderOf(dates.map(cellText)) },
        warnings: faults.length > 0 ? [warning] : [],
      };
    },

    score,
    mistakes(answer, truth) {
      if (answer === null) return [{ kind: 'no readable answer' }];
      const shown = (object: string, name: string) =>
        oneLine(JSON.stringify(JSON.parse(object)[name] ?? null), 200);
      const marks = marksOf(answer, truth);
      return names
        .filter((_, i) => !marks[i])
        .map((name) => ({
          kind: `wrong ${name}`,
          detail: `${shown(answer, name)} for ${shown(truth, name)}`,
        }));
    },
    ...ONE_STRATUM,
    metric: { measure: 'field-accuracy', sums },
    scorer,
  };
}
