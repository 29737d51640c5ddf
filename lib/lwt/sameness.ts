/** When two values are the same, and when a value is a yes. A value that might be either way is a fault. */
import { excerpt, ValueFault } from './errors.ts';
import { bodyOf, digitsOf, plain, withoutLeadIn } from './reply.ts';

const YES = /^(?:yes|true|yep|yeah|correct|indeed|certainly|absolutely|definitely)$/;
const NO = /^(?:no|false|nope|incorrect)$/;
/** The first word, if a sign or a line break sets it apart: "No, it is not", but not "No doubt". */
const OPENING_WORD = /^(\p{L}{1,12})[*_"'”]{0,3}(?:$|[,.!;:\r\n]|\s+[-–—(]|[–—])/u;
const ONE_WORD = /^[\p{L}\p{N}/-]+$/u;
const WORD = /\p{Ideographic}|(?:(?!\p{Ideographic})[\p{L}\p{N}]){1,100}/gu;
/** Not a name: "South Sudan" holds "Sudan", and is plainly something else. */
const SENTENCE = /[,.:;!](?:\s|$)|[\n，。]|\b(?:is|was|are|it|seems)\b|^(?:\S+ ){4}/;

/** `**Yes.**` counts as `yes`, and a full stop still counts as itself. */
export function keyOf(item: string): string {
  return (plain(item) || item.trim()).toLowerCase();
}

/** As `keyOf`, and also the same for `1,200.50` and `1200.5`. Leading zeros count, since `007` may be a code. */
export function identityOf(item: string): string {
  const digits = item.includes(':') ? undefined : digitsOf(item);
  if (digits === undefined) return keyOf(item).replace(/\s+/g, ' ');
  return digits.includes('.') ? digits.replace(/(?<!0)0+$/, '').replace(/\.$/, '') : digits;
}

export const isYesOrNo = (text: string): boolean => /^(?:yes|no)$/.test(keyOf(text));

/** Undefined unless the reply opens with a yes or a no, and does not go on to say the other. */
export function readVerdict(reply: string): boolean | undefined {
  for (const text of [keyOf(reply), keyOf(withoutLeadIn(bodyOf(reply)))]) {
    const [, word = ''] = OPENING_WORD.exec(text) ?? [];
    if (YES.test(word))
      return /\b(?:no|not|false)[*"']{0,3}(?:$|[,.!;])|^\S+ not\b/m.test(text) ? undefined : true;
    if (NO.test(word)) return /\byes\b/.test(text) ? undefined : false;
  }
  return undefined;
}

export function verdictOf(text: string): boolean {
  const verdict = readVerdict(text);
  if (verdict !== undefined) return verdict;
  throw new ValueFault('bad_value', `${excerpt(text)} is neither yes nor no. Ask for it with as="yes/no".`);
}

/** Tests whether an item says `wanted`. A sentence that only mentions it could mean anything. */
export function says(wanted: string): (item: string) => boolean {
  const wantedKey = keyOf(wanted);
  const wantedWords = wordsOf(wantedKey);
  const wantsVerdict = isYesOrNo(wanted);
  return (item) => {
    const key = keyOf(item);
    if (key === wantedKey) return true;
    if (wantsVerdict) {
      // One other word, such as "maybe", is a third answer.
      if (ONE_WORD.test(key) && readVerdict(item) === undefined) return false;
      return verdictOf(item) === (wantedKey === 'yes');
    }
    if (!SENTENCE.test(key) || wantedWords.length <= 2 || !wordsOf(key).includes(wantedWords)) return false;
    const fix = 'Ask for one of some classes, with as="a|b".';
    throw new ValueFault(
      'bad_value',
      `cannot tell whether ${excerpt(item)} means ${excerpt(wanted)}. ${fix}`,
    );
  };
}

/** The words, with a space before and after each. */
const wordsOf = (text: string) => ` ${text.match(WORD)?.join(' ') ?? ''} `;
