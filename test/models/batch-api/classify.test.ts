import { expect, test } from 'vitest';
import { pollSeconds } from '../../../lib/engine/batch-api.ts';
import { DEFAULT_EMBEDDED_MODEL } from '../../../lib/models/providers/embedded/catalog.ts';
import { LIMITS } from '../../../statemachines/asl/limits.ts';
import { kindOf, textOf, toyModels, toyRows } from '../../support/fake-models.ts';
import { apiError } from '../../support/fake-provider.ts';
import { KEY, rowsOf, writeJsonl } from '../../support/harness.ts';
import { size } from '../../support/size.ts';
import { batchHarness, classify, HOUR, LABELS, sizesOf } from './harness.ts';

test('gives the rows of an ordinary run for half the money, from results in any order', async () => {
  const [rows, batchSizes] = size({ small: [40, [40]], full: [600, [100, 250, 250]] });
  const { run, client, provider, store } = await batchHarness({ fate: () => ({ ms: HOUR }) });
  const batched = await run(classify(rows));
  expect([batched.status, sizesOf(provider).sort(), provider.direct.billed]).toEqual([
    'succeeded',
    batchSizes,
    0,
  ]);
  expect(batched.cost.usd).toBeCloseTo(provider.usd(), 9);
  expect([batched.cost.held, provider.files.size]).toEqual([undefined, 0]);
  const created = provider.batches.map(({ created }) => created);
  expect(Math.max(...created) - Math.min(...created)).toBeLessThan(HOUR);

  const ordinary = await run(classify(rows, { batchApi: false, cache: false }));
  expect(await rowsOf(store, batched.runId)).toEqual(await rowsOf(store, ordinary.runId));
  expect(batched.cost.usd).toBeCloseTo(ordinary.cost.usd / 2, 9);
  const reusing = await run(classify(rows));
  expect([reusing.cost.usd, provider.batches.length]).toEqual([0, batchSizes.length]);

  const [half, whole] = await Promise.all(
    [true, false].map((batchApi) => client.estimate(classify(rows, { batchApi }))),
  );
  for (const view of ['likely', 'worst'])
    expect(half.estimate[view].usd).toBeCloseTo(whole.estimate[view].usd / 2, 6);

  for (const { runId } of [batched, reusing]) await client.delete(runId);
  expect((await run(classify(rows))).cost.calls).toBe(rows);
});

test('a follow-up goes in a further batch, and a text in two chunks is bought once', {
  tags: 'slow',
}, async () => {
  const vague = (body) =>
    kindOf(body) === 'plain' && textOf(body).includes('tricky') ? 'Hm.' : toyModels(body);
  const { run, provider } = await batchHarness({}, vague);
  const rows = toyRows(LABELS, 3);
  const { status, result } = await run(classify(Array.from({ length: 300 }, (_, i) => rows[i % 6])));
  expect([status, result.pending, result.unreadable, provider.batched.billed]).toEqual([
    'succeeded',
    0,
    0,
    8,
  ]);
});

test('an expired batch is paid for as far as it got, and only the rest goes again', {
  tags: 'slow',
}, async () => {
  const fate = (batch) => (batch < 2 ? { status: 'expired', answers: 4, ms: 24 * HOUR } : {});
  const { run, provider } = await batchHarness({ fate });
  const { status, result, cost } = await run(classify(10));
  expect([status, result.failed, sizesOf(provider), provider.files.size]).toEqual([
    'succeeded',
    0,
    [10, 6, 2],
    0,
  ]);
  expect([cost.calls, cost.unknown.calls]).toEqual([10, 0]);
  expect(cost.usd).toBeCloseTo(provider.usd(), 9);
});

test('a call that expires three times fails its row, and --failed tries it again', async () => {
  const fate = (batch, calls) => (batch < 3 ? { status: 'expired', answers: calls - 1 } : {});
  const { run, resume, provider } = await batchHarness({ fate });
  const { runId, result } = await run(classify(10));
  expect([result.failed, result.firstFailure.code, sizesOf(provider)]).toEqual([
    1,
    'batch_expired',
    [10, 1, 1],
  ]);
  expect((await resume(runId, { failed: true })).result.failed).toBe(0);
});

test('each line has its own outcome', async () => {
  let busy = true;
  const respond = (body) => {
    const row = textOf(body).split(' ').at(-1);
    if (row === '0')
      return apiError(400, { code: 'context_length_exceeded', message: `Too long for ${KEY}.` });
    if (row === '1') return { refusal: 'No.' };
    if (row !== '2' || !busy) return toyModels(body);
    busy = false;
    return apiError(500, {});
  };
  const spoil = ([, ...lines]) => ['{"custom_id', ...lines, lines[0], lines[0].replace('call-', 'other-')];
  const { run, provider, store } = await batchHarness(
    { fate: (batch) => (batch === 0 ? { spoil } : {}) },
    respond,
  );
  const { runId, status, result, cost } = await run(classify(10));
  expect([status, result.failed, sizesOf(provider), cost.unknown.calls]).toEqual([
    'succeeded',
    2,
    [10, 2],
    2,
  ]);
  expect(cost.usd).toBeGreaterThan(provider.usd());
  const rows = JSON.stringify(await rowsOf(store, runId));
  expect(rows).toMatch(/Too long for \[key\].*refused/);
});

test.each([
  ['batch_failed', { status: 'failed', error: { code: 'invalid_request', message: `Not ${KEY}.` } }, 10],
  ['batch_cancelled', { status: 'cancelled', answers: 4 }, 6],
])('%s ends the run, and a resume submits what is left', async (code, first, left) => {
  const { run, resume, provider } = await batchHarness({ fate: (batch) => (batch === 0 ? first : {}) });
  const { runId, status, error, result, cost } = await run(classify(10));
  expect([status, error.code, result.pending, cost.held]).toEqual(['failed', code, left, undefined]);
  expect(error.message).not.toContain(KEY);
  expect([(await resume(runId)).status, sizesOf(provider)]).toEqual(['succeeded', [10, left]]);
});

test("batches shrink to fit the provider's queue, and a queue that takes none ends the run", {
  tags: 'slow',
}, async () => {
  let room = 3;
  const full = { status: 'failed', error: { code: 'token_limit_exceeded', message: 'Enqueued limit.' } };
  const { run, provider } = await batchHarness({ fate: (_, calls) => (calls > room ? full : {}) });
  expect([(await run(classify(10))).status, provider.batched.billed]).toEqual(['succeeded', 10]);
  room = 0;
  const { error, cost } = await run(classify(2, { cache: false }));
  expect([error.code, cost.usd, provider.files.size]).toEqual(['batch_refused', 0, 0]);
});

test('a queue that another run fills for most of a day is waited for', { tags: 'slow' }, async () => {
  const full = {
    status: 'failed',
    ms: 0,
    error: { code: 'token_limit_exceeded', message: 'Enqueued limit.' },
  };
  const { run } = await batchHarness({ fate: () => (Date.now() < freeAt ? full : {}) });
  const freeAt = Date.now() + size({ small: 2, full: 23 }) * HOUR;
  expect((await run(classify(4))).status).toBe('succeeded');
});

test('a batch whose lines are refused for a parameter goes again without it', async () => {
  const refused = () => apiError(400, { param: 'logprobs' });
  const { run } = await batchHarness({}, (body) => (body.logprobs ? refused() : toyModels(body)));
  expect(await run(classify(4, { confidence: true }))).toMatchObject({
    status: 'succeeded',
    result: { failed: 0 },
  });
});

test('chunks share the budget, use 90% of it, and a resume buys only the rest', {
  tags: 'slow',
}, async () => {
  const fills = (body) => toyModels(body).padStart(4 * body.max_tokens);
  const { run, resume, provider } = await batchHarness({}, fills);
  const budget = 0.2;
  const { runId, status, result, cost } = await run(classify(600, { budget }));
  expect([status, cost.held, result.rows - result.pending]).toEqual([
    'stopped',
    undefined,
    provider.batched.billed,
  ]);
  expect(provider.usd()).toBeLessThanOrEqual(budget);
  expect(provider.usd()).toBeGreaterThan(0.9 * budget);
  expect([(await resume(runId, { budget: 1 })).status, provider.batched.billed]).toEqual(['succeeded', 600]);
});

const experiment = (methods, dataset = {}) => ({
  command: 'experiment',
  experiment: {
    datasets: [
      { train: writeJsonl(toyRows(LABELS, 6, 'train')), test: writeJsonl(toyRows(LABELS, 6)), ...dataset },
    ],
    methods,
    batchApi: true,
  },
});

test("an experiment's cells go in batches and cost half, while its teaching does not", {
  tags: 'slow',
}, async () => {
  const { run, provider } = await batchHarness();
  const request = experiment(['prts']);
  request.experiment.settings = ['zero-shot', 'few-shot-cot'];
  const batched = await run(request);
  expect([batched.status, provider.batched.requests.some((body) => kindOf(body) === 'explanation')]).toEqual([
    'succeeded',
    true,
  ]);
  expect(provider.direct.requests.filter((body) => / row \d/.test(textOf(body)))).toEqual([]);
  expect(batched.cost.usd).toBeCloseTo(provider.usd(), 9);
  const ordinary = await run({
    ...request,
    cache: false,
    experiment: { ...request.experiment, batchApi: false },
  });
  const cellsOf = ({ result }, share) =>
    result.cells.map(({ score, cost }) => [score, cost.calls, Math.round(cost.usd * share * 1e9)]);
  expect(cellsOf(batched, 2)).toEqual(cellsOf(ordinary, 1));
  expect(batched.result.cells).toHaveLength(2);
});

test('a baseline of many calls takes a batch for each of its stages', { tags: 'slow' }, async () => {
  const { run, provider } = await batchHarness({}, () => '[1, 2]');
  const grid = { datasets: [{ problem: 'sorting', size: 16, rows: 3 }], methods: ['cot-sc', 'got'] };
  const batched = await run({ command: 'experiment', experiment: { ...grid, batchApi: true } });
  const ordinary = await run({ command: 'experiment', experiment: grid, cache: false });
  expect([batched.status, batched.cost.calls]).toEqual(['succeeded', ordinary.cost.calls]);
  expect(batched.cost.usd).toBeCloseTo(ordinary.cost.usd / 2, 9);
  expect(provider.batches.length).toBeGreaterThan(2);
  expect(provider.batches.length).toBeLessThan(batched.cost.calls / 3);
});

test('an endpoint or an embedded model with no Batch API is refused before anything is spent', async () => {
  const intercept = async (route, serve) => (route.includes('chat') ? serve() : apiError(404, {}));
  const { run, client, provider } = await batchHarness({ intercept });
  const embedded = classify(2, { student: DEFAULT_EMBEDDED_MODEL });
  for (const request of [classify(2), experiment(['prts']), embedded]) {
    const { error, cost } = await run(request);
    expect([error.code, cost.usd, cost.held, provider.usd()]).toEqual(['no_batch_api', 0, undefined, 0]);
  }
  await expect(client.estimate(embedded)).rejects.toMatchObject({ code: 'no_batch_api' });
});

test("two weeks of whole windows fit an execution's history", () => {
  const EVENTS_A_POLL = 9;
  let polls = 0;
  for (let waited = 0; waited < 24 * HOUR; waited += 1000 * pollSeconds(waited)) polls++;
  expect(14 * polls * EVENTS_A_POLL).toBeLessThan(LIMITS.historyEvents);
});

test('a download that comes back empty is read again, not bought again', async () => {
  let emptied = 0;
  const intercept = (route, serve) =>
    route === 'GET /files/ID/content' && emptied++ === 0 ? Promise.resolve(new Response('')) : serve();
  const { run, provider } = await batchHarness({ intercept });
  expect([(await run(classify(10))).status, sizesOf(provider), emptied]).toEqual(['succeeded', [10], 2]);
});

test("samples for a confidence, and then the teacher's unsure rows, go in further batches", async () => {
  const wavering = (body) =>
    body.temperature > 0 && textOf(body).includes('tricky')
      ? `Answer: ${textOf(body).split(' ')[0]}`
      : toyModels(body);
  const { run, provider } = await batchHarness({}, wavering);
  const { result } = await run(
    classify(toyRows(LABELS, 3), { threshold: { confidence: 1 }, unsure: 'teacher' }),
  );
  expect([sizesOf(provider), provider.direct.billed]).toEqual([[6, 24, 2], 0]);
  expect(result.answeredBy).toMatchObject({ student: { rows: 4 }, teacher: { rows: 2 } });
});

test('fields go in a batch with their schema, and a reply that breaks it goes in the next', async () => {
  const schema = { properties: { total: { type: 'number' } } };
  const reply = ({ messages, response_format }) =>
    response_format && messages.length > 2 ? '{"total": 5}' : '{"total": "some"}';
  const { run, provider } = await batchHarness({}, reply);
  const { result } = await run(
    classify([{ text: 'Five in all.', total: '$5' }], { labels: undefined, schema }),
  );
  expect([result.score, sizesOf(provider), provider.direct.billed]).toEqual([1, [1, 1], 0]);
});
