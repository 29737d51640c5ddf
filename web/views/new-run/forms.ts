import type { DataFile } from '../../../lib/engine/requests.ts';
import type { RunRequest } from '../../../lib/features/index.ts';
import { parseScript } from '../../../lib/lwt/parse.ts';
import { PROBLEM_NAMES } from '../../../lib/lwt/problems/problem.ts';
import { inputsOf } from '../../../lib/lwt/references.ts';
import type { Field, Values } from './field.ts';
import { shapeFields, shapeFrom } from './shape.ts';

export type Command = RunRequest['command'];
export type Files = Partial<Record<string, DataFile>>;

interface Form {
  about: string;
  fields(values: Values, files: Files): Field[];
  /** The request, or a message that says what is missing. */
  request(values: Values, files: Files): RunRequest | string;
}

const text = (value: string | undefined) => value?.trim() || undefined;
const number = (value: string | undefined) => (text(value) ? Number(value) : undefined);
const list = (value = '', separator = '\n') => value.split(separator).flatMap((item) => text(item) ?? []);

const TASK: Field = {
  name: 'task',
  label: 'Task',
  hint: 'Optional. For example: Which team should get this ticket?',
};
const LABELS: Field = { name: 'labels', label: 'Classes', kind: 'lines', hint: 'One a line.' };
const TRAIN: Field = { name: 'train', label: 'Training rows', kind: 'file' };
const DATA: Field = { name: 'data', label: 'Rows', kind: 'file' };

/** The shape of the answers and their classes, or a message that says what is missing. */
function answersFrom(values: Values) {
  const shape = shapeFrom(values);
  if (typeof shape === 'string' || shape.scale || shape.schema) return shape;
  return list(values.labels).length > 0
    ? { ...shape, labels: list(values.labels) }
    : 'Add a file and its classes.';
}

function inputNames(script = ''): string[] {
  try {
    return inputsOf(parseScript(script));
  } catch {
    // The estimate says what is wrong with the script.
    return ['input'];
  }
}

export const FORMS: Record<Command, Form> = {
  teach: {
    about: 'Finds the thinking steps and similar examples with which the student labels your rows best.',
    fields: (values) => [
      TRAIN,
      { name: 'test', label: 'Test rows', kind: 'file', hint: 'Optional, for a before and after.' },
      ...shapeFields(values),
      TASK,
      {
        name: 'method',
        label: 'Method',
        kind: ['proven', 'prts'],
        hint: 'proven tries steps and examples, and keeps what wins; prts follows the paper.',
      },
    ],
    request({ task, method, ...values }, { train, test }) {
      const shape = shapeFrom(values);
      if (!train) return 'Add a file of labelled rows.';
      if (typeof shape === 'string') return shape;
      return {
        command: 'teach',
        train,
        test,
        ...shape,
        task: text(task),
        method: method === 'prts' ? method : undefined,
      };
    },
  },
  classify: {
    about: 'The student labels every row of a file, with taught steps or without.',
    fields: ({ shown = '', ...values }) => [
      DATA,
      ...shapeFields(values, [LABELS]),
      TASK,
      { name: 'steps', label: 'Steps', kind: 'lines', hint: `Optional. ${shown}`.trim() },
    ],
    request({ task, steps, taught = '{}', ...values }, { data }) {
      const answers = answersFrom(values);
      if (typeof answers === 'string') return answers;
      if (!data) return 'Add a file.';
      return {
        command: 'classify',
        data,
        ...answers,
        ...JSON.parse(taught),
        task: text(task),
        steps: text(steps),
      };
    },
  },
  pick: {
    about: 'Finds the unlabelled rows that are most worth labelling.',
    fields: (values) => [
      DATA,
      ...shapeFields(values, [LABELS]),
      TASK,
      { name: 'count', label: 'Rows to pick', kind: 'number', hint: 'Optional.' },
      { name: 'labelled', label: 'Have the teacher label them', kind: 'check' },
    ],
    request({ task, count, labelled, ...values }, { data }) {
      const answers = answersFrom(values);
      if (typeof answers === 'string') return answers;
      if (!data) return 'Add a file.';
      return {
        command: 'pick',
        data,
        ...answers,
        task: text(task),
        count: number(count),
        teacherLabels: !!labelled,
      };
    },
  },
  solve: {
    about: 'A planner writes a script for one problem, and the student runs its steps.',
    fields: () => [
      { name: 'query', label: 'Query', kind: 'lines' },
      { name: 'problem', label: 'Kind of problem', kind: ['general', ...PROBLEM_NAMES] },
    ],
    request: ({ query, problem }) =>
      query?.trim()
        ? { command: 'solve', query, task: PROBLEM_NAMES.find((name) => name === problem) }
        : 'Write a query.',
  },
  'script run': {
    about: 'Runs a script on one input or on a file. A prompt that was answered before costs nothing again.',
    fields: ({ script }, { rows }) => [
      { name: 'script', label: 'Script', kind: 'code' },
      ...inputNames(script).map(
        (name): Field => ({
          name: `input:${name}`,
          label: `{(${name})}`,
          kind: 'lines',
          hint: rows && 'Leave it empty to read it from the file.',
        }),
      ),
      { name: 'rows', label: 'Rows', kind: 'file', hint: 'Optional, to run the script on each row.' },
    ],
    request({ script, ...values }, { rows }) {
      if (!script?.trim()) return 'Write a script.';
      const given = inputNames(script).map((name) => [name, values[`input:${name}`] ?? '']);
      const inputs = Object.fromEntries(given.filter(([, value]) => value || !rows));
      return { command: 'script run', script, inputs, rows };
    },
  },
  'script teach': {
    about: 'A teacher writes one script from queries with their answers, and revises it where it fails.',
    fields: () => [
      { ...TRAIN, label: 'Queries and answers' },
      { ...TASK, hint: 'Optional.' },
    ],
    request: ({ task }, { train }) =>
      train ? { command: 'script teach', train, task: text(task) } : 'Add a file of queries and answers.',
  },
  experiment: {
    about: 'Compares methods on one data set. For a larger grid, give "thinksteps experiment" a file.',
    fields: (values) => [
      TRAIN,
      { name: 'test', label: 'Test rows', kind: 'file' },
      ...shapeFields(values),
      TASK,
      { name: 'repeats', label: 'Repeats', kind: 'number', hint: 'Optional.' },
      ...METHODS.map(([name, label]): Field => ({ name: `method:${name}`, label, kind: 'check' })),
    ],
    request(values, { train, test }) {
      const methods = METHODS.flatMap(([method]) => (values[`method:${method}`] ? { method } : []));
      if (!train || !test || methods.length === 0) return 'Add both files and choose some methods.';
      const dataset = { ...test, ...train, file: undefined, train: train.file, test: test.file };
      const shape = shapeFrom(values);
      if (typeof shape === 'string') return shape;
      const datasets = [{ ...dataset, ...shape, task: text(values.task) }];
      return { command: 'experiment', experiment: { datasets, methods, repeats: number(values.repeats) } };
    },
  },
};

const METHODS = [
  ['default', 'default: the plain prompt'],
  ['auto', 'auto: think step by step'],
  ['its', "its: the teacher's initial steps"],
  ['prts', 'prts: steps revised as in the paper'],
  ['proven', 'proven: steps revised and validated'],
] as const;

export const SETTINGS: Field[] = [
  { name: 'budget', label: 'Budget, $', kind: 'number' },
  { name: 'teacher', label: 'Teacher' },
  { name: 'student', label: 'Student' },
  {
    name: 'prices',
    label: 'Prices',
    hint: 'For a model with no known price: MODEL=IN/OUT, in dollars per million tokens.',
  },
];

export const settingsOf = ({ budget, teacher, student, prices }: Values) => ({
  budget: number(budget),
  teacher: text(teacher),
  student: text(student),
  prices: list(prices, ','),
});
