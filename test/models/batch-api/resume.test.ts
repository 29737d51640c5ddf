import { expect, test } from 'vitest';
import { costView } from '../../../lib/cli/views/cost.ts';
import { cancelRun } from '../../../lib/engine/end.ts';
import { HANDLERS } from '../../../lib/features/index.ts';
import { Worker } from '../../../lib/models/client/worker.ts';
import { apiError } from '../../support/fake-provider.ts';
import { size } from '../../support/size.ts';
import { batchHarness, classify, HOUR, sizesOf } from './harness.ts';

/** The full size strikes at every write, and the small one at every seventh. */
const STRIDE = size({ small: 7, full: 1 });

const never = () => new Promise(() => {});

/** A store whose nth write, once `armed`, kills its process or throws, before or after it lands. */
function striking(store, nth, when, strike) {
  const state = { armed: false, writes: 0, struck: false };
  const write =
    (name) =>
    async (...given) => {
      if (state.struck && strike.fatal) return never();
      const hit = state.armed && ++state.writes === nth;
      state.struck ||= hit;
      const result = hit && when === 'before' ? undefined : await store[name](...given);
      return hit ? strike.act() : result;
    };
  const [get, list] = [
    (key) => (state.struck && strike.fatal ? never() : store.get(key)),
    store.list.bind(store),
  ];
  return { state, store: { get, list, put: write('put'), swap: write('swap'), delete: write('delete') } };
}

test.each([
  ['kill', 'before'],
  ['kill', 'after'],
  ['store fault', 'before'],
  ['store fault', 'after'],
])(
  'a %s %s any write submits nothing twice and counts each call once',
  { tags: 'slow', timeout: 120_000 },
  async (fault, when) => {
    const { open, run, resume, store, provider } = await batchHarness({ fate: () => ({ ms: 1000 }) });
    // Room for two calls' worst case, so that the three rows take two batches.
    const rows = ['ant easy', 'bee easy', 'ant plain'].map((text) => ({ text }));
    const request = classify(rows, { cache: false, budget: 0.0016 });
    const unbroken = await run(request);
    expect([unbroken.status, sizesOf(provider)]).toEqual(['succeeded', [2, 1]]);
    for (let nth = 1; ; nth += STRIDE) {
      const billed = provider.batched.billed;
      let onKill = () => {};
      const killed = new Promise((resolve) => {
        onKill = resolve;
      });
      const act = () => {
        if (fault !== 'kill') throw new Error('The store is down.');
        onKill();
        return never();
      };
      const faulty = striking(store, nth, when, { fatal: fault === 'kill', act });
      const first = open({ store: faulty.store });
      const { runId } = await first.client.start(request);
      faulty.state.armed = true;
      await Promise.race([first.host.drain(), killed]);
      if (!faulty.state.struck) return expect(nth).toBeGreaterThan(30);
      first.die();
      const { status, result, cost } = await resume(runId);
      expect([nth, status, result, provider.batched.billed - billed]).toEqual([
        nth,
        'succeeded',
        unbroken.result,
        3,
      ]);
      expect([nth, cost.usd, cost.held]).toEqual([nth, unbroken.cost.usd, undefined]);
    }
  },
);

test.each(
  ['POST /files', 'POST /batches', 'GET /batches/ID', 'GET /files/ID/content', 'DELETE /files/ID'].flatMap(
    (route) => ['lost answer', '500', '429'].map((fault) => [fault, route]),
  ),
)('a %s from %s costs nothing', async (fault, broken) => {
  let left = 2;
  const intercept = async (route, serve) => {
    if (route !== broken || left-- <= 0) return serve();
    return fault === 'lost answer' ? serve().then(() => 'reset') : apiError(Number(fault), {});
  };
  const { run, provider } = await batchHarness({ intercept });
  const { status, cost } = await run(classify(6));
  expect([status, provider.batched.billed, cost.calls]).toEqual(['succeeded', 6, 6]);
  expect(cost.usd).toBeCloseTo(provider.usd(), 9);
});

test('handlers that run twice at once, in two processes, submit each call once', async () => {
  const { open, provider, store, sleep } = await batchHarness();
  const connection = { send: () => never(), batches: open().host.batches };
  const twin = HANDLERS['classify-chunk']({ worker: new Worker({ id: 'twin', store, connection, sleep }) });
  const lambda = async (call, role, payload) => {
    const other = role === 'classify-chunk' && twin(payload, { getRemainingTimeInMillis: () => Infinity });
    return (await Promise.all([call(Infinity), other]))[0];
  };
  const { status, cost } = await open({ lambda }).run(classify(20));
  expect([status, provider.batched.billed, cost.calls, cost.held]).toEqual(['succeeded', 20, 20, undefined]);
});

/** A run that has submitted its batch and is in its first Wait, which never ends. */
async function waiting(fate) {
  const harness = await batchHarness({ fate: (batch) => (batch === 0 ? fate : {}) });
  let onWait = () => {};
  const asleep = new Promise((resolve) => {
    onWait = resolve;
  });
  const first = harness.open({ sleep: () => never(onWait()) });
  const { runId } = await first.client.start(classify(10));
  await asleep;
  return { ...harness, first, runId };
}

test('a cancel reaches the provider, and a resume with no budget collects what was paid for', {
  tags: 'slow',
}, async () => {
  const { first, client, runId, resume, provider } = await waiting({ ms: HOUR, answers: 4 });
  await client.cancel(runId);
  const { status, cost, warnings } = await first.finish({ runId });
  expect([status, provider.batches[0].status, cost.held.calls, warnings]).toEqual([
    'cancelled',
    'cancelled',
    10,
    [],
  ]);
  expect(costView(cost)).toMatch(/more is held for 10 calls/);
  await expect(client.delete(runId)).rejects.toThrow(/has batches at the provider/);

  const collected = await resume(runId, { budget: 0 });
  expect([collected.status, collected.result.pending, provider.files.size]).toEqual(['stopped', 6, 0]);
  expect(collected.cost.usd).toBeCloseTo(provider.usd(), 9);
  expect([(await resume(runId, { budget: 1 })).status, sizesOf(provider)]).toEqual(['succeeded', [10, 6]]);
});

test('a host without the keys names the batches that it could not cancel', async () => {
  const { first, runId, resume, provider } = await waiting({ ms: HOUR });
  await cancelRun({ ...first.host, batches: undefined }, runId);
  expect((await first.finish({ runId })).warnings).toEqual([
    expect.stringMatching(/could not be cancelled.*batch_0/),
  ]);
  expect([(await resume(runId)).status, sizesOf(provider)]).toEqual(['succeeded', [10]]);
});

test("the same command after a kill collects the dead run's batch, at that run's cost", async () => {
  const { first, runId, run, client, provider } = await waiting({ ms: HOUR });
  first.die();
  const { status, cost } = await run(classify(10));
  expect([status, cost.usd, sizesOf(provider)]).toEqual(['succeeded', 0, [10]]);
  expect((await client.status(runId)).cost.usd).toBeCloseTo(provider.usd(), 9);
});

test('a batch that the key cannot see is not bought again until the provider would have dropped it', async () => {
  const { first, runId, resume, provider, sleep } = await waiting({ ms: HOUR });
  first.die();
  provider.batches[0].id = 'hidden';
  expect([(await resume(runId)).error.code, sizesOf(provider)]).toEqual(['batch_not_found', [10]]);
  await sleep(31 * 24 * HOUR);
  const { status, cost } = await resume(runId);
  expect([status, cost.unknown.calls, sizesOf(provider)]).toEqual(['succeeded', 10, [10, 10]]);
});
