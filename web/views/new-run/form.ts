import type { RunRequest } from '../../../lib/features/index.ts';
import type { StepsFile } from '../../../lib/procedures/procedure.ts';
import type { Field, Files, Values } from './field.ts';

export interface FormState {
  values: Values;
  files: Files;
  /** What the teaching that the form starts from gave. */
  taught?: StepsFile;
  /** The names of the inputs that the script reads. */
  inputs: string[];
}

export interface Form {
  about: string;
  fields(state: FormState): Field[];
  /** The request, or a message that says what is missing. */
  request(state: FormState): RunRequest | string;
}

export const TASK: Field = {
  name: 'task',
  label: 'Task',
  hint: 'Optional. For example: Which team should get this ticket?',
};
