import {
  chmodSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { hashOf } from '../../lib/files/write/paths.ts';
import { fileRecords } from '../../lib/files/write/records.ts';
import { saveFile } from '../../lib/files/write/save.ts';
import { tempFolder } from '../support/harness.ts';
import { save } from './files.ts';

function setUp() {
  const [folder, home] = [tempFolder(), tempFolder()];
  const records = fileRecords(home);
  let runs = 0;
  /** Begins a run, and gives the function that saves its result. */
  async function begin(name = 'a.csv', inputs = []) {
    const output = { path: join(folder, name), hash: await hashOf(join(folder, name)) };
    const runId = `run-${++runs}`;
    return (content, missing = 0, signal?) =>
      saveFile(output, content, { runId, missing, inputs, records }, signal);
  }
  const files = () =>
    Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
  return { folder, home, records, begin, files, type: (name, text) => save(name, text, folder) };
}

test("our own file is replaced, and a person's is kept as a backup", async () => {
  const { begin, files, type } = setUp();
  type('a.csv', '');
  await (await begin())('first');
  await (await begin())('second');
  expect(files()).toEqual({ 'a.csv': 'second' });

  for (const text of ['mine', 'also mine', 'third']) {
    type('a.csv', text);
    await (await begin())('third');
  }
  expect(files()).toEqual({ 'a.csv': 'third', 'a.backup.csv': 'mine', 'a.backup-2.csv': 'also mine' });
});

test('a file that changes during the run or the write stays, even with its old size and time', async () => {
  const { begin, files, type } = setUp();
  utimesSync(type('a.csv', 'one'), 1, 1);
  type('a.new.csv', 'taken');
  async function* content() {
    yield 'result';
    utimesSync(type('a.csv', 'two'), 1, 1);
  }
  const { path, insteadOf } = await (await begin())(content());
  expect([basename(path), insteadOf.because]).toEqual(['a.new-2.csv', 'it has changed since the run began']);
  expect(files()).toEqual({ 'a.csv': 'two', 'a.new.csv': 'taken', 'a.new-2.csv': 'result' });
});

test('a result replaces only one with at least as many gaps', async () => {
  const { begin, files } = setUp();
  await (await begin())('half', 0.5);
  await (await begin())('most', 0.1);
  const later = await begin();
  await later('none', 1);
  await later('little', 0.9);
  expect(files()).toEqual({ 'a.csv': 'most', 'a.partial.csv': 'little' });
  await later('all');
  expect(files()['a.csv']).toBe('all');
});

test.each([linkSync, symlinkSync])(
  'an input is not replaced through a link made during the run',
  async (link) => {
    const { folder, begin, files, type } = setUp();
    const input = type('in.csv', 'labels');
    const finish = await begin('a.csv', [input]);
    link(input, join(folder, 'a.csv'));
    expect((await finish('result')).insteadOf.because).toBe('it is also an input');
    expect(files()).toMatchObject({ 'in.csv': 'labels', 'a.csv': 'labels' });
  },
);

test('a folder that takes the name during the run stays', async () => {
  const { folder, begin } = setUp();
  const finish = await begin();
  mkdirSync(join(folder, 'a.csv'));
  expect(readFileSync((await finish('result')).path, 'utf8')).toBe('result');
});

test('a link is followed even if it dangles, and a file keeps its permissions', async () => {
  const { folder, begin, files } = setUp();
  symlinkSync('real.csv', join(folder, 'a.csv'));
  await (await begin())('old');
  chmodSync(join(folder, 'real.csv'), 0o660);
  await (await begin())('new');
  expect(files()).toEqual({ 'a.csv': 'new', 'real.csv': 'new' });
  expect(statSync(join(folder, 'real.csv')).mode & 0o777).toBe(0o660);
});

test("a failure or an abort leaves the old file and nothing else, not even a killed process's draft", async () => {
  const { begin, files, type } = setUp();
  type('a.csv', 'old');
  utimesSync(type('.1.thinksteps-partial', 'half'), 1, 1);
  async function* content(then) {
    yield 'x';
    then();
  }
  const [finish, abort] = [await begin(), new AbortController()];
  await expect(finish(content(() => JSON.parse('{')))).rejects.toThrow(SyntaxError);
  await expect(
    finish(
      content(() => abort.abort()),
      0,
      abort.signal,
    ),
  ).rejects.toThrow(/abort/);
  expect(files()).toEqual({ 'a.csv': 'old' });
});

test("the first release's record of outputs is read", async () => {
  const { home, records, type } = setUp();
  const [same, edited] = [type('same.csv', 'abc'), type('edited.csv', 'abcd')];
  const files = [same, edited].map((path) => ({ path, stamp: `3 ${statSync(path).mtimeMs}` }));
  writeFileSync(join(home, 'old.json'), JSON.stringify({ version: 1, files }));
  expect((await records.ofRun('old')).outputs).toEqual([
    { path: same, hash: await hashOf(same) },
    { path: edited, hash: null },
  ]);
});
