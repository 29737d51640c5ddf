import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { inboxService } from '../../lib/client/inbox.ts';
import { withCeilings } from '../../lib/engine/ceilings.ts';
import { awsFolders } from '../../lib/hosts/aws/folders.ts';
import { Config } from '../../lib/models/config.ts';
import { Endpoints } from '../../lib/models/providers/endpoints.ts';
import { CHOICES, heldModels } from '../api/served.ts';
import { STEPS } from '../features/serving/harness.ts';
import { TOY_SCRIPT } from '../support/fake-models.ts';
import { collect, tempFolder, testHarness } from '../support/harness.ts';

const CSV = 'id,text\n1,bee easy\n2,ant easy\n';

/** Inboxes over a bucket in memory, under a ceiling of $1 a day. */
async function inboxes(respond?, budget = 0.75) {
  const harness = await testHarness(respond);
  const { host, client, url } = harness;
  await client.putProcedure('animals', { steps: STEPS });
  await client.putProcedure('shout', { script: TOY_SCRIPT });
  const [folder, written] = [tempFolder(), []];
  const folders = {
    async fetch({ key, content }) {
      writeFileSync(join(folder, basename(key)), content);
      return join(folder, basename(key));
    },
    write: async (key, content) => void written.push([key, await text(content)]),
  };
  const [config, ceilings] = [Config.parse(CHOICES), { run: 1, day: 1 }];
  const setup = { config, ceilings, endpoints: new Endpoints(config, { OPENAI_BASE_URL: url }) };
  const all = ['animals', 'shout', 'unpublished'].map((procedure) => ({ procedure, budget }));
  return {
    ...harness,
    ...inboxService(withCeilings(host, ceilings), setup, all, folders),
    written,
    runIds: async () => (await client.list()).runs.map(({ runId }) => runId),
    lastReport: () => JSON.parse(written.at(-1)[1]),
  };
}

const dropped = (key, content = CSV, more = {}) => ({
  key,
  content,
  version: 'v1',
  droppedAt: new Date(0),
  bytes: content.length,
  ...more,
});

test('a file is answered once, however often its event comes, and even if the end of its run goes unheard', async () => {
  const { take, deliver, host, client, meter, written, runIds, lastReport } = await inboxes();
  const file = dropped('inbox/animals/day 1/a.csv');
  await Promise.all([take(file), take(file), take(file)]);
  await host.drain();
  expect(await take(file)).toBe(true);
  const [runId, ...others] = await runIds();
  await deliver(runId);
  expect([others, meter.requests.length]).toEqual([[], 2]);
  expect(written).toEqual([
    [
      `outbox/animals/day 1/a.csv/${runId}.csv`,
      expect.stringMatching(/id,text,prediction.*\n1,bee easy,bee.*\n2,ant easy,ant/),
    ],
    [`outbox/animals/day 1/a.csv/${runId}.report.json`, expect.any(String)],
  ]);
  expect(lastReport()).toMatchObject({
    version: 1,
    file: file.key,
    procedure: { name: 'animals', version: 1 },
    status: 'succeeded',
    rows: `${runId}.csv`,
    cost: { usd: expect.closeTo(meter.usd, 9), budget: 0.75 },
  });

  await take({ ...file, version: 'v2' });
  await host.drain();
  await client.delete(runId);
  expect(await take(file)).toBe(true);
  expect([(await runIds()).length, meter.requests.length]).toEqual([1, 2]);
});

test("a file waits while the day's ceiling has no room, and leaves nothing behind", async () => {
  const { respond, release } = heldModels();
  const { take, host, store, written, runIds } = await inboxes(respond);
  const [first, second] = [
    dropped('inbox/animals/a.csv'),
    dropped('inbox/shout/b.jsonl', '{"input":"a b"}\n'),
  ];
  expect([await take(first), await take(second), await take(second)]).toEqual([false, false, false]);
  expect([(await runIds()).length, written, await collect(store.list('starting'))]).toEqual([1, [], []]);
  release();
  await host.drain();
  await take(second);
  await host.drain();
  expect(await take(second)).toBe(true);
  expect(written[0]).toEqual([
    expect.stringMatching(/^outbox\/shout\/b.jsonl\/.*\.jsonl$/),
    expect.stringContaining('"A A-B"'),
  ]);
});

test('a run that stops at its budget writes no rows until it is resumed', async () => {
  const { take, deliver, host, resume, written, runIds, lastReport } = await inboxes(undefined, 0);
  const rows = Array(1001).fill('bee easy\n').join('');
  await take(dropped('inbox/animals/a.csv', `text\n${rows}`));
  await host.drain();
  const [runId] = await runIds();
  await deliver(runId);
  expect([written.length, lastReport().status, lastReport().rows]).toEqual([1, 'stopped', undefined]);
  await resume(runId, { budget: 1 });
  await deliver(runId);
  expect([written[1][1].match(/bee easy,bee/g).length, lastReport().status]).toEqual([1001, 'succeeded']);
});

test('a file that cannot be answered gets one report that says why, and other keys get nothing', async () => {
  const { take, meter, written, lastReport, runIds } = await inboxes();
  for (const [file, code, named] of [
    [dropped('inbox/animals/a.pdf', '%PDF-1.7'), 'unknown_format', /^inbox\/animals\/a.pdf is a PDF/],
    [dropped('inbox/animals/big.csv', CSV, { bytes: 6e8 }), 'file_too_large', /500 MB/],
    [dropped('inbox/unpublished/a.csv'), 'procedure_not_found', /unpublished/],
  ]) {
    expect([await take(file), await take(file)]).toEqual([true, true]);
    expect(lastReport()).toMatchObject({
      status: 'refused',
      error: { code, message: expect.stringMatching(named) },
    });
  }
  for (const key of ['inbox/animals/folder/', 'inbox/animals2/a.csv', written[0][0]])
    expect(await take(dropped(key))).toBe(true);
  expect([written.length, await runIds(), meter.requests]).toEqual([3, [], []]);
});

test('drops are forgotten once no event of theirs can come', async () => {
  const { take, store } = await inboxes();
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const remembered = [];
  for (const days of [0, 14, 2]) {
    vi.setSystemTime(Date.now() + days * 24 * 3600_000);
    await take(dropped('inbox/unpublished/a.csv', CSV, { droppedAt: new Date() }));
    remembered.push((await collect(store.list('drops'))).length);
  }
  expect(remembered).toEqual([1, 2, 2]);
});

test("an event's key finds its file whether it is URL-encoded or not", async () => {
  const send = async ({ input: { Key, VersionId } }) => {
    if (Key === 'inbox/a/1+1 é%.csv') return { VersionId, LastModified: new Date(0), ContentLength: 5 };
    throw Object.assign(new Error(), { name: Key.includes('%2B') ? 'Forbidden' : 'NotFound' });
  };
  const { find } = awsFolders('bucket', tempFolder(), { send });
  const file = { key: 'inbox/a/1+1 é%.csv', version: 'v', droppedAt: new Date(0), bytes: 5 };
  const named = [file.key, 'inbox/a/1%2B1+%C3%A9%25.csv', 'inbox/a/gone'];
  expect(await Promise.all(named.map((key) => find(key, 'v')))).toEqual([file, file, undefined]);
  await expect(find('inbox/a/%2B', 'v')).rejects.toMatchObject({ name: 'Forbidden' });
});
