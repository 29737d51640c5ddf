import { decodeFile } from './encoding.ts';
import { invalidJson, parseJson, tooDeep } from './json-value.ts';
import { FILE_LIMITS, rowTooLong } from './limits.ts';
import { cellText, excerpt, type Source } from './row.ts';
import type { Line } from './text.ts';

export interface Item extends Line {
  /** The key of the list that holds the item, where the document is an object. */
  list: string;
}

/**
 * Streams the unparsed values that stand inside the given brackets: `''` for values one after another, `'['` for
 * a list's items, `'{['` for the items of each list in an object.
 */
export async function* scanJson(source: Source, within: '' | '[' | '{['): AsyncGenerator<Item[]> {
  const { path, notes } = source;
  let brackets = '';
  let line = 1;
  let inString = false;
  let escaped = false;
  let ended = false;
  let key = '';
  let list = '';
  let item: Item | undefined;

  for await (const piece of decodeFile(path, notes)) {
    const items: Item[] = [];
    let start = 0;
    const finish = (end: number) => {
      if (item) items.push({ ...item, text: item.text + piece.slice(start, end) });
      item = undefined;
    };
    for (let at = 0; at < piece.length; at++) {
      const char = piece.charAt(at);
      if (inString) {
        if (char === '\n') throw invalidJson(path, line, 'a string is not closed on its line');
        inString = escaped || char !== '"';
        escaped = !escaped && char === '\\';
        if (!item && brackets === '{' && key.length < FILE_LIMITS.rowCharacters) key += char;
        continue;
      }
      if (char === '\n') line++;
      if (char === '\n' || char === ' ' || char === '\t') continue;
      const closes = char === ']' || char === '}';
      if (ended || (within && !brackets && char !== within[0])) {
        throw invalidJson(path, line, `${excerpt(char)} stands outside the document`);
      }
      if (char === '/') throw invalidJson(path, line, 'a comment');
      if (brackets === within && (closes || char === ',')) finish(at);
      else if (brackets === within && !item) [item, start] = [{ line, list, text: '' }, at];

      if (char === '"') {
        inString = true;
        if (brackets === '{') key = char;
      } else if (char === '[' || char === '{') {
        if (!item && key && brackets === '{') list = cellText(parseJson(source, { line, text: key }));
        brackets += char;
        if (brackets.length > FILE_LIMITS.nesting + within.length) throw tooDeep(path, line);
      } else if (closes) {
        if (!brackets.endsWith(char === ']' ? '[' : '{')) throw invalidJson(path, line, `unexpected ${char}`);
        brackets = brackets.slice(0, -1);
        if (!brackets && within) ended = true;
        else if (!brackets) finish(at + 1);
      }
    }
    if (item) item.text += piece.slice(start);
    const long = [...items, item].find((one) => one && one.text.length > FILE_LIMITS.rowCharacters);
    if (long) throw rowTooLong(path, long.line);
    yield items;
  }
  if (brackets || inString || item) throw invalidJson(path, line, 'the file ends too early');
}
