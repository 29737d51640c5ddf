import { expect, test } from 'vitest';
import { runService } from '../../lib/client/service.ts';
import { reserve, withCeilings } from '../../lib/engine/ceilings.ts';
import { startNight } from '../../lib/features/nightly/start-night.ts';
import { awsSetup } from '../../lib/hosts/aws/setup.ts';
import { DEFAULT_EMBEDDED_MODEL } from '../../lib/models/providers/embedded/catalog.ts';
import { CHOICES, heldModels, shout } from '../api/served.ts';
import { toyRows } from '../support/fake-models.ts';
import { testHarness, writeJsonl } from '../support/harness.ts';

const ceilings = { run: 4, day: 10 };
const DAY_MS = 24 * 3600_000;
const codeOf = (promise) =>
  promise.then(
    () => 'ok',
    ({ code }) => code,
  );

/** A deployment's settings on a test harness, whose model answers once it is released. */
async function deployed(endpoint = 'default') {
  const { respond, release } = heldModels();
  const harness = await testHarness(respond);
  const host = withCeilings(harness.host, ceilings);
  const endpoints = { [endpoint]: { baseUrl: harness.url }, far: { baseUrl: 'https://llm.example/v1' } };
  const choices = { ...CHOICES, models: { ...CHOICES.models, unpriced: { endpoint: 'far' } } };
  const client = runService(host, {
    ...awsSetup({ endpoints, choices, ceilings }),
    pathOf: async (file) => file,
  });
  const finish = () => Promise.resolve(release()).then(harness.host.drain);
  return { client, host, store: harness.store, finish };
}

test.each([
  [{ budget: 4.01 }, 'budget_over_ceiling'],
  [{ prices: ['fake-student=0/0'] }, 'price_not_allowed'],
  [{ student: DEFAULT_EMBEDDED_MODEL }, 'embedded_model'],
  [{ student: 'unpriced' }, 'unknown_price'],
])('a deployment refuses %j', async (more, code) => {
  const { client } = await deployed();
  await expect(client.start(shout(more))).rejects.toMatchObject({
    code,
    message: expect.not.stringContaining('--price'),
  });
});

test('a deployment with no default endpoint does not fall back on OpenAI', async () => {
  expect(await codeOf((await deployed('own')).client.estimate(shout()))).toBe('unknown_endpoint');
});

test('starts that come together cannot pass the day, and what they do not spend comes back', async () => {
  const { client, finish } = await deployed();
  expect((await client.estimate(shout())).budget).toBe(4);
  const codes = await Promise.all(
    Array.from({ length: 8 }, () => codeOf(client.start(shout({ budget: 3 })))),
  );
  expect(codes.sort()).toEqual([...Array(5).fill('daily_ceiling_reached'), 'ok', 'ok', 'ok']);
  expect((await client.list()).runs).toHaveLength(3);
  await finish();
  expect(await codeOf(client.start(shout({ budget: 4 })))).toBe('ok');
  await finish();
});

test('what a run spent stays counted when it is deleted, until the next day', async () => {
  const { client, store, finish } = await deployed();
  const { runId } = await client.start(shout());
  await finish();
  const { usd } = (await client.status(runId)).cost;
  await client.delete(runId);
  const take = (budget, now?) =>
    codeOf(reserve(store, { run: 10, day: 10 }, { runId: 'next', epoch: 1, budget }, now));
  expect([await take(10 - usd / 2), await take(10 - usd), await take(10, Date.now() + DAY_MS)]).toEqual([
    'daily_ceiling_reached',
    'ok',
    'ok',
  ]);
});

test('a run that goes on past midnight keeps its hold, and a start that came to nothing does not', async () => {
  const { client, store, finish } = await deployed();
  await client.start(shout({ budget: 4 }));
  await reserve(store, ceilings, { runId: 'lost', epoch: 1, budget: 4 });
  const take = (runId, now?) => codeOf(reserve(store, ceilings, { runId, epoch: 1, budget: 4 }, now));
  const tomorrow = Date.now() + DAY_MS;
  expect([await take('a'), await take('a', tomorrow), await take('b', tomorrow)]).toEqual([
    'daily_ceiling_reached',
    'ok',
    'daily_ceiling_reached',
  ]);
  await finish();
});

test('a resume and a night are held to the ceilings too', async () => {
  const { client, host, finish } = await deployed();
  const { runId } = await client.start(shout({ budget: 0 }));
  const datasets = [{ test: writeJsonl(toyRows(['ant', 'bee'], 2)) }];
  await client.putSchedule('n', {
    command: 'experiment',
    experiment: { datasets, methods: ['default'], schedule: { cron: '0 3 * * *' } },
  });
  await finish();
  for (const runId of ['a', 'b']) await reserve(host.store, ceilings, { runId, epoch: 1, budget: 4 });

  expect(await codeOf(client.resume(runId, { budget: 5 }))).toBe('budget_over_ceiling');
  expect(await codeOf(client.resume(runId, { budget: 3 }))).toBe('daily_ceiling_reached');
  expect((await client.status(runId)).status).toBe('stopped');
  expect(await startNight(host, 'n', new Date())).toMatchObject({
    status: 'failed',
    error: { code: 'daily_ceiling_reached' },
  });
  expect(await codeOf(client.resume(runId, { budget: 2 }))).toBe('ok');
  await finish();
});
