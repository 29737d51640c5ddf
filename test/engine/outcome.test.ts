// What a run says of itself: its outcome, its progress, and whether a resume can help.
import { expect, test } from 'vitest';
import { eventsOf } from '../../lib/engine/events.ts';
import { runKey } from '../../lib/engine/run.ts';
import { update } from '../../lib/store/update.ts';
import { kindOf, textOf, toyModels, toyRows } from '../support/fake-models.ts';
import { apiError, promptOf } from '../support/fake-provider.ts';
import { testHarness, writeJsonl } from '../support/harness.ts';

const labels = ['ant', 'bee', 'cow'];
const classify = (perClass, settings = {}) => ({
  command: 'classify',
  data: { file: writeJsonl(toyRows(labels, perClass)) },
  labels,
  ...settings,
});
const down = () => apiError(503, { message: 'Overloaded.' });

test('failed rows are in the outcome until they are put right, also of a run that an earlier release stored', async () => {
  let refusing = true;
  const { request, client, store, host } = await testHarness((body) =>
    refusing && textOf(body).startsWith('cow') ? { refusal: 'No.' } : toyModels(body),
  );
  const { runId } = await request(classify(4));
  const partly = { status: 'succeeded', outcome: 'failed_rows', failedRows: { count: 4, of: 12 } };
  expect((await client.list()).runs).toMatchObject([partly]);
  expect((await client.answers(runId, { only: 'failed' })).rows.map(({ label }) => label)).toEqual(
    Array(4).fill('cow'),
  );
  await update(store, runKey(runId), (run) => ({ ...run, findings: undefined }));
  expect(await client.status(runId)).toMatchObject(partly);

  refusing = false;
  expect(await client.resume(runId, { failed: true })).toMatchObject({
    outcome: 'running',
    failedRows: undefined,
  });
  await host.drain();
  expect(await client.status(runId)).toMatchObject({ outcome: 'ok', failedRows: undefined });
});

test.each([
  ['is down', down, 'outage'],
  ['refuses every text', () => ({ refusal: 'No.' }), 'failed'],
  ['refuses the key', () => apiError(401, {}), 'failed'],
])(
  'a run whose provider %s has failed, and its outcome says whose fault it is',
  async (_, respond, outcome) => {
    const { request, client } = await testHarness(respond);
    const { runId } = await request(classify(1));
    expect(await client.status(runId)).toMatchObject({ status: 'failed', outcome });
  },
);

test.each([
  [67, 19],
  [2, 1],
])('a run of %i rows a class reports progress %i times', async (perClass, reports) => {
  const { request, store } = await testHarness();
  const { runId } = await request(classify(perClass));
  const { events } = await eventsOf(store, runId);
  expect(events.filter(({ type }) => type === 'rows')).toHaveLength(reports);
});

test("a script over a file shows its step's progress, and which rows have a warning or would fail again", async () => {
  const seen = [];
  const { request, client } = await testHarness(async (body) => {
    if (promptOf(body) === 'Words: w15 x')
      seen.push(await client.progress((await client.list()).runs[0].runId));
    return toyModels(body);
  });
  const texts = Array.from({ length: 20 }, (_, i) => ({ 3: 'alone', 4: 'one two three' })[i] ?? `w${i} x`);
  const { runId, result } = await request({
    command: 'script run',
    script: '(0)=LLM("Words: {(input)}")\n(1)=LLM("Echo: {(0)}[0] {(0)}[1]")',
    rows: { file: writeJsonl(texts.map((input) => ({ input }))) },
    concurrency: 1,
  });
  expect(seen).toEqual([{ done: 0, of: 20, unit: 'rows', stage: { name: 'Step (0)', done: 10, of: 20 } }]);
  expect(result).toMatchObject({ failed: 1, lasting: 1, warned: 1 });
  expect((await client.answers(runId, { only: 'warned' })).rows).toMatchObject([{ text: 'one two three' }]);
});

test('a resume refuses a budget below what is spent, and changes nothing', async () => {
  const { request, client } = await testHarness();
  const { runId, cost } = await request(classify(9, { budget: 0.0015, concurrency: 1 }));
  expect(cost.usd).toBeGreaterThan(0);
  await expect(client.resume(runId, { budget: cost.usd / 2 })).rejects.toMatchObject({
    code: 'budget_below_spent',
  });
  expect(await client.status(runId)).toMatchObject({
    status: 'stopped',
    resumes: undefined,
    cost: { budget: 0.0015 },
  });
});

test("a failed node shows the replies that its run had, and none of a later run's", async () => {
  let refusing = true;
  const { request, client, resume } = await testHarness((body) =>
    refusing && promptOf(body) === 'Shout: fox' ? { refusal: 'No.' } : toyModels(body),
  );
  const script = '(0)=LLM("Words: {(input)}")\n(1)=EACH({(0)}, "Shout: {(item)}")';
  const shout = (input) => request({ command: 'script run', script, inputs: { input } });
  await shout('red');
  const { runId, status } = await shout('red fox');
  refusing = false;
  expect([status, (await shout('red fox')).status]).toEqual(['failed', 'succeeded']);
  expect((await client.node(runId, 1)).calls).toMatchObject([
    { reply: 'RED', reused: true },
    { reply: null, error: 'This run got no reply.' },
  ]);
  await resume(runId);
  expect((await client.node(runId, 1)).calls[1]).toMatchObject({ reply: 'FOX', reused: true });
});

test('a test row that the provider lost before teaching is not counted as fixed by it', async () => {
  const { request } = await testHarness((body) =>
    kindOf(body) === 'plain' && textOf(body) === 'ant easy held-out 0' ? down() : toyModels(body),
  );
  const [train, held] = ['row', 'held-out'].map((name) => ({ file: writeJsonl(toyRows(labels, 3, name)) }));
  const { result } = await request({ command: 'teach', method: 'prts', train, test: held });
  expect(result.test).toMatchObject({
    before: { lost: 1 },
    after: { accuracy: 1 },
    change: { fixed: 3, broken: 0 },
  });
});

test('all the rows on which two cells differ can be read', async () => {
  const { request, client } = await testHarness();
  const steps = { task: 'Which?', labels, steps: '1. Mind ant. Mind bee. Mind cow.' };
  const experiment = {
    datasets: [{ test: writeJsonl(toyRows(labels, 3)) }],
    methods: ['default', { steps }],
  };
  const { runId, result } = await request({ command: 'experiment', experiment });
  const [against, cell] = result.cells.map(({ id }) => id);
  expect((await client.flips(runId, { cell, against })).rows).toMatchObject(
    [7, 8, 9].map((row) => ({ row, from: { right: 0 }, to: { right: 1 } })),
  );
});
