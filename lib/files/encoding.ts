import { isAscii, isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { InputError } from '../errors.ts';
import type { Source } from './row.ts';

/** Given a free choice, the detector takes half of all short Windows-1252 files for some other code page. */
const ENCODINGS = ['ascii', 'UTF-8', 'UTF-16', 'UTF-16LE', 'UTF-16BE', 'Windows-1252'];

/** Matches the non-ASCII runs that come of reading another code page, or UTF-8, as Windows-1252. */
const GARBLED = /[\x80-\x9fƒ]|[^\p{P}\s]{4}|[ÂÃ][\xa0-\xbf]|â€|ðŸ/u;

/** A file's text in pieces, without its byte-order mark and with every line end as `\n`. */
export async function* decodeFile(
  source: Source,
  read = (): Readable => createReadStream(source.path),
): AsyncGenerator<string> {
  const { path, notes } = source;
  const message = `${path} is not UTF-8, UTF-16 or Windows-1252 text, or mixes them. Save all of it in the UTF-8 encoding (in Excel: "CSV UTF-8").`;
  const refusal = new InputError('unknown_encoding', message);
  source.encoding ??= await detectEncoding(read());
  const { encoding } = source;
  if (!encoding) throw refusal;
  if (/16|1252/.test(encoding)) notes.add(`Read as ${encoding.includes('16') ? 'UTF-16' : encoding}.`);
  const decoder = new TextDecoder(encoding, { fatal: true });
  let held = '';
  try {
    for await (const bytes of read()) {
      const text = held + decoder.decode(bytes, { stream: true });
      if (encoding === 'Windows-1252' && text.match(/[^\0-\x7f]+/g)?.some((run) => GARBLED.test(run)))
        throw refusal;
      // A CRLF may be split between two pieces.
      held = text.endsWith('\r') ? '\r' : '';
      yield (held ? text.slice(0, -1) : text).replace(/\r\n?/g, '\n');
    }
    yield (held && '\n') + decoder.decode();
  } catch (error) {
    throw error instanceof TypeError ? refusal : error;
  }
}

async function detectEncoding(file: Readable): Promise<string | undefined> {
  // ASCII says nothing about the encoding, and a file's first accent may come after megabytes of it.
  const telling = file.filter((bytes: Buffer) => !isAscii(bytes) || bytes.includes(0));
  const sample = Buffer.concat(await telling.take(2).toArray());
  // Valid UTF-8 skips the detector, which is slow to load and takes a few stray NULs for UTF-16.
  const controls = sample.filter((byte) => byte < 9).length;
  if (isUtf8(sample) && controls <= sample.length / 8) return 'UTF-8';
  const { detect } = await import('jschardet');
  const { encoding } = detect(sample, { detectEncodings: ENCODINGS });
  // TextDecoder spells these names differently, and takes plain "UTF-16" as little-endian whatever the mark says.
  return encoding === 'UTF-16' && sample[0] === 0xfe ? 'UTF-16BE' : encoding?.replace(/-(?=[lb]e$)/, '');
}
