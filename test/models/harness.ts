import { onTestFinished, vi } from 'vitest';
import { costFrom, ledgerOf } from '../../lib/engine/bill.ts';
import { openLedger } from '../../lib/models/budget/ledger.ts';
import { openModelClient } from '../../lib/models/client/client.ts';
import { Worker } from '../../lib/models/client/worker.ts';
import { toNanos } from '../../lib/models/cost.ts';
import { connectProviders } from '../../lib/models/providers/index.ts';
import { SqliteStore } from '../../lib/store/sqlite.ts';
import { type Respond, startProvider } from '../support/fake-provider.ts';
import { KEY, noWait, settingsFor } from '../support/harness.ts';

export const question = (content, more = {}) => ({
  messages: [{ role: 'user', content }],
  replyTokens: 50,
  ...more,
});

/** Behaves in these ways in turn, and then in the last again. A function gives the behaviour afresh. */
export function inTurn(...behaviours) {
  let next = 0;
  return (body) => {
    const behaviour = behaviours[Math.min(next++, behaviours.length - 1)];
    return typeof behaviour === 'function' ? behaviour(body) : behaviour;
  };
}

let workers = 0;

/** Model clients of one store and one URL. Each `open` is another process. `sleeps` has the waits that were asked for. */
export function clientsOf(url, store = new SqliteStore(':memory:')) {
  const [warnings, sleeps] = [[], []];
  const recorded = (ms) => {
    sleeps.push(ms);
    return noWait(ms);
  };
  async function open({ runId = 'run', epoch = 1, retryFrom = 1, process = {}, caller, ...given } = {}) {
    const { budget, concurrency, ...settings } = settingsFor(url, given);
    await openLedger(store, runId, { epoch, budget: toNanos(budget), concurrency });
    const connection = connectProviders({ keyFor: async () => KEY });
    const worker = new Worker({ id: `worker-${++workers}`, store, connection, sleep: recorded, ...process });
    const client = openModelClient({
      worker,
      run: { runId, epoch, retryFrom, ...settings },
      deadline: Infinity,
      warn: async (message) => void warnings.push(message),
      ...caller,
    });
    return {
      client,
      worker,
      ask: (content, more = {}) => client('student', question(content, more)),
      cost: async () => costFrom(await ledgerOf(store, runId), worker.isLive),
      ledger: () => ledgerOf(store, runId),
    };
  }
  return { open, store, warnings, sleeps };
}

/** The model client and the real client, against a fake provider on loopback. */
export async function clientHarness(respond: Respond, store?) {
  const { url, meter, stop } = await startProvider(respond);
  onTestFinished(stop);
  return { url, meter, ...clientsOf(url, store) };
}

/** A provider's behaviour that holds its replies back until `release`. */
export function held(behaviour = () => 'yes') {
  let release = () => {};
  const gate = new Promise((resolve) => {
    release = resolve;
  });
  return { release, respond: (body) => gate.then(() => behaviour(body)) };
}

export const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 5 });

/** The store, with `around(operation, key, act, value)` standing before each read and write. */
export function intercepted(store, around) {
  return {
    get: (key) => around('get', key, () => store.get(key)),
    put: (key, value) => around('put', key, () => store.put(key, value), value),
    swap: (key, expected, value) => around('swap', key, () => store.swap(key, expected, value), value),
    delete: (key) => around('delete', key, () => store.delete(key)),
    list: (partition, options) => store.list(partition, options),
  };
}
