import { type ChildProcess, fork } from 'node:child_process';
import { on, once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import Database from 'libsql';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { SqliteStore } from '../../lib/store/sqlite.ts';
import { size } from '../support/size.ts';
import { storeContract } from './contract.ts';

const root = mkdtempSync(join(tmpdir(), 'thinksteps-store-'));
const newPath = () => join(mkdtempSync(join(root, 'case-')), 'home', 'store.db');
const counter = { partition: 'test', id: 'counter' };
afterAll(() => rmSync(root, { recursive: true }));

describe('in memory', () => {
  const store = new SqliteStore(':memory:');
  storeContract(() => store);
});

describe('in a file', () => {
  const path = newPath();
  storeContract(() => new SqliteStore(path));
});

describe('the file', () => {
  /** A store's bytes, changed by `edit`, in a file that no connection has open. */
  async function editedCopy(edit: (bytes: Buffer) => void) {
    const path = newPath();
    const store = new SqliteStore(path);
    await store.put(counter, 1);
    store.close();
    const bytes = readFileSync(path);
    edit(bytes);
    writeFileSync(`${path}.copy`, bytes);
    return `${path}.copy`;
  }
  const failure = (code: string, words: string) =>
    expect.objectContaining({ code, message: expect.stringContaining(words) });

  test('is in a folder private to the user', () => {
    const path = newPath();
    new SqliteStore(path).close();
    expect(statSync(dirname(path)).mode & 0o777).toBe(0o700);
  });

  test('is refused, and left as it is, when its schema is newer', async () => {
    const path = await editedCopy((bytes) => bytes.writeUInt32BE(2, 60));
    expect(() => new SqliteStore(path)).toThrow(failure('store_too_new', 'Upgrade'));
    expect(readFileSync(path).readUInt32BE(60)).toBe(2);
  });

  test('is refused when it is no database', async () => {
    const path = await editedCopy((bytes) => bytes.fill('text'));
    expect(() => new SqliteStore(path)).toThrow(failure('store_corrupt', path));
  });

  test('is reported when damage is met later', async () => {
    const store = new SqliteStore(await editedCopy((bytes) => bytes.fill(0xff, 4096)));
    await expect(store.get(counter)).rejects.toEqual(failure('store_corrupt', 'Move it away'));
  });

  test.each([50, 5000, -100])('is reported as damaged when it is cut short at byte %i', async (end) => {
    const path = newPath();
    const whole = new SqliteStore(path);
    await whole.put(counter, 'long '.repeat(5000));
    whole.close();
    writeFileSync(`${path}.cut`, readFileSync(path).subarray(0, end));
    const read = async () => new SqliteStore(`${path}.cut`).get(counter);
    await expect(read()).rejects.toEqual(failure('store_corrupt', 'is damaged'));
  });

  test('can be read, but refuses writes, when it is read-only', async () => {
    // An unknown write version makes it read-only even to root, whom permissions do not stop.
    const path = await editedCopy((bytes) => bytes.writeUInt8(3, 18));
    const store = new SqliteStore(path);
    expect((await store.get(counter))?.value).toBe(1);
    await expect(store.put(counter, 2)).rejects.toEqual(failure('store_unwritable', 'read-only'));
    expect(() => store.checkRoom()).toThrow(failure('store_unwritable', 'read-only'));
  });

  test('is refused when a file stands where its folder should be, or a folder in its place', async () => {
    const file = await editedCopy(() => {});
    expect(() => new SqliteStore(join(file, 'store.db'))).toThrow(failure('store_unwritable', file));
    expect(() => new SqliteStore(root)).toThrow(failure('store_unwritable', root));
  });

  test('holds everything by itself once closed', async () => {
    expect((await new SqliteStore(await editedCopy(() => {})).get(counter))?.value).toBe(1);
  });

  test('gives the right item after a read that failed', async () => {
    const path = newPath();
    const [store, intruder] = [new SqliteStore(path), new Database(path)];
    await store.put(counter, 1);
    await store.get(counter);
    intruder.exec('ALTER TABLE items RENAME TO away');
    await expect(store.get(counter)).rejects.toThrow('no such table');
    intruder.exec('ALTER TABLE away RENAME TO items');
    expect(await store.get({ ...counter, id: 'another' })).toBeUndefined();
  });

  test('cannot be used once closed', async () => {
    const store = new SqliteStore(newPath());
    store.close();
    store.close();
    await expect(store.get(counter)).rejects.toThrow('closed');
  });
});

describe('real processes', () => {
  async function startWorker() {
    const worker = fork(new URL('sqlite-worker.ts', import.meta.url), { execArgv: ['--import', 'tsx'] });
    onTestFinished(() => void worker.kill());
    await once(worker, 'message');
    return worker;
  }

  async function* count(worker: ChildProcess, path: string, times: number) {
    worker.send({ path, times });
    for await (const [message] of on(worker, 'message', { close: ['disconnect'] })) {
      if (message === 'done') return;
      yield message as number;
    }
  }

  test('create one file at the same moment, and lose no update', { tags: 'slow' }, async () => {
    const workers = await Promise.all([startWorker(), startWorker(), startWorker()]);
    for (let round = 0; round < size({ small: 4, full: 20 }); round++) {
      const path = newPath();
      const counts: number[] = [];
      await Promise.all(
        workers.map(async (worker) => {
          for await (const n of count(worker, path, 50)) counts.push(n);
        }),
      );
      expect(counts.sort((a, b) => a - b)).toEqual(Array.from({ length: 150 }, (_, n) => n + 1));
    }
  });

  test('lose no acknowledged write to kill -9', { tags: 'slow' }, async () => {
    const path = newPath();
    for (const killAt of size({ small: [30], full: [30, 3000] })) {
      const worker = await startWorker();
      let acknowledged = 0;
      for await (acknowledged of count(worker, path, 1e9)) if (acknowledged >= killAt) worker.kill('SIGKILL');
      expect(acknowledged).toBeGreaterThanOrEqual(killAt);
      expect((await new SqliteStore(path).get(counter))?.value).toBeGreaterThanOrEqual(acknowledged);
    }
  });
});
