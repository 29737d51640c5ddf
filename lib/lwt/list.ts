import { OTHER_COMMAS, scanBrackets } from './brackets.ts';
import { memoize } from './memoize.ts';
import { bodyOf, withoutLeadIn } from './reply.ts';

type List = readonly string[];

const BULLET = /^\s*(?:[-*•]|\d{1,5}[.)])\s/;
const BEFORE_LIST = /(?:^|[:=]|\b(?:is|are))[\s*`]*$/;
const AFTER_LIST = /[ \t\r.;*`}]{0,12}(?:\n|$)/y;
const NAME_WORD = /^(?:[^\p{Ll}]|(?:of|the|and)$)/u;

/** The items of a reply that is a list in any form. Undefined for prose. */
export const readList = memoize((reply): List | undefined => {
  const body = bodyOf(reply);
  const lists = bracketedLists(body);
  if (lists?.length === 0) return readUnbracketed(body);
  // To choose among several lists, or to finish one that was cut off, would be a guess.
  return lists?.length === 1 ? lists[0] : undefined;
});

/** As `readList`, but only for a list in brackets. */
export const readBracketed = memoize((reply): List | undefined => {
  const lists = bracketedLists(bodyOf(reply));
  return lists?.length === 1 ? lists[0] : undefined;
});

/** The lists that are stated as values, not just mentioned. Undefined if one is never closed. */
function bracketedLists(body: string): List[] | undefined {
  const whole = readWhole(body);
  if (whole) return [whole];
  const lists: List[] = [];
  let lineStart = 0;
  let bulleted = BULLET.test(body);
  for (let at = 0; at < body.length; at++) {
    if (body[at] === '\n') {
      lineStart = at + 1;
      bulleted = BULLET.test(body.slice(lineStart, lineStart + 24));
    }
    if (body[at] !== '[' || bulleted) continue;
    if (!BEFORE_LIST.test(body.slice(Math.max(lineStart, at - 24), at))) continue;
    const list = scanBrackets(body, at);
    if (!list) return undefined;
    AFTER_LIST.lastIndex = list.end;
    if (AFTER_LIST.test(body)) lists.push(list.items);
    at = list.end - 1;
  }
  return lists;
}

/** A body that is one list, a tuple, a set, or lists side by side. */
function readWhole(body: string): List | undefined {
  if (!/^[[({]/.test(body)) return undefined;
  const first = scanBrackets(body, 0);
  if (!first) return undefined;
  if (!body.startsWith('[')) {
    const isCollection = first.end === body.length && first.items.length > 1 && !body.includes(':');
    return isCollection ? first.items : undefined;
  }
  if (first.end === body.length) return first.items;
  const lists: string[] = [];
  const gap = /[\s,]*/y;
  while (body[gap.lastIndex] === '[') {
    const list = scanBrackets(body, gap.lastIndex);
    if (!list) return undefined;
    lists.push(body.slice(gap.lastIndex, list.end));
    gap.lastIndex = list.end;
    gap.test(body);
  }
  return gap.lastIndex === body.length && lists.length > 1 ? lists : undefined;
}

function readUnbracketed(body: string): List | undefined {
  if (body === '' || body.startsWith('{')) return undefined;
  const lines = body.split('\n').map((line) => line.trimEnd());
  if (lines.some((line) => BULLET.test(line))) return readBullets(lines);
  const rest = lines.length > 1 && /:\**$/.test(lines[0]?.slice(-3) ?? '') ? lines.slice(1) : lines;
  const text = rest.join('\n').trim();
  if (!text.includes('\n')) return readCommas(withoutLeadIn(text));
  const items = rest.filter((line) => line !== '').map((line) => line.trim().replace(/,$/, ''));
  const isParagraphs = text.includes('\n\n') && items.some((item) => /[.!?]$/.test(item));
  return isParagraphs ? undefined : items;
}

/** A line straight after an item continues it. Prose before the items, or after a gap, is no item. */
function readBullets(lines: string[]): List {
  const items: string[][] = [];
  let current: string[] | undefined;
  let depth = Infinity;
  for (const line of lines) {
    const indent = line.length - line.trimStart().length;
    // One space of indent may only be lining up 9. with 10.
    if (BULLET.test(line) && indent <= depth + 1) {
      depth = Math.min(depth, indent);
      current = [line.replace(BULLET, '').trim()];
      items.push(current);
    } else if (line === '') current = undefined;
    else (indent > depth ? items.at(-1) : current)?.push(line.trim());
  }
  return items.map((item) => item.join('\n'));
}

/** Prose has commas too. Items are short, and in a line that ends like a sentence they are names or single words. */
function readCommas(line: string): List | undefined {
  if (/[?!:。？！]$/.test(line)) return undefined;
  const isQuoted = /^["'“‘]/.test(line) && /["'”’]$/.test(line);
  const wrapped = `[${(isQuoted ? line : line.replace(OTHER_COMMAS, ', ')).replace(/\.$/, '')}]`;
  const list = scanBrackets(wrapped, 0);
  if (list?.end !== wrapped.length || hasDecimalCommas(list)) return undefined;
  if (isQuoted && list.items.length > 1) return list.items;
  const items = list.items.map((item, index, all) =>
    index > 1 && index === all.length - 1 ? item.replace(/^and /, '') : item,
  );
  const most = line.endsWith('.') ? 1 : items.length === 1 ? 3 : 8;
  const isShort = (words: string[]) => words.length <= most || words.every((word) => NAME_WORD.test(word));
  const isItem = (item: string) =>
    item.includes('[') ? item.startsWith('[') && item.endsWith(']') : isShort(item.split(/\s+/));
  return items.every(isItem) ? items : undefined;
}

/** `1,5, 2,5` and `$12,50` may have fewer numbers than they have pieces. */
function hasDecimalCommas({ items, pieces }: { items: string[]; pieces: string[] }): boolean {
  const cutsNumber = pieces.some((piece, i) => /^\d/.test(piece) && /\d/.test(pieces[i - 1]?.at(-1) ?? ''));
  if (!cutsNumber || items.length < pieces.length) return false;
  return pieces.some((piece) => /^ \S|^\p{Sc}/u.test(piece)) && pieces.every((piece) => /\d/.test(piece));
}
