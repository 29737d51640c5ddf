/** The pace, through the model client and the ledger, on a simulated clock. */
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { digest } from '../../lib/digest.ts';
import { haltLedger } from '../../lib/models/budget/ledger.ts';
import { RequestError } from '../../lib/models/errors.ts';
import { mapPool } from '../../lib/pool.ts';
import { size } from '../support/size.ts';
import { THROTTLES } from '../support/throttles.ts';
import { clientsOf } from './harness.ts';

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'], now: 1e12 + 400 }));
beforeEach(() => void vi.spyOn(Math, 'random').mockImplementation(seeded('jitter')));
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

function seeded(seed) {
  let draws = 0;
  return () => Number.parseInt(digest([seed, draws++]).slice(0, 8), 16) / 2 ** 32;
}

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const usage = { input: 8, cachedInput: 0, cacheWrite: 0, output: 1, reasoning: 0 };

/** Keeps the store's contract at a fraction of SQLite's cost, and counts the writes to the ledger. */
function mapStore() {
  const items = new Map();
  const store = {
    ledgerWrites: 0,
    async get({ partition, id }) {
      const item = items.get(partition + id);
      return item && { id, version: item.version, value: JSON.parse(item.json) };
    },
    async swap({ partition, id }, expected, value) {
      if (id === 'ledger') store.ledgerWrites++;
      if (items.get(partition + id)?.version !== expected) return undefined;
      items.set(partition + id, { version: `${Number(expected ?? 0) + 1}`, json: JSON.stringify(value) });
      return items.get(partition + id).version;
    },
  };
  return store;
}

/** Asks for `rows` replies, each worker with as many calls as the run's concurrency, as chunks do. */
async function simulate(
  accepts,
  { rows, workers = 1, concurrency = 128, latency = 200, retryAfterMs, during, frugal },
) {
  const { open, store } = clientsOf('http://127.0.0.1:9/v1', mapStore());
  let requests = 0;
  async function send() {
    requests++;
    const accepted = accepts();
    await sleep(accepted ? latency : 20);
    if (accepted) return { text: 'yes', cutOff: false, usage };
    throw new RequestError('rate_limited', 'Slow down.', {
      reach: 'moment',
      charge: 'nothing',
      retryAfterMs,
    });
  }
  const began = Date.now();
  const chunks = Array.from({ length: workers }, async (_, worker) => {
    const { ask } = await open({ concurrency, process: { sleep, connection: { send }, frugal } });
    await mapPool([...Array(rows / workers).keys()], concurrency, (row) => ask(`${worker} ${row}`));
  });
  during?.(store);
  let ended = null;
  const end = (error) => {
    ended = { error, seconds: (Date.now() - began) / 1000 };
  };
  Promise.all(chunks).then(() => end(undefined), end);
  while (!ended) await vi.advanceTimersByTimeAsync(1000);
  return { ...ended, perRow: requests / rows, writes: store.ledgerWrites / requests };
}

const SITUATIONS = [
  { rows: 200 },
  { rows: 450, workers: 3, retryAfterMs: 1000 },
  { rows: 600, workers: 40, latency: 2000 },
];
/** As on Lambda. */
const FRUGAL = ['token bucket', { rows: 450, workers: 3, frugal: true }];
const CASES = Object.keys(THROTTLES).flatMap((name) => SITUATIONS.map((situation) => [name, situation]));

test.each(size({ small: [CASES[0], CASES[3], CASES[7], FRUGAL], full: [...CASES, FRUGAL] }))(
  'a %s of 20 a second is found and used: %j',
  async (name, situation) => {
    const { error, perRow, seconds, writes } = await simulate(THROTTLES[name](20, 1000), situation);
    expect(error).toBeUndefined();
    expect(perRow).toBeLessThan(1.5);
    expect(seconds).toBeLessThan(1.25 * ((situation.rows - 20) / 20 + (situation.latency ?? 200) / 1000));
    // One to reserve and one to settle, as without a pace.
    if (!situation.workers) expect(writes).toBeLessThan(2);
  },
);

test.each(Object.keys(THROTTLES))('a %s of 5 a minute does not end the run', async (name) => {
  const { error, perRow } = await simulate(THROTTLES[name](5, 60_000), { rows: 40, concurrency: 16 });
  expect(error).toBeUndefined();
  expect(perRow).toBeLessThan(4);
});

test('a provider that refuses nothing is not held back', async () => {
  const { seconds } = await simulate(() => true, { rows: 256, latency: 2000 });
  // Two waves of calls, and up to a second before the first wave is whole.
  expect(seconds).toBeLessThan(2 * 2 + 1.1);
});

test('five seconds of refusals at the start cost little more than that', async () => {
  const opensAt = Date.now() + 5000;
  const { seconds } = await simulate(() => Date.now() > opensAt, { rows: 160, concurrency: 16 });
  expect(seconds).toBeLessThan(20);
});

test('the run speeds up again when the limit is lifted', async () => {
  const [limited, liftedAt] = [THROTTLES['token bucket'](5, 1000), Date.now() + 10_000];
  const { seconds } = await simulate(() => Date.now() > liftedAt || limited(), {
    rows: 500,
    concurrency: 32,
  });
  // At 5 a second it would take 100.
  expect(seconds).toBeLessThan(25);
});

test.each(size({ small: [0.3], full: [0.1, 0.3] }))(
  'refusing %d of all requests, at any rate, does not bring the run to a crawl',
  async (share) => {
    const random = seeded(share);
    const accepts = () => random() >= share;
    const { error, seconds } = await simulate(accepts, { rows: 400, concurrency: 16, retryAfterMs: 1 });
    expect(error).toBeUndefined();
    expect(400 / seconds).toBeGreaterThan(10);
  },
);

test('a provider that refuses everything ends the run in minutes, after few requests', async () => {
  const { error, seconds, perRow } = await simulate(() => false, { rows: 128 });
  expect(error.code).toBe('rate_limited');
  expect(seconds).toBeLessThan(300);
  expect(perRow).toBeLessThan(1.5);
});

test('calls that wait for their turn hear of a cancel within a second', async () => {
  const cancel = (store) => sleep(30_000).then(() => haltLedger(store, 'run', 1, { code: 'cancelled' }));
  const { error, seconds } = await simulate(() => false, { rows: 128, during: cancel });
  expect(error.code).toBe('cancelled');
  expect(seconds).toBeLessThan(31.1);
});
