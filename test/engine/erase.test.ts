// What `runs delete` leaves: in the bytes of the home, and of the replies and uploads that runs share.
import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { describe, expect, test } from 'vitest';
import { uploadService } from '../../lib/client/service.ts';
import { noteStart, sweepStarts } from '../../lib/engine/unfinished-starts.ts';
import { uploadFolder } from '../../lib/files/upload-folder.ts';
import { Config } from '../../lib/models/config.ts';
import { Endpoints } from '../../lib/models/providers/endpoints.ts';
import { SqliteStore } from '../../lib/store/sqlite.ts';
import { CHOICES, shout } from '../api/served.ts';
import { kindOf, textOf, toyModels } from '../support/fake-models.ts';
import { filesHolding } from '../support/files-holding.ts';
import { collect, tempFolder, testHarness } from '../support/harness.ts';

const quoting = (body) =>
  kindOf(body) === 'plain' ? `I read ${textOf(body)}.\nAnswer: ant` : toyModels(body);

/** A service on a home, whose model quotes each text in its reply. */
async function home(folder = tempFolder()) {
  const path = join(folder, 'store.db');
  const harness = await testHarness(quoting, { store: new SqliteStore(path) });
  const config = Config.parse(CHOICES);
  const endpoints = new Endpoints(config, { OPENAI_BASE_URL: harness.url });
  const uploads = uploadFolder(join(folder, 'uploads'));
  const service = uploadService({ ...harness.host, uploads }, { config, endpoints }, { uploads });
  const run = async (request, options?) => harness.finish(await service.start(request, options));
  return {
    ...harness,
    service,
    run,
    folder,
    holding: (text) => filesHolding(folder, text),
    items: () => new Database(path).prepare('SELECT partition, id FROM items').raw().all(),
    async classify(texts, options?) {
      const { file } = await service.upload({ name: 'rows.csv', text: ['text', ...texts].join('\n') });
      return run({ command: 'classify', data: { file }, labels: ['ant', 'bee'] }, options);
    },
    /** Leaves of each run what the first release would have stored. */
    async toFormat1() {
      for (const { id, value } of await collect(harness.store.list('runs'))) {
        await harness.store.put({ partition: 'runs', id }, { ...value, format: 1, uploads: undefined });
        for (const note of await collect(harness.store.list(`run#${id}`, { prefix: 'reused#' })))
          await harness.store.delete({ partition: `run#${id}`, id: note.id });
      }
    },
  };
}

describe.each([1, 2])('runs of format %i', (format) => {
  const stored = (harness) => (format === 1 ? harness.toFormat1() : undefined);

  test('a reply that another run reused stays until that run goes too, and the others go at once', async () => {
    const harness = await home();
    const { classify, service, holding, items } = harness;
    const buyer = await classify(['shared text', 'private text']);
    const reuser = await classify(['shared text', 'other text']);
    expect(reuser.cost.calls).toBe(1);
    await stored(harness);

    expect(holding('I read private text')).not.toEqual([]);
    await service.delete(buyer.runId);
    expect(holding('private text')).toEqual([]);
    const again = await classify(['shared text', 'other text']);
    expect(again.cost.calls).toBe(0);

    await service.delete(reuser.runId);
    expect(holding('I read shared text')).not.toEqual([]);
    await service.delete(again.runId);
    expect([holding(' text'), items()]).toEqual([[], []]);
  });

  test("a script's reused replies stay, and go with the last run that used them", async () => {
    const harness = await home();
    const { run, service, holding } = harness;
    const on = (input) => run(shout({ inputs: { input } }));
    const [buyer, reuser, apart] = [await on('whisper'), await on('whisper'), await on('murmur')];
    await stored(harness);
    await service.delete(apart.runId);
    expect(holding('MURMUR')).toEqual([]);
    await service.delete(buyer.runId);
    expect((await service.node(reuser.runId, 0)).calls).toMatchObject([{ reply: 'WHISPER', reused: true }]);
    await service.delete(reuser.runId);
    expect(holding('WHISPER')).toEqual([]);
  });
});

test('text that the first release left in free pages goes too', async () => {
  const folder = tempFolder();
  const old = new Database(join(folder, 'store.db'));
  old.exec(`PRAGMA journal_mode = WAL;
    CREATE TABLE items (partition TEXT, id TEXT, version TEXT, value TEXT, PRIMARY KEY (partition, id));
    INSERT INTO items VALUES ('a', 'b', 'c', '${'replaced long ago '.repeat(50_000)}'); DELETE FROM items`);
  old.close();
  const { run, service, holding } = await home(folder);
  const { runId } = await run(shout());
  expect(holding('replaced long ago')).not.toEqual([]);
  await service.delete(runId);
  expect(holding('replaced long ago')).toEqual([]);
});

test('an upload goes with the last run that read it, and one that no run has read stays', async () => {
  const { classify, service, holding, folder } = await home();
  const { file } = await service.upload({ name: 'next.csv', text: 'not yet used' });
  const anHourAgo = new Date(Date.now() - 3600_000);
  utimesSync(join(folder, 'uploads', file, '..'), anHourAgo, anHourAgo);
  const [first, second] = [await classify(['sent twice']), await classify(['sent twice'])];
  await service.delete(first.runId);
  expect(holding('sent twice')).toContainEqual(expect.stringMatching(/^uploads/));
  await service.delete(second.runId);
  expect([holding('sent twice'), holding('not yet used')]).toEqual([[], [join('uploads', file)]]);
});

test('an idempotency key goes with its run, and then starts it afresh', async () => {
  const { run, service, items } = await home();
  const { runId } = await run(shout(), { idempotencyKey: 'k' });
  await service.delete(runId);
  expect(items()).toEqual([]);
  expect((await run(shout(), { idempotencyKey: 'k' })).cost.calls).toBe(1);
});

test('what a start that never finished has stored is removed after a day, and a run is left alone', async () => {
  const { run, store, service, items } = await home();
  await noteStart(store, (await run(shout())).runId);
  const before = items().filter(([partition]) => partition !== 'starting');
  const { swap } = store;
  store.swap = (key, ...rest) =>
    key.partition === 'runs' ? Promise.reject(new Error('Killed.')) : swap.call(store, key, ...rest);
  await expect(service.start(shout(), { idempotencyKey: 'k' })).rejects.toThrow('Killed.');
  const left = items();

  await sweepStarts(store, Date.now() + 23 * 3600_000);
  expect(items()).toEqual(left);
  await sweepStarts(store, Date.now() + 25 * 3600_000);
  expect(items()).toEqual(before);
});

test('reusing replies costs a write for each chunk, and buying them none', async () => {
  const { classify, store } = await home();
  const texts = Array.from({ length: 40 }, (_, i) => `text ${i}`);
  const notes = async ({ runId }) =>
    (await collect(store.list(`run#${runId}`, { prefix: 'reused#' }))).length;
  expect([await notes(await classify(texts)), await notes(await classify(texts))]).toEqual([0, 1]);
});
