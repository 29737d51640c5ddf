import { setImmediate } from 'node:timers/promises';
import { onTestFinished, vi } from 'vitest';
import { runService } from '../../../lib/client/service.ts';
import { localHost } from '../../../lib/hosts/local/host.ts';
import { Config } from '../../../lib/models/config.ts';
import { Endpoints } from '../../../lib/models/providers/endpoints.ts';
import { connectProviders } from '../../../lib/models/providers/index.ts';
import { SqliteStore } from '../../../lib/store/sqlite.ts';
import { startBatchProvider } from '../../support/fake-batches.ts';
import { toyModels, toyRows } from '../../support/fake-models.ts';
import { FAKE_PRICE } from '../../support/fake-provider.ts';
import { KEY, writeJsonl } from '../../support/harness.ts';

export const LABELS = ['ant', 'bee'];
export const HOUR = 3_600_000;

export const classify = (rows, more = {}) => ({
  command: 'classify',
  data: { file: writeJsonl(typeof rows === 'number' ? toyRows(LABELS, rows / 2) : rows) },
  task: 'Which animal?',
  labels: LABELS,
  batchApi: true,
  ...more,
});

/** A clock that a wait moves on at once. */
function skippingClock() {
  let now = Date.now();
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  return async (ms) => {
    const until = now + ms;
    await setImmediate();
    now = Math.max(now, until);
  };
}

/** The real definitions, handlers and client against the fake Batch API. `open` starts another process. */
export async function batchHarness(script = {}, respond = toyModels) {
  const provider = await startBatchProvider(respond, script);
  onTestFinished(() => provider.stop());
  const sleep = skippingClock();
  const store = new SqliteStore(':memory:');
  const models = { 'fake-teacher': { price: FAKE_PRICE }, 'fake-student': { price: FAKE_PRICE } };
  const config = Config.parse({ teacher: 'fake-teacher', student: 'fake-student', models });
  const endpoints = new Endpoints(config, { OPENAI_BASE_URL: provider.url, OPENAI_API_KEY: KEY });
  const dead = new Set();
  let processes = 0;
  function open(options = {}) {
    const id = `process-${processes++}`;
    const connection = connectProviders({ keyFor: async (endpoint) => endpoints.keyFor(endpoint) });
    const presence = { id, isDead: (other) => dead.has(other) };
    const host = localHost({ store, connection, presence, sleep, ...options });
    const client = runService(host, { config, endpoints, pathOf: async (file) => file });
    const finish = async ({ runId }) => {
      await host.drain();
      return client.get(runId);
    };
    return {
      host,
      client,
      finish,
      die: () => dead.add(id),
      run: async (request) => finish(await client.start(request)),
      resume: async (runId, request = {}) => finish(await client.resume(runId, request)),
    };
  }
  return { provider, store, sleep, open, ...open() };
}

export const sizesOf = ({ batches }) => batches.map(({ ids }) => ids.length);
