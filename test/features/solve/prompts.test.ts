import { expect, it } from 'vitest';
import {
  extractionMessages,
  repairMessages,
  translationMessages,
} from '../../../lib/features/solve/prompts.ts';
import { loadTask } from '../../../lib/features/solve/task-file.ts';
import { parseScript } from '../../../lib/lwt/parse.ts';
import { OPERATIONS, operationOf } from '../../../lib/lwt/script.ts';

const task = await loadTask('keywords');
const planning = { task, query: 'THE QUERY', plan: 'THE PLAN' };
const BEYOND_THE_PAPER = /EACH|SPLIT|JOIN|FLATTEN|COUNT|CALC|\{\(item\)\}/g;

function prompts(options) {
  return [extractionMessages, translationMessages].map(
    (messages) => messages({ ...planning, ...options })[0].content,
  );
}

it("keeps knot to the paper's language", () => {
  const [extraction, translation] = prompts({ method: 'knot' });
  expect(extraction + translation).not.toMatch(BEYOND_THE_PAPER);
  expect(translation).toContain(task.example);
});

it('describes every kind of step to the default method, in forms that parse', () => {
  for (const prompt of prompts({ method: 'default', omit: [6] })) {
    const forms = prompt.match(/^[A-Z]+\(.*?["}]\)(?= [a-z])/gm);
    const steps = forms.map((form) => parseScript(`(0)=LLM("a")\n(1)=LLM("b")\n(2)=${form}`).steps[2]);
    expect(steps.map(operationOf).sort()).toEqual([...OPERATIONS].sort());
  }
});

it('asks only knot for stepwise arithmetic', async () => {
  const task = await loadTask('large-digits');
  expect(prompts({ method: 'knot', task })[0]).toContain('of the result. A model should add digit by digit');
  expect(prompts({ method: 'default', task }).join()).not.toContain('digit by digit');
});

it('shows the default method only the ends of a long query', () => {
  const query = `START${'x'.repeat(200_000)}END`;
  for (const prompt of prompts({ method: 'default', query }))
    expect(prompt).toMatch(/STARTx{5995}\n\[192,008 more characters.*\]\nx{1997}END/);
  expect(prompts({ method: 'knot', query })[0]).toContain(query);
});

it("shows the default method the full example, or else the paper's", () => {
  for (const prompt of prompts({ method: 'default' })) expect(prompt).toContain(task.fullExample);
  expect(prompts({ method: 'default', task: { ...task, fullExample: undefined } })[1]).toContain(
    task.example,
  );
});

it.each([
  [1, task.context],
  [2, 'as easy as possible'],
  [3, 'no loops'],
  [4, task.context],
  [5, 'one step on each line'],
  [6, task.example],
])('leaves out part %i and nothing else', (part, words) => {
  const paragraphs = (omit) => prompts({ method: 'knot', omit }).map((prompt) => prompt.split('\n\n'));
  const expected = paragraphs([]);
  const phase = part <= 3 ? 0 : 1;
  expected[phase] = expected[phase].filter((paragraph) => !paragraph.includes(words));
  expect(expected.flat()).toHaveLength(paragraphs([]).flat().length - 1);
  expect(paragraphs([part])).toEqual(expected);
});

it('repairs with every failed script and its fault, in order', () => {
  const messages = repairMessages({
    ...planning,
    script: 'S2',
    fault: 'F2',
    earlier: [{ script: 'S1', fault: 'F1' }],
  });
  expect(messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'user', 'assistant', 'user']);
  expect(messages.map(({ content }) => content).join()).toMatch(/THE QUERY.*THE PLAN.*S1.*F1.*S2.*F2/s);
});
