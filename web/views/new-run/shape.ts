import type { Task } from '../../../lib/answers/task.ts';
import type { DataCheck } from '../../../lib/features/check-data.ts';
import { FIELD_NAMES } from '../../../lib/text/form-words.ts';
import type { Field, Values } from './field.ts';

type Shape = Pick<DataCheck, 'multiLabel' | 'scale' | 'schema'>;

const SHAPE: Field = {
  name: 'shape',
  label: FIELD_NAMES['multi-label'],
  kind: ['one class', 'tags', 'a grade', 'fields'],
};
const GRADES: Field[] = [
  { name: 'lowest', label: 'Lowest grade', kind: 'whole', hint: 'For example, 1.' },
  { name: 'highest', label: 'Highest grade', kind: 'whole', hint: 'For example, 5.' },
];
const SCHEMA: Field = {
  name: 'schema',
  label: FIELD_NAMES.schema,
  kind: 'code',
  hint: 'A JSON Schema, such as {"type": "object", "properties": {"total": {"type": "number"}}}.',
};

/** The form's fields for the shape of an answer. `classes` is for a form that cannot take them from its file. */
export const shapeFields = ({ shape }: Values, classes: Field[] = []): Field[] => [
  SHAPE,
  ...(shape === 'a grade' ? GRADES : shape === 'fields' ? [SCHEMA] : classes),
];

/** The shape that a form's values give, or a message that says what is missing. */
export function shapeFrom({ shape, lowest = '', highest = '', schema = '' }: Values): Shape | string {
  if (shape === 'a grade') {
    const isGiven = [lowest, highest].every((grade) => /^\s*-?\d+\s*$/.test(grade));
    return isGiven
      ? { scale: { min: Number(lowest), max: Number(highest) } }
      : 'Give both grades as whole numbers.';
  }
  if (shape !== 'fields') return shape === 'tags' ? { multiLabel: true } : {};
  try {
    return { schema: JSON.parse(schema) };
  } catch {
    return 'Give the schema as JSON.';
  }
}

function shapeValues({ multiLabel, scale, schema }: Shape): Values {
  if (scale) return { shape: 'a grade', lowest: `${scale.min}`, highest: `${scale.max}` };
  return schema
    ? { shape: 'fields', schema: JSON.stringify(schema, null, 2) }
    : multiLabel
      ? { shape: 'tags' }
      : {};
}

export const taskValues = (task: Task): Values => ({
  ...shapeValues(task),
  task: task.task,
  labels: task.labels.join('\n'),
});
