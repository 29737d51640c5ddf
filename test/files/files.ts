import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { openDataset } from '../../lib/files/dataset.ts';
import { openTable } from '../../lib/files/table.ts';
import { tempFolder } from '../support/harness.ts';

export function save(name, content, folder = tempFolder()) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

export const valuesOf = async (path, options?) =>
  (await collect((await openTable(path, options)).rows())).map((row) => row.values);

export const pairsOf = async (path, options?) =>
  (await collect((await openDataset(path, options)).examples())).map(({ text, label }) => [text, label]);

export const refusal = (code, message) => ({
  name: 'InputError',
  code,
  message: expect.stringMatching(message),
});
