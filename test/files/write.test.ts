import { readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { checkWritable, writeRows, writeTextFile } from '../../lib/files/write.ts';
import { tempFolder } from '../support/harness.ts';
import { refusal, save, valuesOf } from './files.ts';

async function written(name, columns, rows) {
  const path = join(tempFolder(), name);
  await writeRows(path, columns, Readable.from(rows));
  return { path, text: readFileSync(path, 'utf8') };
}

test.each(['a.jsonl', 'a.json', 'a.csv', 'a.TSV'])('%s reads back as it was written', async (name) => {
  const rows = Array.from({ length: 3000 }, (_, index) => ({
    text: `"é",\n;\t${index} and more`,
    label: 'x',
  }));
  expect(await valuesOf((await written(name, ['text', 'label'], rows)).path)).toEqual(rows);
});

test('columns keep their order, null stays null, and no rows is valid JSON', async () => {
  const rows = [{ text: '=a', 2024: null }];
  expect((await written('a.jsonl', ['text', '2024', 'absent'], rows)).text).toBe(
    '{"text":"=a","2024":null}\n',
  );
  expect(JSON.parse((await written('a.json', ['text'], [])).text)).toEqual([]);
});

test('a spreadsheet finds no formula, and numbers stay numbers', async () => {
  const rows = ['=1+1', '@x', '-2+3', '\t+A1', 'a;=b', '-1.5', -2, null].map((value) => ({ '=h': value }));
  expect((await written('a.csv', ['=h'], rows)).text).toBe(
    `'=h\n'=1+1\n'@x\n'-2+3\n"'\t+A1"\n"a;=b"\n-1.5\n-2\n""\n`,
  );
});

test('a failure leaves the old file and nothing else', async () => {
  const folder = tempFolder();
  const path = save('a.csv', 'old', folder);
  async function* rows() {
    yield { a: 'x'.repeat(100_000) };
    throw new Error('stopped');
  }
  await expect(writeRows(path, ['a'], rows())).rejects.toThrow('stopped');
  expect([readdirSync(folder), readFileSync(path, 'utf8')]).toEqual([['a.csv'], 'old']);
});

test('a link is followed, and a private file stays private', async () => {
  const [real, link] = [join(tempFolder(), 'real'), join(tempFolder(), 'link')];
  writeFileSync(real, 'old', { mode: 0o600 });
  symlinkSync(real, link);
  await writeTextFile(link, 'new');
  expect([readFileSync(real, 'utf8'), statSync(real).mode & 0o777]).toEqual(['new', 0o600]);
});

test('a path that cannot be written is refused beforehand', async () => {
  const folder = tempFolder();
  await expect(checkWritable(`${folder}/a.xlsx`, 'rows')).rejects.toMatchObject(
    refusal('unknown_format', /\.csv/),
  );
  await expect(checkWritable(`${folder}/no/a.csv`, 'rows')).rejects.toMatchObject(
    refusal('not_writable', /not exist/),
  );
  await expect(checkWritable(folder, 'text')).rejects.toMatchObject(refusal('not_writable', /folder/));
  await checkWritable(`${folder}/a.lwt`, 'text');
  expect(readdirSync(folder)).toEqual([]);
});
