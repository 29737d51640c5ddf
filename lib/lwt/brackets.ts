/** One pass over a bracketed list, be it JSON, a Python literal or unquoted. Items stay text, so no digit is lost. */

const CLOSERS: Record<string, string> = { '[': ']', '(': ')', '{': '}' };
const QUOTES: Record<string, string> = { '"': '"', "'": "'", '“': '”', '‘': '’' };
const CONTROLS: Record<string, string> = { n: '\n', t: '\t', r: '\r', b: '\b', f: '\f' };
const ESCAPE = /\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[ntrbf"'\\/])/g;
const AFTER_STRING = /\s*[,:\])}]/y;
const BEFORE_NEXT_STRING = /\s*(?:\]|,\s*["'“‘\]])/y;

/** The items of the list that opens at `start`, and where it ends. Undefined if it is never closed. */
export function scanBrackets(text: string, start: number): { items: string[]; end: number } | undefined {
  const items: string[] = [];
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
      const raw = text.slice(itemStart, at).trim();
      const isString = quoted !== undefined && raw.at(-1) === QUOTES[raw.charAt(0)];
      if (raw !== '' || open.length > 0) items.push(isString ? (quoted ?? raw) : raw);
      if (open.length === 0) return { items, end: at + 1 };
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
