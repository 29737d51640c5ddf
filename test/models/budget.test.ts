import { expect, test } from 'vitest';
import { statedPrice } from '../../lib/models/prices.ts';
import { apiError } from '../support/fake-provider.ts';
import { fakeModel } from '../support/harness.ts';
import { clientHarness, held, inTurn, intercepted, until } from './harness.ts';

/** Of a one-letter question with a cap of 50 tokens, and what the fake provider bills for "yes". */
const [WORST, ACTUAL] = [(1 + 8 + 64 + 50 * 4) / 1e6, (8 + 1 * 4) / 1e6];

test('a call goes if its worst case fits to the last billionth, and not otherwise', async () => {
  const { open, meter } = await clientHarness(() => 'yes');
  const short = await open({ runId: 'short', budget: WORST - 1e-9 });
  await expect(short.ask('a')).rejects.toMatchObject({ name: 'RunHalted', code: 'budget_reached' });
  expect([meter.requests.length, (await short.ledger()).halt.code]).toEqual([0, 'budget_reached']);

  const { ask, cost } = await open({ budget: WORST });
  await ask('a');
  expect((await cost()).usd).toBe(ACTUAL);
});

test('a call waits for reservations in flight, rather than stop the run', async () => {
  const { open, meter } = await clientHarness(() => 'yes');
  const budget = WORST + 5 * ACTUAL;
  const clients = [await open({ budget }), await open({ budget })];
  await Promise.all([...'abcdef'].map((text, i) => clients[i % 2].ask(text)));

  expect([meter.billed, meter.peak]).toEqual([6, 1]);
  await expect(clients[0].ask('g')).rejects.toMatchObject({ code: 'budget_reached' });
});

test('the last call that fits does not stop the run by being wanted twice', async () => {
  const { open } = await clientHarness(() => 'yes');
  const clients = [await open({ budget: WORST }), await open({ budget: WORST })];
  await Promise.all(clients.map(({ ask }) => ask('a')));
  expect((await clients[0].ledger()).halt).toBeUndefined();
});

test('calls with an unknown outcome use the budget up', async () => {
  const { open, meter } = await clientHarness(() => ({ fault: 'reset' }));
  const { ask } = await open({ budget: 3.5 * WORST });
  await expect(ask('a')).rejects.toMatchObject({ name: 'RunHalted' });
  expect(meter.requests).toHaveLength(3);
});

test.each([1.5, 3.5])(
  'an outage that uses up a budget of %d calls is reported as the outage',
  async (calls) => {
    const { open } = await clientHarness(() => apiError(503, { message: 'Overloaded.' }));
    const { ask, ledger } = await open({ budget: calls * WORST });
    const halt = { code: 'provider_down', message: expect.stringMatching(/503 Overloaded.*higher --budget/) };
    await expect(ask('a')).rejects.toMatchObject(halt);
    expect((await ledger()).halt).toEqual(halt);
  },
);

test('failures that the provider got over are not blamed for a spent budget', async () => {
  const { open } = await clientHarness(inTurn(...Array(3).fill(() => apiError(503, {})), 'yes'));
  const { ask } = await open({ budget: 4 * WORST });
  await ask('a');
  await expect(ask('b')).rejects.toMatchObject({ code: 'budget_reached' });
});

test("a dead process's calls stay counted in full, and another makes them", async () => {
  const { open, meter } = await clientHarness(inTurn(held().respond, 'yes'));
  const budget = 2 * WORST;
  const stuck = { sleep: () => new Promise(() => {}) };
  (await open({ budget, process: stuck })).ask('a');
  await until(() => expect(meter.requests).toHaveLength(1));

  const { ask, cost } = await open({ budget, epoch: 2, process: { isDead: () => true } });
  expect((await ask('a')).text).toBe('yes');
  expect((await cost()).unknown).toEqual({ calls: 1, usd: WORST });
  await expect(ask('b')).rejects.toMatchObject({ code: 'budget_reached' });
});

test('a handler of an execution that was replaced makes no call', async () => {
  const { open, meter } = await clientHarness(() => 'yes');
  const old = await open();
  const current = await open({ epoch: 2 });
  await expect(old.ask('a')).rejects.toMatchObject({ code: 'replaced' });
  expect([meter.requests.length, (await current.ledger()).halt]).toEqual([0, undefined]);
});

test.each([
  ['throws', () => Promise.reject(new Error('Lost'))],
  ['says that it lost', () => undefined],
])('a write of the ledger that lands and then %s counts once', async (_name, lose) => {
  const { open, store, meter } = await clientHarness(() => 'yes');
  const lossy = intercepted(store, (operation, { id }, act) =>
    operation === 'swap' && id === 'ledger' ? act().then(lose) : act(),
  );
  const clients = [await open({ process: { store: lossy } }), await open({ process: { store: lossy } })];
  await Promise.all([...'abcdef'].map((text, i) => clients[i % 2].ask(text)));

  expect(await clients[0].cost()).toMatchObject({ calls: 6, usd: expect.closeTo(meter.usd, 12) });
  expect(Object.values((await clients[0].ledger()).holdings).map(({ held }) => held)).toEqual([0, 0]);
});

test('cached, cache-written and reasoning tokens have their own rates', async () => {
  const usage = {
    prompt_tokens: 70,
    completion_tokens: 30,
    prompt_tokens_details: { cached_tokens: 40, cache_write_tokens: 20 },
    completion_tokens_details: { reasoning_tokens: 25 },
  };
  const inTotalOnly = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 45 };
  const { open, url } = await clientHarness(
    inTurn({ text: 'yes', usage }, { text: 'yes', usage: inTotalOnly }),
  );
  const price = statedPrice({ input: 2, cachedInput: 0.1, cacheWrite: 2.5, output: 10, reasoning: 12 });
  const { ask, cost } = await open({ models: { student: { ...fakeModel('student', url), price } } });

  await ask('a');
  const first = 10 * 2 + 40 * 0.1 + 20 * 2.5 + 5 * 10 + 25 * 12;
  expect((await cost()).usd).toBe(first / 1e6);
  await ask('b');
  expect((await cost()).usd).toBe((first + 10 * 2 + 35 * 10) / 1e6);
});

test('a provider that bills past the cap is counted as it bills, warned of, and reserved for', async () => {
  const usage = { prompt_tokens: 8, completion_tokens: 1000 };
  const { open, meter, warnings } = await clientHarness(() => ({ text: 'yes', usage }));
  const { ask, cost } = await open({ budget: 0.006 });
  await ask('a');

  await expect(ask('b')).rejects.toMatchObject({ code: 'budget_reached' });
  expect([meter.requests.length, (await cost()).usd]).toEqual([1, 0.004008]);
  expect(warnings).toEqual([expect.stringContaining('billed more tokens')]);
});
