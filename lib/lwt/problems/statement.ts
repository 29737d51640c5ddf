import { readBracketed, readList } from '../list.ts';
import { bodyOf, endOfThinking, plain, readNumber, withoutLeadIn } from '../reply.ts';

const ANSWER = /\banswer(?:[*_]{0,2}:|\s+is\b:?)(?:[*_]{1,2}(?=\s))?/gi;
const BOXED = /\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}/g;
const TEX = /\\[()[\]]|\\[,!]|\\text\{([^{}]*)\}/g;
const THOUSANDS = /^[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$/;
const EMPTY = /^(?:none|set\(\)|\{\s*\}|∅)$/i;

/**
 * Reads what a reply gives as its result: what follows the last `marker`, or else the whole reply.
 * `read` is not told the right answer, so nothing here can go looking for it.
 */
export function readStated<T>(
  reply: string,
  read: (text: string) => T | undefined,
  marker = ANSWER,
): T | undefined {
  const text = reply.slice(endOfThinking(reply));
  const last = [...text.matchAll(marker)].at(-1);
  const stated = last ? text.slice(last.index + last[0].length) : text;
  const body = bodyOf([...stated.matchAll(BOXED)].at(-1)?.[1] ?? stated)
    .replace(TEX, '$1')
    .trim();
  // A remark may follow a marked answer.
  return read(body) ?? (last ? read(body.split('\n', 1)[0] ?? '') : undefined);
}

/** One number, alone or as the end of an equation, without separators, plus sign or trailing zeros. */
export function numberIn(text: string): string | undefined {
  const result = text.slice(Math.max(text.lastIndexOf('='), text.lastIndexOf('≈')) + 1).trim();
  const bare = plain(withoutLeadIn(result));
  const number = THOUSANDS.test(bare) ? bare.replaceAll(',', '') : readNumber(result);
  if (number === undefined) return undefined;
  const [whole = '', fraction = ''] = number.replace(/^[-+]/, '').split('.');
  const decimals = fraction.replace(/(?<!0)0+$/, '');
  const sign = number.startsWith('-') && /[1-9]/.test(number) ? '-' : '';
  return `${sign}${whole || '0'}${decimals && `.${decimals}`}`;
}

export function listIn(text: string): readonly string[] | undefined {
  const bare = plain(text);
  if (EMPTY.test(bare)) return [];
  const list = readBracketed(bare.replace(/^\{([^:]*)\}$/, '[$1]')) ?? readList(text);
  return list?.map(plain);
}
