import { createReadStream, type Stats } from 'node:fs';
import { access, constants, stat } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { InputError, messageOf } from '../errors.ts';
import { figure } from '../text/layout.ts';
import { decodeFile } from './encoding.ts';
import { FILE_LIMITS, rowTooLong } from './limits.ts';
import type { Source } from './row.ts';

export interface Line {
  line: number;
  text: string;
}

/** A config, script, steps or task file as clean text, however an editor saved it. */
export async function readTextFile(path: string): Promise<string> {
  await checkReadable(path);
  // The path may be a pipe, which can be read only once. A character takes at most 4 bytes.
  const bytes = await createReadStream(path, { end: 4 * FILE_LIMITS.textFileCharacters }).toArray();
  let text = '';
  for await (const piece of decodeFile({ path, notes: new Set() }, () => Readable.from(bytes))) {
    text += piece;
    if (text.length > FILE_LIMITS.textFileCharacters) {
      throw new InputError(
        'file_too_large',
        `${path} is longer than ${figure(FILE_LIMITS.textFileCharacters)} characters. Check that it is the file you meant.`,
      );
    }
  }
  return text;
}

export async function checkReadable(path: string): Promise<Stats> {
  let stats: Stats;
  try {
    stats = await stat(path);
    await access(path, constants.R_OK);
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') {
      throw new InputError('file_not_found', `${path} does not exist. Check the path.`, { cause });
    }
    const message = `${path} cannot be read (${messageOf(cause)}). Check the path and its permissions.`;
    throw new InputError('file_unreadable', message, { cause });
  }
  if (stats.isDirectory()) throw new InputError('not_a_file', `${path} is a folder. Name a file in it.`);
  return stats;
}

/** Enough of the file's start to judge its format by. */
export async function readHead(source: Source): Promise<string> {
  let head = '';
  for await (const piece of decodeFile(source)) {
    head += piece;
    if (head.length > 200_000) break;
  }
  return head;
}

/** Only CR and LF end a line: U+0085 and U+2028 occur inside real rows. */
export async function* readLines(source: Source): AsyncGenerator<Line[]> {
  let line = 1;
  let held = '';
  for await (const piece of decodeFile(source)) {
    const texts = piece.split('\n');
    texts[0] = held + texts[0];
    if (texts[0].length > FILE_LIMITS.rowCharacters) throw rowTooLong(source.path, line);
    held = texts.pop() ?? '';
    yield texts.map((text) => ({ line: line++, text }));
  }
  // DOS tools end a file with Ctrl-Z.
  if (held !== '' && held !== '\x1a') yield [{ line, text: held }];
}
