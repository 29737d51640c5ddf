import { expect, test } from 'vitest';
import { readTextFile } from '../../lib/files/text.ts';
import { tempFolder } from '../support/harness.ts';
import { refusal, save } from './files.ts';

test.each([
  ['UTF-8 with a mark', Buffer.from('\ufeffé: “1”\r\nb\r')],
  ['UTF-16', Buffer.from('\ufeffé: “1”\r\nb\r\n', 'utf16le')],
  ['Windows-1252', Buffer.from('\xe9: \x931\x94\nb\n', 'latin1')],
])('reads %s as clean text', async (_, content) => {
  expect(await readTextFile(save('a.yaml', content))).toBe('é: “1”\nb\n');
});

test('refuses what is missing, a folder, binary or huge', async () => {
  for (const [path, code] of [
    [`${tempFolder()}/none`, 'file_not_found'],
    [tempFolder(), 'not_a_file'],
    [save('a.lwt', Buffer.alloc(100)), 'unknown_encoding'],
    [save('a.lwt', 'x'.repeat(10_000_001)), 'file_too_large'],
  ]) {
    await expect(readTextFile(path)).rejects.toMatchObject(refusal(code, path));
  }
});
