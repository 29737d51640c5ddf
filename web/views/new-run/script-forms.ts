/** The forms of runs that write or follow a script. */
import { PROBLEM_NAMES } from '../../../lib/lwt/problems/problem.ts';
import { FIELD_NAMES } from '../../../lib/text/form-words.ts';
import { type Field, text } from './field.ts';
import { type Form, type FormState, TASK } from './form.ts';

export const solve: Form = {
  about: 'A planner writes a script for one problem, and the student runs its steps.',
  fields: () => [
    { name: 'query', label: 'Query', kind: 'lines' },
    { name: 'problem', label: 'Kind of problem', kind: ['general', ...PROBLEM_NAMES] },
  ],
  request: ({ values: { query, problem } }) =>
    query?.trim()
      ? { command: 'solve', query, task: PROBLEM_NAMES.find((name) => name === problem) }
      : 'Write a query.',
};

/** The inputs that have been filled in. */
function givenInputs({ values, inputs }: FormState): Record<string, string> {
  const all = inputs.map((name) => [name, values[`input:${name}`] ?? ''] as const);
  return Object.fromEntries(all.filter(([, value]) => text(value)));
}

export const scriptRun: Form = {
  about: 'Runs a script on one input or on a file. A prompt that was answered before costs nothing again.',
  fields(state) {
    const { values, files, inputs } = state;
    const hint = files.rows || values.rowsOf ? 'Leave it empty to read it from the file.' : undefined;
    return [
      { name: 'script', label: 'Script', kind: 'code' },
      ...inputs.map((name): Field => ({ name: `input:${name}`, label: `{(${name})}`, kind: 'lines', hint })),
      {
        name: 'rows',
        label: 'Rows',
        kind: 'file',
        hint: 'Optional, to run the script on each row.',
        // Any other input is the column of its own name.
        chooses: inputs.includes('input') && !text(values['input:input']) ? ['text'] : [],
        read: text(values.script)
          ? { script: values.script, inputs: givenInputs(state) }
          : { readAs: 'columns' },
      },
    ];
  },
  request(state) {
    const [{ script, rowsOf }, { rows }] = [state.values, state.files];
    if (!script?.trim()) return 'Write a script.';
    const inputs = givenInputs(state);
    const blank = state.inputs.find((name) => !Object.hasOwn(inputs, name));
    if (blank !== undefined && !rows && !rowsOf) return `Fill in {(${blank})}, or add a file.`;
    return { command: 'script run', script, inputs, rows, rowsOf: text(rowsOf) };
  },
};

const ORDERS = ['automatic', 'counts', 'does not count'];

export const scriptTeach: Form = {
  about: 'A teacher writes one script from queries with their answers, and revises it where it fails.',
  fields: () => [
    { name: 'train', label: 'Queries and answers', kind: 'file', read: { readAs: 'queries' } },
    { ...TASK, hint: 'Optional.' },
    { name: 'order', label: FIELD_NAMES['no-multi-label'], kind: ORDERS, hint: 'Where an answer is a list.' },
  ],
  request({ values: { task, order = '' }, files: { train } }) {
    if (!train) return 'Add a file of queries and answers.';
    const multiLabel = [undefined, false, true][ORDERS.indexOf(order)];
    return { command: 'script teach', train, task: text(task), multiLabel };
  },
};
