import { expect, test } from 'vitest';
import { estimate } from '../../lib/engine/estimate.ts';
import { planClassify } from '../../lib/features/classify/plan.ts';
import { planScript, planScriptRows } from '../../lib/features/script/plan.ts';
import { planSolve } from '../../lib/features/solve/plan.ts';
import { loadTask } from '../../lib/features/solve/task-file.ts';
import { planTeach } from '../../lib/features/teach/plan.ts';
import { fingerprint, kindOf, TOY_SCRIPT, toyModels, toyRows } from '../support/fake-models.ts';
import { promptOf } from '../support/fake-provider.ts';
import { datasetOf, fakeModel, settingsFor, testHarness, writeJsonl } from '../support/harness.ts';

const LABELS = ['ant', 'bee', 'cow'];
const rows = (name) => datasetOf(toyRows(LABELS, 3, name));
const teach = async (method) => planTeach(await rows('行'.repeat(200)), { method, test: await rows('new') });
const solve = async (query) => planSolve({ query, method: 'default', task: await loadTask('general') });

const ORDERS = {
  'teach by prts': () => teach('prts'),
  'teach by proven': () => teach('proven'),
  classify: async () =>
    planClassify(await rows('row'), { task: 'Which?', labels: LABELS, steps: '1. Read.' }),
  solve: () => solve('a b c'),
  'a script': () => planScript(TOY_SCRIPT, { input: 'a b c' }),
  'a script on rows': () => planScriptRows(TOY_SCRIPT, writeJsonl([{ text: 'a b' }, { text: 'c d e' }])),
};

/** Fills every cap, never names a class, and never says the same twice, so that no call is saved. */
function dearest(body) {
  const kind = kindOf(body);
  if (kind === 'script' || kind === 'repair') return TOY_SCRIPT.padEnd(4 * body.max_tokens);
  const word = fingerprint(promptOf(body));
  if (kind === 'step')
    return JSON.stringify([1, 2, 3].map((n) => `${n}${word}`.padEnd(body.max_tokens, 'x')));
  // Longer steps would be turned down untried, so their cap is filled with spaces.
  const filler = kind === 'initial' || kind === 'revision' ? ' ' : 'x';
  return `1. ${word} ${'x'.repeat(800)}`.padEnd(4 * body.max_tokens, filler);
}

async function foreseenAndBilled(plan, respond) {
  const { run, url, meter } = await testHarness(respond);
  const settings = settingsFor(url);
  const foreseen = estimate(await plan.estimate(settings.models), settings);
  expect(meter.requests).toEqual([]);
  const { status, cost } = await run(plan, { budget: 1000 });
  expect([status, cost.calls]).toEqual(['succeeded', meter.billed]);
  return { ...foreseen, cost };
}

function expectWithin(cost, worst) {
  for (const line of cost.models) {
    const bound = worst.models.find(({ role }) => role === line.role);
    for (const field of ['calls', 'inputTokens', 'outputTokens', 'usd']) {
      expect(line[field], `${line.role} ${field}`).toBeLessThanOrEqual(bound[field]);
    }
  }
  expect(cost.aws.invocations).toBeLessThanOrEqual(worst.aws.invocations);
}

test.each(Object.keys(ORDERS))(
  'the worst case of %s bounds a usual run and the dearest',
  { tags: 'slow' },
  async (name) => {
    for (const respond of [toyModels, dearest]) {
      const { likely, worst, cost } = await foreseenAndBilled(await ORDERS[name](), respond);
      expectWithin(cost, worst);
      expect(likely.usd).toBeLessThan(worst.usd);
    }
  },
);

test('the worst case of classify is reached in calls and output, so it is no idle bound', async () => {
  const { worst, cost } = await foreseenAndBilled(await ORDERS.classify(), dearest);
  expect([cost.calls, cost.models[0].outputTokens]).toEqual([worst.calls, worst.models[0].outputTokens]);
});

test("an embedder's calls are priced as input alone", () => {
  const calls = { role: 'embedder', likely: 2, most: 2, replyTokens: 0, likelyReplyTokens: 0 };
  const callEstimate = {
    calls: [{ ...calls, size: { bytes: 400, messages: 2 } }],
    invocations: { likely: 1, most: 1 },
  };
  const models = { embedder: fakeModel('embedder', 'http://127.0.0.1:9/v1') };
  expect(estimate(callEstimate, { models, concurrency: 1 }).worst).toMatchObject({ calls: 2, usd: 960e-6 });
});
