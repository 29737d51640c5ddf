/** One pass over a bracketed list, be it JSON, a Python literal or unquoted. Items stay text, so no digit is lost. */
import { rejoin, thousandsIn } from './commas.ts';

const CLOSERS: Record<string, string> = { '[': ']', '(': ')', '{': '}' };
const QUOTES: Record<string, string> = { '"': '"', "'": "'", '“': '”', '‘': '’' };
const CONTROLS: Record<string, string> = { n: '\n', t: '\t', r: '\r', b: '\b', f: '\f' };
const ESCAPE = /\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[ntrbf"'\\/])/g;
const AFTER_STRING = /\s*[,:\])}]/y;
const BEFORE_NEXT_STRING = /\s*(?:\]|,\s*["'“‘\]])/y;

/** The commas of Chinese, Japanese and Arabic. */
export const OTHER_COMMAS = /[，、､،]/g;

interface Scanned {
  items: string[];
  /** The text between the commas, as it was written. */
  pieces: string[];
  end: number;
}

/** The items of the list that opens at `start`, and where it ends. Undefined if it is never closed. */
export function scanBrackets(text: string, start: number): Scanned | undefined {
  const list = scan(text, start);
  if (!list) return undefined;
  if (list.items.length !== 1) return { ...list, items: rejoin(list.items, thousandsIn(list.pieces)) };
  const written = text.slice(start, list.end);
  const parted = written.search(OTHER_COMMAS) < 0 ? undefined : scan(written.replace(OTHER_COMMAS, ','), 0);
  return parted?.end === written.length && parted.items.length > 1 ? { ...parted, end: list.end } : list;
}

function scan(text: string, start: number): Scanned | undefined {
  const items: string[] = [];
  const pieces: string[] = [];
  const open: string[] = [];
  let itemStart = start + 1;
  let atValue = true;
  let quoted: string | undefined;

  for (let at = start; at < text.length; at++) {
    const character = text.charAt(at);
    const quote = atValue ? QUOTES[character] : undefined;
    const closer = CLOSERS[character];
    if (quote) {
      const end = endOfString(text, at + 1, quote);
      if (end === undefined) return undefined;
      if (open.length === 1) quoted = text.slice(at + 1, end).replace(ESCAPE, unescaped);
      at = end;
    } else if (closer) {
      open.push(closer);
    } else if (character === ']') {
      // Unquoted text may leave a parenthesis open.
      while (open.length > 0 && open.pop() !== ']');
    } else if (character === open.at(-1)) {
      open.pop();
    }

    if (open.length === 0 || (character === ',' && open.length === 1)) {
      pieces.push(text.slice(itemStart, at));
      const raw = text.slice(itemStart, at).trim();
      const isString = quoted !== undefined && raw.at(-1) === QUOTES[raw.charAt(0)];
      if (raw !== '' || open.length > 0) items.push(isString ? (quoted ?? raw) : raw);
      if (open.length === 0) return { items, pieces, end: at + 1 };
      itemStart = at + 1;
      quoted = undefined;
    }
    if (character.trim() !== '') {
      atValue = closer !== undefined || character === ',' || (character === ':' && open.at(-1) === '}');
    }
  }
  return undefined;
}

/** After an unescaped quote, as in 'John's dog', a quote ends the string only if another string or `]` follows. */
function endOfString(text: string, start: number, quote: string): number | undefined {
  let follower = AFTER_STRING;
  for (let at = start; at < text.length; at++) {
    if (text[at] === '\\') at++;
    else if (text[at] === quote) {
      follower.lastIndex = at + 1;
      if (follower.test(text)) return at;
      follower = BEFORE_NEXT_STRING;
    }
  }
  return undefined;
}

function unescaped(sequence: string): string {
  if (sequence.length > 2) return String.fromCodePoint(Number.parseInt(sequence.slice(2), 16));
  return CONTROLS[sequence.charAt(1)] ?? sequence.charAt(1);
}
