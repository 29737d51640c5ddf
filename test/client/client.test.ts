/** One suite for every way to reach the client. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { connect } from '../../lib/client/index.ts';
import { caller } from '../../lib/client/remote/call.ts';
import { remoteService } from '../../lib/client/remote/service.ts';
import { InputError } from '../../lib/errors.ts';
import { heldModels, serve, servedHarness, shout } from '../api/served.ts';
import { TOY_SCRIPT, toyRows } from '../support/fake-models.ts';
import { tempFolder, testHarness, writeJsonl } from '../support/harness.ts';

const WAYS = {
  local: testHarness,
  async remote(respond?) {
    const harness = await servedHarness(respond);
    return { ...harness, client: await connect({ url: harness.url }) };
  },
  async 'remote, through serve --remote'(respond?) {
    const harness = await servedHarness(respond);
    const { url } = await serve(remoteService(caller(harness.url)));
    return { ...harness, client: await connect({ url }) };
  },
};

const labels = ['ant', 'bee'];
const classify = (file, more = {}) => ({ command: 'classify', data: { file }, labels, ...more });
const refusal = (promise) =>
  promise.then(
    () => undefined,
    (error) => error instanceof InputError && error.code,
  );

describe.each(Object.keys(WAYS))('the %s client', (way) => {
  const open = WAYS[way];

  test('estimates, runs, pages through and deletes a batch', async () => {
    const { client, host, meter } = await open();
    const request = classify(writeJsonl(toyRows(labels, 3)));
    expect((await client.estimate(request)).estimate.likely.calls).toBeGreaterThanOrEqual(6);
    expect(meter.requests).toEqual([]);
    const { runId } = await client.start(request);
    await host.drain();

    expect(await client.get(runId)).toMatchObject({
      status: 'succeeded',
      result: { rows: 6 },
      cost: { calls: 6 },
    });
    expect(await client.progress(runId)).toEqual({ done: 6, of: 6, unit: 'rows' });
    const first = await client.rows(runId, { limit: 4 });
    const rest = await client.rows(runId, { after: first.next });
    expect([first, rest].map(({ rows }) => rows.map(({ id }) => id))).toEqual([
      [0, 1, 2, 3],
      [4, 5],
    ]);
    const { events, next } = await client.events(runId);
    expect(events).toContainEqual(expect.objectContaining({ type: 'rows', done: 6 }));
    expect((await client.events(runId, { after: next })).events).toEqual([]);
    expect((await client.list()).runs).toEqual([await client.status(runId)]);

    expect(await client.delete(runId)).toBeUndefined();
    expect((await client.list()).runs).toEqual([]);
  });

  test('cancels and resumes a script, and gives its nodes', async () => {
    const { respond, release } = heldModels();
    const { client, host } = await open(respond);
    const { runId } = await client.start(shout({ script: TOY_SCRIPT }));
    expect(await refusal(client.resume(runId))).toBe('run_is_running');
    expect(await refusal(client.delete(runId))).toBe('run_is_running');
    expect((await client.cancel(runId)).status).toBe('cancelled');
    release();
    await host.drain();
    await client.resume(runId, { budget: 1 });
    await host.drain();
    expect((await client.nodes(runId)).nodes.at(-1)).toMatchObject({ step: 4, output: 'HI HI' });
  });

  test('makes one run of one key, and refuses the key for another request', async () => {
    const { client, host } = await open();
    const request = classify(writeJsonl(toyRows(labels, 1)));
    const { runId } = await client.start(request, { idempotencyKey: 'k' });
    expect((await client.start(request, { idempotencyKey: 'k' })).runId).toBe(runId);
    expect(await refusal(client.start(shout(), { idempotencyKey: 'k' }))).toBe('idempotency_key_reused');
    expect(await host.drain()).toHaveLength(1);
  });

  test('reads a part of a file, labels from other files, odd names and a large file', async () => {
    const { client } = await open();
    const folder = tempFolder();
    const write = (name, text) => writeFileSync(join(folder, name), text);
    const check = (name) => client.checkData({ file: join(folder, name) });
    write('.a#b é.json', JSON.stringify({ train: toyRows(labels, 2), test: toyRows(labels, 1) }));
    write('texts.txt', 'one small thing\nanother small thing\n');
    write('labels.txt', '0\n1\n');
    write('names.txt', 'ant\nbee\n');
    writeJsonl(toyRows(labels, 150, 'long '.repeat(1500)), folder, 'large.jsonl');

    expect((await check('.a#b é.json#train')).rows).toBe(4);
    expect((await check('texts.txt#labels=labels.txt#names=names.txt')).labels).toEqual({ ant: 1, bee: 1 });
    expect((await check('large.jsonl')).rows).toBe(300);
  });

  test("schedules an experiment, whose data sets keep their folders' names", async () => {
    const { client, host } = await open();
    const datasets = ['north', 'south'].map((name) => {
      const folder = join(tempFolder(), name);
      mkdirSync(folder);
      return { test: writeJsonl(toyRows(labels, 2, name), folder, 'test.jsonl') };
    });
    const request = {
      command: 'experiment',
      experiment: { datasets, methods: ['default'], schedule: { cron: '0 3 * * *' } },
    };
    const { runId } = await client.start(request);
    await host.drain();
    expect((await client.get(runId)).result.cells.map(({ dataset }) => dataset)).toEqual(['north', 'south']);

    await client.putSchedule('n', request);
    await client.pinBaseline('n', runId);
    expect(await client.getSchedule('n')).toMatchObject({ baseline: { runId }, nights: [] });
    expect((await client.listSchedules()).schedules).toMatchObject([{ name: 'n', timeZone: 'UTC' }]);
    await client.deleteSchedule('n');
    expect(await refusal(client.getSchedule('n'))).toBe('schedule_not_found');
  });

  test('refuses bad input with the same codes', async () => {
    const { client } = await open();
    for (const runId of ['gone', '..', '', 'a/b'])
      expect(await refusal(client.status(runId))).toBe('run_not_found');
    expect(await refusal(client.start(shout({ budget: -1 })))).toBe('invalid_request');
    expect(await refusal(client.start(shout({ baseUrl: 'http://127.0.0.1:9' })))).toBe('invalid_request');
    expect(await refusal(client.start(classify(join(tempFolder(), 'gone.csv'))))).toBe('file_not_found');
    expect(await refusal(client.putSchedule('a b', shout()))).toBe('invalid_schedule');
  });
});
