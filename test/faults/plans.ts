import { planClassify } from '../../lib/features/classify/plan.ts';
import { planExperiment } from '../../lib/features/experiment/plan.ts';
import { planScriptRows } from '../../lib/features/script/plan.ts';
import { planSolve } from '../../lib/features/solve/plan.ts';
import { loadTask } from '../../lib/features/solve/task-file.ts';
import { planScriptTeach, planTeach } from '../../lib/features/teach/plan.ts';
import { kindOf, TOY_SCRIPT, toyModels, toyRows } from '../support/fake-models.ts';
import { promptOf } from '../support/fake-provider.ts';
import { datasetOf, writeJsonl } from '../support/harness.ts';

const LABELS = ['ant', 'bee'];
const REFUSED = ['overlong', 'offensive'].map((word) => ({ text: `ant ${word}`, label: 'ant' }));
const ROWS = [...toyRows(LABELS, 8), ...toyRows(LABELS, 1), ...REFUSED];
const PHRASES = ['a b', 'b c d', 'overlong', 'a b', 'e f', 'g'].map((text) => ({ text }));

const teach = async (perClass, options) =>
  planTeach(await datasetOf(toyRows(LABELS, perClass)), {
    ...options,
    test: await datasetOf(toyRows(LABELS, 1, 'new')),
  });

/** Each has calls that it needs twice, and each batch a row that the provider rejects. */
export const PLANS = {
  'teach by prts': () => teach(3, { method: 'prts' }),
  // Whether there is a second pass depends on the money left, so a tight budget would rightly change the result.
  'teach by proven': () => teach(9, { method: 'proven', passes: 1, validationRows: 6 }),
  solve: async () =>
    planSolve({
      query: [...'abcdefghijklmnopqa'].join(' '),
      method: 'default',
      task: await loadTask('general'),
    }),
  classify: async () => planClassify(await datasetOf(ROWS), { task: 'Which animal?', labels: LABELS }),
  script: () => planScriptRows(TOY_SCRIPT, writeJsonl(PHRASES)),
};

/** These run other workflows as their children. */
export const NESTED_PLANS = {
  experiment: () =>
    planExperiment({
      datasets: [
        { name: 'animals', train: writeJsonl(toyRows(LABELS, 3)), test: writeJsonl(ROWS.slice(3, 6)) },
      ],
      methods: [{ method: 'default' }, { method: 'prts' }],
    }),
  'script teach'() {
    const problems = [...'abcdef'].map((word) => ({ query: `${word}x`, answer: `${word}x` }));
    return planScriptTeach({ problems, notes: [] }, { passes: 1, attempts: 1, validationRows: 2 });
  },
};

/** The toy models, with a teacher whose first script adds a word, and whose revision echoes as it should. */
export function models(body) {
  const kind = kindOf(body);
  if (!['initial', 'revision'].includes(kind) || !promptOf(body).includes('LLM(')) return toyModels(body);
  return `(0)=LLM("Echo: {(input)}${kind === 'initial' ? ' too' : ''}")`;
}
