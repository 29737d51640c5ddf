import type { RequestSettings } from '../../../lib/engine/requests.ts';
import { FIELD_NAMES } from '../../../lib/text/form-words.ts';
import { dollarsTyped, type Field, lines, number, text, type Values } from './field.ts';

export const BUDGET: Field = {
  name: 'budget',
  label: `${FIELD_NAMES.budget}, $`,
  kind: 'money',
  range: [0, 1e6],
};

export const SETTINGS: Field[] = [
  BUDGET,
  { name: 'teacher', label: FIELD_NAMES.teacher },
  { name: 'student', label: FIELD_NAMES.student },
  {
    name: 'prices',
    label: FIELD_NAMES.price,
    kind: 'lines',
    hint: 'For a model with no known price, a line such as my-model=0.10/0.50: dollars per million tokens in and out.',
  },
  { name: 'concurrency', label: FIELD_NAMES.concurrency, kind: 'whole', range: [1, 1024] },
  { name: 'afresh', label: `${FIELD_NAMES['no-cache']}, reusing no stored reply`, kind: 'check' },
  { name: 'flex', label: `${FIELD_NAMES.flex}: slower and cheaper`, kind: 'check' },
];

export const settingsFrom = (values: Values): RequestSettings => ({
  budget: number(values.budget),
  teacher: text(values.teacher),
  student: text(values.student),
  prices: lines(values.prices),
  concurrency: number(values.concurrency),
  cache: values.afresh ? false : undefined,
  flex: values.flex ? true : undefined,
});

export const settingsValues = (settings: RequestSettings): Values => ({
  budget: settings.budget === undefined ? '' : dollarsTyped(settings.budget),
  teacher: settings.teacher,
  student: settings.student,
  prices: settings.prices?.join('\n'),
  concurrency: settings.concurrency?.toString(),
  afresh: settings.cache === false ? 'yes' : '',
  flex: settings.flex ? 'yes' : '',
});

/** What other work on a run's procedure takes from that run. Its budget was meant for other work. */
export const modelsOf = ({ teacher, student, prices }: RequestSettings) => ({ teacher, student, prices });

const UNSURE_CHOICES = ['are kept', 'go to the teacher', 'are left for a person'];

export const UNSURE: Field = {
  name: 'unsure',
  label: FIELD_NAMES.unsure,
  kind: UNSURE_CHOICES,
  hint: 'Those under the threshold that the teaching set.',
};

export const unsureFrom = ({ unsure = '' }: Values) =>
  ([undefined, 'teacher', 'blank'] as const)[UNSURE_CHOICES.indexOf(unsure)];
