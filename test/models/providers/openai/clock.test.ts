/** Rate limits, leases and deadlines, on a fake clock. Fetch is stubbed, since sockets need the real one. */
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { connect } from '../../../../lib/models/providers/openai/connection.ts';
import { apiError, fakeProvider } from '../../../support/fake-provider.ts';
import { clientsOf, intercepted } from '../../harness.ts';

vi.mock('../../../../lib/time.ts', async (original) => ({
  ...(await original()),
  sleep: (ms) => new Promise((resolve) => setTimeout(resolve, ms)),
}));
const { sleep } = await import('../../../../lib/time.ts');

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] }));
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

// These requests go to a stand-in for `fetch`, not to a socket.
vi.mock('../../../../lib/models/providers/openai/http.ts', () => import('../../../support/no-socket.ts'));

function clockHarness(respond) {
  const { answer } = fakeProvider(respond);
  const sent = [];
  vi.stubGlobal('fetch', async (_url, { body, signal }) => {
    sent.push(Date.now());
    const outcome = await answer(JSON.parse(body));
    if (outcome !== 'hang') return outcome;
    return new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
  });
  // Not loaded lazily: the fake clock would run on while the module loads.
  const connection = connect({ keyFor: async () => undefined });
  const { open, store } = clientsOf('http://127.0.0.1:9/v1');
  return {
    sent,
    store,
    open: (settings = {}) => open({ ...settings, process: { sleep, connection, ...settings.process } }),
  };
}

/** Runs the clock until the work is done, and gives its result or its error. */
async function finish(work) {
  let outcome = null;
  const done = (value) => {
    outcome = { value };
  };
  work.then(done, done);
  while (!outcome) await vi.advanceTimersByTimeAsync(500);
  return outcome.value;
}

const busiestMinute = (times) =>
  Math.max(...times.map((start) => times.filter((time) => time >= start && time <= start + 60_000).length));

test.each([
  [{ requestsPerMinute: 10 }, 10],
  // Each request counts as 8 tokens and its cap of 50.
  [{ tokensPerMinute: 7 * 58 + 57 }, 7],
])('%j holds across workers and runs, and is used', { tags: 'slow' }, async (endpoint, aMinute) => {
  const { open, sent } = clockHarness(() => 'yes');
  const clients = [
    await open({ endpoint }),
    await open({ endpoint }),
    await open({ endpoint, runId: 'other' }),
  ];
  const calls = Array.from({ length: 4 * aMinute }, (_, i) =>
    sleep(i * 900).then(() => clients[i % 3].ask(`${i}`)),
  );

  expect(await finish(Promise.all(calls))).toHaveLength(4 * aMinute);
  expect(busiestMinute(sent)).toBe(aMinute);
  expect(sent.at(-1) - sent[0]).toBeLessThan(4 * 60_000);
});

test('requests that fail or are rejected count against the limit too', async () => {
  let faults = 3;
  const { open, sent } = clockHarness((body) => {
    if ('temperature' in body) return apiError(400, { code: 'unsupported_value', param: 'temperature' });
    return faults-- > 0 ? apiError(500, {}) : 'yes';
  });
  const { ask } = await open({ endpoint: { requestsPerMinute: 2 } });
  await finish(Promise.all([ask('a'), ask('b')]));
  expect([sent.length, busiestMinute(sent)]).toEqual([7, 2]);
});

test('a request that could never fit the token limit fails alone', async () => {
  const { open, sent } = clockHarness(() => 'yes');
  const { ask } = await open({ endpoint: { tokensPerMinute: 100 } });
  expect(await finish(ask('a'.repeat(400)))).toMatchObject({ name: 'CallError', code: 'prompt_too_long' });
  expect(sent).toEqual([]);
});

test('a slow call keeps its claim for as long as its process lives', async () => {
  const { open, sent } = clockHarness(() => sleep(200_000).then(() => 'yes'));
  const endpoint = { timeoutSeconds: 300 };
  const [one, two] = [await open({ endpoint }), await open({ endpoint })];
  await finish(Promise.all([one.ask('a'), sleep(1000).then(() => two.ask('a'))]));
  expect([sent.length, (await two.cost()).calls]).toEqual([1, 1]);
});

test("where nothing tells of a process's death, its call is taken over when its lease ends", async () => {
  const { open, sent, store } = clockHarness(() => 'yes');
  const dying = intercepted(store, (_operation, _key, act) =>
    sent.length > 0 ? new Promise(() => {}) : act(),
  );
  (await open({ process: { store: dying } })).ask('a');
  const { ask, cost } = await open();
  await finish(sleep(1000).then(() => ask('a')));

  expect(Math.round((sent[1] - sent[0]) / 10_000)).toBe(3);
  expect(await cost()).toMatchObject({ calls: 2, unknown: { calls: 1 } });
});

/** Asks as a Task would: in one handler after another, until one does not run out of time. */
async function acrossHandlers(open, seconds) {
  for (let handlers = 1; handlers <= 20; handlers++) {
    const deadline = Date.now() + seconds * 1000;
    const outcome = await finish((await open({ caller: { deadline } })).ask('a'));
    expect(Date.now()).toBeLessThanOrEqual(deadline + 500);
    if (outcome.name !== 'OutOfTime') return { outcome, handlers };
  }
}

test('a provider that hangs gets six tries in all, not six from each handler', async () => {
  const { open, sent } = clockHarness(() => ({ fault: 'hang' }));
  expect(await acrossHandlers(open, 150)).toMatchObject({ outcome: { code: 'timeout' }, handlers: 3 });
  expect(sent).toHaveLength(6);
});

test("a Retry-After outlives its handler's deadline", async () => {
  const { open, sent } = clockHarness(() =>
    sent.length > 1 ? 'yes' : apiError(429, {}, { 'retry-after': '90' }),
  );
  expect(await acrossHandlers(open, 120)).toMatchObject({ outcome: { text: 'yes' }, handlers: 2 });
  expect(sent[1] - sent[0]).toBeGreaterThanOrEqual(90_000);
});
