import type { Reply } from '../../../models/chat.ts';

const ITEM = /^[ \t#*_]{0,8}(?:step[ \t]{0,3}(\d{1,3})\b|\(?(\d{1,3})[.):、．](?!\d))/i;
const BULLET = /^[-*•][ \t]/;
const WRAPPER = /^(```|<\/?\w+>$)/;

function numberOf(line: string): number | undefined {
  const match = ITEM.exec(line);
  return match ? Number(match[1] ?? match[2]) : undefined;
}

const isBullet = (line: string) => BULLET.test(line);
const indentOf = (line: string) => line.length - line.trimStart().length;

/** The line numbers of each outermost numbered list's items. */
function listsIn(lines: string[]): number[][] {
  const outermost = indentOf(lines.find((line) => isBullet(line) || numberOf(line) !== undefined) ?? '');
  const lists: number[][] = [];
  let previous = Infinity;
  for (const [at, line] of lines.entries()) {
    const number = numberOf(line);
    if (number === undefined || indentOf(line) > outermost) continue;
    // A list may number every item 1, or hold lines such as "0: negative", so it ends only after a break.
    const afterBreak = numberOf(lines[at - 1] ?? '') === undefined;
    if (lists.length === 0 || (afterBreak && number <= 1 && number < previous)) lists.push([]);
    lists.at(-1)?.push(at);
    previous = number;
  }
  return lists;
}

/** Drops the prose after a list: all that follows a blank line and is no item, bullet or indented text. */
function untilProse(lines: string[], lastItem: number): string[] {
  const end = lines.findIndex(
    (line, i) => i > lastItem && lines[i - 1] === '' && /^\S/.test(line) && !BULLET.test(line),
  );
  const headingOnly = /^[#*]|[:*]$/.test(lines[lastItem] ?? '') && end === lastItem + 2;
  return end === -1 || headingOnly ? lines : lines.slice(0, end);
}

/**
 * The steps in a teacher's reply: its longest numbered list (the last of equals), or failing that its bullets, without the fences, tags
 * and prose around them. Null if there are none or the reply was cut off.
 */
export function readSteps({ text, cutOff }: Reply): string | null {
  if (cutOff) return null;
  const lines = text
    .replaceAll(/<\/?steps>/gi, '\n')
    .split(/\r?\n/)
    .map((line) => (WRAPPER.test(line.trim()) ? '' : line.trimEnd()));

  const list = listsIn(lines).reduce((longest, next) => (next.length >= longest.length ? next : longest), []);
  const [first, last] =
    list.length > 0 ? [list[0], list.at(-1)] : [lines.findIndex(isBullet), lines.findLastIndex(isBullet)];
  if (first === undefined || last === undefined || first === -1) return null;
  const next = listsIn(lines).find(([start = 0]) => start > last)?.[0];
  // The line before another list is its heading, unless it is blank.
  const ours = next === undefined ? lines : lines.slice(0, Math.max(last + 1, next - 1));
  return untilProse(ours, last).slice(first).join('\n').trim();
}
