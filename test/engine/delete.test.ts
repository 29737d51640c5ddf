import { join } from 'node:path';
import Database from 'libsql';
import { expect, test } from 'vitest';
import { deleteRun } from '../../lib/engine/delete.ts';
import { SqliteStore } from '../../lib/store/sqlite.ts';
import { toyModels, toyRows } from '../support/fake-models.ts';
import { tempFolder, testHarness, writeJsonl } from '../support/harness.ts';

const teach = (name, more = {}) => ({
  command: 'teach',
  train: { file: writeJsonl(toyRows(['ant', 'bee'], 9, name)) },
  ...more,
});

test.each([true, false])(
  'deleting a run (cache: %s) leaves the store as it was before it',
  { tags: 'slow' },
  async (cache) => {
    const path = join(tempFolder(), 'store.db');
    const { request, host } = await testHarness(toyModels, { store: new SqliteStore(path) });
    const everything = () =>
      new Database(path).prepare('SELECT partition, id, value FROM items ORDER BY 1, 2').raw().all();
    await request(teach('kept'));
    const before = everything();

    await deleteRun(host, (await request(teach('private', { cache }))).runId);
    expect(everything()).toEqual(before);
  },
);

test('replies that a run only reused stay with the run that bought them', { tags: 'slow' }, async () => {
  const { request, host } = await testHarness();
  await request(teach('row'));
  await deleteRun(host, (await request(teach('row'))).runId);
  expect((await request(teach('row'))).cost.calls).toBe(0);
});

test('a running run is not deleted, and a deletion that was cut short can be finished', async () => {
  const { client, host, store, finish } = await testHarness();
  const run = await client.start(teach('row'));
  await expect(deleteRun(host, run.runId)).rejects.toMatchObject({ code: 'run_is_running' });
  await finish(run);

  const failing = {
    ...host,
    store: new Proxy(store, {
      get: (_, name) =>
        name === 'delete' ? () => Promise.reject(new Error('Down.')) : store[name].bind(store),
    }),
  };
  await expect(deleteRun(failing, run.runId)).rejects.toThrow('Down.');
  await expect(client.resume(run.runId, { failed: true })).rejects.toThrow(/partly deleted/);
  await deleteRun(host, run.runId);
  expect((await client.list()).runs).toEqual([]);
});
