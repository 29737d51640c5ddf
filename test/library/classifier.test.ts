import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadClassifier, ThinkstepsError } from '../../lib/index.ts';
import { inTurn } from '../models/harness.ts';
import { apiError, FAKE_PRICE, promptOf, startProvider } from '../support/fake-provider.ts';
import { tempFolder } from '../support/harness.ts';

vi.mock('../../lib/time.ts', async (original) => ({ ...(await original()), sleep: async () => {} }));

const STEPS = { version: 1, task: 'Which?', labels: ['ant', 'bee'], steps: [] };

async function classifierOf(respond, options = {}, steps = STEPS) {
  const { url, meter, stop } = await startProvider(respond);
  onTestFinished(stop);
  return { classify: await loadClassifier(steps, { baseUrl: url, ...options }), meter, url };
}

/** A classifier whose provider fails with these statuses in turn, and then answers. */
const failingWith = (...statuses) =>
  classifierOf(inTurn(...statuses.map((status) => () => apiError(status, {})), 'bee'));

test('a path and its content send the same, and an answer has the usage and cost of all its calls', async () => {
  const priced = { model: 'mine', prices: { mine: FAKE_PRICE } };
  const { classify, meter, url } = await classifierOf(inTurn('Who knows?', 'bee', 'bee'), priced);
  const { label, usage, cost } = await classify('Buzz');
  expect([label, cost]).toEqual(['bee', { usd: expect.closeTo(meter.usd, 9), calls: 2 }]);
  expect((usage.inputTokens + 4 * usage.outputTokens) / 1e6).toBeCloseTo(meter.usd, 9);

  const file = join(tempFolder(), 'steps.json');
  writeFileSync(file, JSON.stringify(STEPS));
  const unpriced = await loadClassifier(file, { model: 'mine', baseUrl: url });
  expect((await Promise.all(['Buzz'].map(unpriced)))[0].cost).toEqual({ usd: null, calls: 1 });
  expect(meter.requests[2]).toEqual(meter.requests[0]);
});

test('the default model is counted at its list price', async () => {
  const { usage, cost } = await (await failingWith()).classify('Buzz');
  expect(cost.usd).toBeCloseTo((0.1 * usage.inputTokens + 0.5 * usage.outputTokens) / 1e6, 9);
});

test.each([0, 8])('with %i retries, a call is sent again so often', async (retries) => {
  const { classify, meter } = await classifierOf(() => apiError(500, {}), { retries: 2 });
  await expect(classify('Buzz', { retries })).rejects.toMatchObject({ code: 'provider_error' });
  expect(meter.requests.splice(0)).toHaveLength(retries + 1);
  await expect(classify('Buzz')).rejects.toBeInstanceOf(ThinkstepsError);
  expect(meter.requests).toHaveLength(3);
});

test('a timeout or a signal ends one answer, and no other', async () => {
  const abort = new AbortController();
  const { classify, meter } = await classifierOf((body) => {
    if (promptOf(body).includes('leave')) abort.abort(new Error('The caller left.'));
    return promptOf(body).includes('Buzz') ? 'bee' : { fault: 'hang' };
  });
  const { signal } = abort;
  await expect(classify('leave', { signal })).rejects.toThrow('The caller left.');
  await expect(classify('Buzz', { signal })).rejects.toThrow('The caller left.');
  expect(meter.requests).toHaveLength(1);
  await expect(classify('slow', { timeoutMs: 1 })).rejects.toMatchObject({ code: 'deadline_exceeded' });
  expect((await classify('Buzz')).label).toBe('bee');
});

test('answers that start together embed the examples once, even if the first gives up', async () => {
  const abort = new AbortController();
  const embedded = [];
  const rows = ['ant', 'bee'].map((label) => ({ label, text: `${label} in a burst` }));
  const steps = { ...STEPS, version: 2, examples: { show: 1, rows, embedder: 'vectors' } };
  function respond({ input }) {
    if (!input) return 'bee';
    embedded.push(input.length);
    abort.abort();
    return Response.json({ data: input.map((_, index) => ({ index, embedding: [1, index] })) });
  }
  const { classify } = await classifierOf(respond, {}, steps);
  const answers = await Promise.allSettled([
    classify('a', abort),
    classify('b'),
    classify('c'),
    classify('d'),
  ]);
  expect(answers.map(({ value }) => value?.label)).toEqual([undefined, 'bee', 'bee', 'bee']);
  expect(embedded).toEqual([2, 2, 1, 1, 1]);
});

test('bad steps, limits and inputs are refused before any call', async () => {
  const { classify, meter } = await failingWith();
  for (const [attempt, code] of [
    [() => loadClassifier({ ...STEPS, task: '' }), 'invalid_steps'],
    [() => loadClassifier(STEPS, { timeoutMs: Number.NaN }), 'invalid_option'],
    [() => loadClassifier(STEPS, { prices: { mine: { input: 1 } } }), 'invalid_option'],
    [() => loadClassifier(STEPS), 'missing_key'],
    [() => classify('Buzz', { retries: -1 }), 'invalid_option'],
    [() => classify(undefined), 'missing_text'],
  ])
    await expect(attempt()).rejects.toMatchObject({ code });
  expect(meter.requests).toEqual([]);
});

test('as in a run, being told to slow down does not use up the tries for faults', async () => {
  const { classify, meter } = await failingWith(429, 429, 429, 429, 429, 500);
  expect((await classify('Buzz')).label).toBe('bee');
  expect(meter.requests).toHaveLength(7);
});

test.each([
  ['provider_error', 500, 6],
  ['rate_limited', 429, 12],
  ['bad_key', 401, 1],
])('it gives up on %s when a run would', async (code, status, tries) => {
  const { classify, meter } = await failingWith(...Array(20).fill(status));
  await expect(classify('Buzz')).rejects.toMatchObject({ code });
  expect(meter.requests).toHaveLength(tries);
});

test("a model of another provider gets the given key, and the teacher's provider does not", async () => {
  const [student, teacher] = [await startProvider(() => 'Who knows?'), await startProvider(() => 'bee')];
  onTestFinished(() => Promise.all([student.stop(), teacher.stop(), vi.unstubAllEnvs()]));
  vi.stubEnv('XAI_BASE_URL', student.url).stubEnv('VLLM_BASE_URL', teacher.url);
  const models = { model: 'xai/grok-3', teacher: 'vllm/big', unsure: 'teacher', apiKey: 'for-xai' };
  const classify = await loadClassifier({ ...STEPS, version: 2, threshold: { confidence: 0.5 } }, models);
  expect(await classify('Buzz')).toMatchObject({ answeredBy: 'teacher', cost: { usd: null } });
  const seen = [student, teacher].map(({ meter }) => [meter.requests[0].model, ...meter.keys]);
  expect(seen).toEqual([
    ['grok-3', 'Bearer for-xai'],
    ['big', 'Bearer none'],
  ]);
});
