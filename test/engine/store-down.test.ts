import { expect, test } from 'vitest';
import { ThinkstepsError } from '../../lib/errors.ts';
import { SqliteStore } from '../../lib/store/sqlite.ts';
import { intercepted } from '../models/harness.ts';
import { toyModels, toyRows } from '../support/fake-models.ts';
import { noWait, testHarness, writeJsonl } from '../support/harness.ts';

test('a store that stops taking writes ends the run by name within seconds, and a resume repeats no call', async () => {
  let [down, breakAt] = [false, 5];
  const store = intercepted(new SqliteStore(':memory:'), async (operation, _key, act) => {
    if (down && operation !== 'get') throw new ThinkstepsError('store_failed', 'The disk is broken.');
    return act();
  });
  let waited = 0;
  const sleep = (ms, signal) => {
    waited += ms;
    return noWait(ms, signal);
  };
  const respond = (body) => {
    down ||= --breakAt === 0;
    return toyModels(body);
  };
  const { request, resume, client, meter } = await testHarness(respond, { store, sleep });
  const data = { file: writeJsonl(toyRows(['ant', 'bee'], 10)) };
  const run = await request({ command: 'classify', data, labels: ['ant', 'bee'], concurrency: 1 });
  expect([run.status, run.error.code, meter.requests.length]).toEqual(['failed', 'store_failed', 5]);
  expect(waited).toBeLessThan(10_000);
  expect((await client.list()).runs).toMatchObject([{ status: 'failed' }]);

  down = false;
  expect([(await resume(run.runId)).status, meter.requests.length]).toEqual(['succeeded', 20]);
});
