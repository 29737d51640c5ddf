import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { InputError } from '../errors.ts';
import { FILE_LIMITS } from './limits.ts';

/** Bytes 0x80 to 0x9F. Some Node releases decode "windows-1252" as Latin-1, which lacks them. */
const WINDOWS_1252 = '€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd\ufffd‘’“”•–—˜™š›œ\ufffdžŸ';

/** Western text has no such runs; Cyrillic, Greek and East Asian code pages read as Windows-1252 do. */
const OTHER_CODE_PAGE = /[\ufffdƒ]|[^\p{P}\s]{4}/u;

type Decoder = (bytes: Buffer, last: boolean) => string;

/** A file's text in pieces, without its byte-order mark and with every line end as `\n`. */
export async function* decodeFile(path: string, notes: Set<string>): AsyncGenerator<string> {
  let decode: Decoder | undefined;
  let held = '';
  for await (const bytes of createReadStream(path) as AsyncIterable<Buffer>) {
    const first = !decode;
    decode ??= decoderFor(path, bytes, notes);
    const text = held + decode(bytes, false);
    // A CRLF may straddle two pieces.
    held = text.endsWith('\r') ? '\r' : '';
    const whole = held ? text.slice(0, -1) : text;
    yield (first ? whole.replace(/^\ufeff+/, '') : whole).replace(/\r\n?/g, '\n');
  }
  yield (held + (decode?.(Buffer.alloc(0), true) ?? '')).replace(/\r\n?/g, '\n');
}

function decoderFor(path: string, start: Buffer, notes: Set<string>): Decoder {
  const encoding = utf16Of(start);
  const zeros = start.subarray(0, 512).filter((byte) => byte < 9).length;
  if (start.readUint8(0) === 0xff && start[1] === 0xfe && start[2] === 0 && start[3] === 0) {
    throw unknownEncoding(path, 'is UTF-32');
  }
  if (!encoding && zeros > 8 && zeros > Math.min(start.length, 512) / 16) {
    throw unknownEncoding(path, 'is not text');
  }
  if (!encoding) return utf8Decoder(path, notes);
  notes.add('Read as UTF-16.');
  const decoder = new TextDecoder(encoding, { fatal: true });
  return (bytes, last) => {
    try {
      return decoder.decode(bytes, { stream: !last });
    } catch {
      throw unknownEncoding(path, 'starts as UTF-16 but is cut short or mixed with another encoding');
    }
  };
}

/** By the byte-order mark or, without one, by the zero that is every other byte of Latin text. */
function utf16Of(start: Buffer): string | undefined {
  if (start[0] === 0xff && start[1] === 0xfe) return 'utf-16le';
  if (start[0] === 0xfe && start[1] === 0xff) return 'utf-16be';
  const sample = start.subarray(0, 512);
  const zeros = (parity: number) => sample.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  const [even, odd] = [zeros(0), zeros(1)];
  if (odd > sample.length / 5 && even < odd / 10) return 'utf-16le';
  if (even > sample.length / 5 && odd < even / 10) return 'utf-16be';
  return undefined;
}

/** Judges each run of non-ASCII bytes alone, so a file that two programs have added to still reads right. */
function utf8Decoder(path: string, notes: Set<string>): Decoder {
  let held: Buffer = Buffer.alloc(0);
  const decodeRun = (run: string) => {
    const bytes = Buffer.from(run, 'latin1');
    if (isUtf8(bytes)) return bytes.toString();
    const text = run.replace(/[\x80-\x9f]/g, (byte) => WINDOWS_1252.charAt(byte.charCodeAt(0) - 0x80));
    if (OTHER_CODE_PAGE.test(text)) throw unknownEncoding(path, 'is not UTF-8, UTF-16 or Windows-1252');
    notes.add('Bytes that are not UTF-8 were read as Windows-1252.');
    return text;
  };
  return (piece, last) => {
    const bytes = held.length > 0 ? Buffer.concat([held, piece]) : piece;
    const flush = last || bytes.length > 4 * FILE_LIMITS.rowCharacters;
    const end = flush ? bytes.length : bytes.findLastIndex((byte) => byte < 0x80) + 1;
    const whole = bytes.subarray(0, end);
    held = bytes.subarray(end);
    return isUtf8(whole) ? whole.toString() : whole.toString('latin1').replace(/[\x80-\xff]+/g, decodeRun);
  };
}

function unknownEncoding(path: string, cause: string): InputError {
  return new InputError(
    'unknown_encoding',
    `${path} ${cause}. Save it as text in the UTF-8 encoding (in Excel: "CSV UTF-8").`,
  );
}
