/** The forms of runs that label rows. */
import { FIELD_NAMES } from '../../../lib/text/form-words.ts';
import { counted } from '../../../lib/text/layout.ts';
import { edited } from '../teach/procedure.ts';
import { type Field, lines, number, text, type Values } from './field.ts';
import { type Form, type FormState, TASK } from './form.ts';
import { UNSURE, unsureFrom } from './settings.ts';
import { shapeFields, shapeFrom, taskValues } from './shape.ts';

const LABELS: Field = { name: 'labels', label: FIELD_NAMES.labels, kind: 'lines', hint: 'One a line.' };

/** The shape of the answers and their classes, or a message that says what is missing. */
function answersFrom(values: Values) {
  const shape = shapeFrom(values);
  if (typeof shape === 'string' || shape.scale || shape.schema) return shape;
  const labels = lines(values.labels);
  return labels.length > 0 ? { ...shape, labels } : 'Add a file and its classes.';
}

const orNothing = <T>(given: T | string) => (typeof given === 'string' ? {} : given);

function labelledFile(name: string, label: string, values: Values): Field {
  return { name, label, kind: 'file', read: { ...orNothing(shapeFrom(values)), readAs: 'labelled' } };
}

function rowsFile({ values, taught }: FormState): Field {
  // Classes that came from the file tell nothing new about it.
  const known =
    values.labelsOf || lines(values.labels).length === 0 ? shapeFrom(values) : answersFrom(values);
  const read = { ...orNothing(known), inputColumns: taught?.inputColumns };
  return { name: 'data', label: 'Rows', kind: 'file', read };
}

export const teach: Form = {
  about: 'Finds the thinking steps and similar examples with which the student labels your rows best.',
  fields: ({ values }) => [
    labelledFile('train', 'Training rows', values),
    { ...labelledFile('test', 'Test rows', values), hint: 'Optional, for a before and after.' },
    ...shapeFields(values),
    TASK,
    {
      name: 'target',
      label: `${FIELD_NAMES.target}, %`,
      kind: 'percent',
      range: [50, 99.9],
      hint: 'Optional. Finds the confidence above which answers are this accurate, so that the rest can be sent on.',
    },
    {
      name: 'method',
      label: FIELD_NAMES.method,
      kind: ['proven', 'prts'],
      hint: 'proven tries steps and examples, and keeps what wins; prts follows the paper.',
    },
  ],
  request({ values, files: { train, test } }) {
    const [shape, target] = [shapeFrom(values), number(values.target)];
    if (!train) return 'Add a file of labelled rows.';
    if (typeof shape === 'string') return shape;
    return {
      command: 'teach',
      train,
      test,
      ...shape,
      task: text(values.task),
      // Shifting the point keeps 99.9 from becoming 0.9990000000000001.
      target: target && Number(`${target}e-2`),
      method: values.method === 'prts' ? 'prts' : undefined,
    };
  },
};

/** The teaching's procedure as the form now has it. A threshold holds only for the prompt that it was set on. */
function followed({ values, taught }: FormState) {
  if (!taught) return undefined;
  const procedure = edited(taught, { steps: values.steps ?? '', atOnce: !!values.atOnce });
  const taskIn = (given: Values) => JSON.stringify([text(given.task), answersFrom(given)]);
  const sameTask = taskIn(values) === taskIn(taskValues(taught));
  return sameTask ? procedure : { ...procedure, threshold: undefined };
}

const REASONING: Field = {
  name: 'reasoning',
  label: 'Have the student reason first, and keep that',
  kind: 'check',
};
const CONFIDENCE: Field = {
  name: 'confidence',
  label: 'Measure confidence, to review the unsure answers',
  kind: 'check',
};

export const classify: Form = {
  about: 'The student labels every row of a file, with taught steps or without.',
  fields(state) {
    const { values, taught } = state;
    const { examples, threshold } = followed(state) ?? {};
    const hint = [
      'Optional.',
      examples &&
        `${examples.show} of the run's ${counted(examples.rows.length, 'example')} are shown with each row.`,
      taught?.threshold && !threshold && "The teaching's threshold does not hold after an edit.",
    ];
    const atOnce: Field = { name: 'atOnce', label: 'Answer at once, without reasoning', kind: 'check' };
    return [
      rowsFile(state),
      ...shapeFields(values, [LABELS]),
      TASK,
      { name: 'steps', label: 'Steps', kind: 'lines', hint: hint.filter(Boolean).join(' ') },
      ...(text(values.steps) ? [atOnce] : threshold ? [] : [REASONING]),
      ...(threshold ? [UNSURE] : []),
      ...(threshold && unsureFrom(values) ? [] : [CONFIDENCE]),
    ];
  },
  request(state) {
    const { values, files } = state;
    const answers = answersFrom(values);
    if (typeof answers === 'string') return answers;
    if (!files.data) return 'Add a file.';
    const { descriptions, dateOrder, inputColumns, examples, threshold } = followed(state) ?? {};
    const steps = text(values.steps);
    return {
      command: 'classify',
      data: files.data,
      ...answers,
      ...{ descriptions, dateOrder, inputColumns, examples, threshold },
      task: text(values.task),
      steps,
      atOnce: steps && values.atOnce ? true : undefined,
      // Asking to keep reasoning where there is none would change the prompt.
      reasoning: (steps ? !values.atOnce : !threshold && values.reasoning) ? true : undefined,
      confidence: values.confidence ? true : undefined,
      unsure: threshold && unsureFrom(values),
    };
  },
};

export const pick: Form = {
  about: 'Finds the unlabelled rows that are most worth labelling.',
  fields: (state) => [
    rowsFile(state),
    ...shapeFields(state.values, [LABELS]),
    TASK,
    { name: 'count', label: 'Rows to pick', kind: 'whole', range: [1, 5000], hint: 'Optional.' },
    { name: 'labelled', label: 'Have the teacher label them', kind: 'check' },
  ],
  request({ values, files: { data } }) {
    const answers = answersFrom(values);
    if (typeof answers === 'string') return answers;
    if (!data) return 'Add a file.';
    const { task, count, labelled } = values;
    return {
      command: 'pick',
      data,
      ...answers,
      task: text(task),
      count: number(count),
      teacherLabels: !!labelled,
    };
  },
};

const METHODS = [
  ['default', 'default: the plain prompt'],
  ['auto', 'auto: think step by step'],
  ['its', "its: the teacher's initial steps"],
  ['prts', 'prts: steps revised as in the paper'],
  ['proven', 'proven: steps revised and validated'],
] as const;

export const experiment: Form = {
  about: 'Compares methods on one data set. For a larger grid, give "thinksteps experiment" a file.',
  fields: ({ values }) => [
    labelledFile('train', 'Training rows', values),
    { ...labelledFile('test', 'Test rows', values), columnsOf: 'train', hint: 'With the same columns.' },
    ...shapeFields(values),
    TASK,
    { name: 'repeats', label: 'Repeats', kind: 'whole', range: [1, 100], hint: 'Optional.' },
    ...METHODS.map(([name, label]): Field => ({ name: `method:${name}`, label, kind: 'check' })),
  ],
  request({ values, files: { train, test } }) {
    const methods = METHODS.flatMap(([method]) => (values[`method:${method}`] ? { method } : []));
    if (!train || !test || methods.length === 0) return 'Add both files and choose some methods.';
    const shape = shapeFrom(values);
    if (typeof shape === 'string') return shape;
    const { file, ...columns } = train;
    const datasets = [{ train: file, test: test.file, ...columns, ...shape, task: text(values.task) }];
    return { command: 'experiment', experiment: { datasets, methods, repeats: number(values.repeats) } };
  },
};
