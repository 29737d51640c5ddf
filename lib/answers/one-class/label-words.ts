export interface Word {
  text: string;
  /** The form that is compared: without case, apostrophes or the zeros that end a decimal. */
  key: string;
  /** The spaces and punctuation on either side. */
  before: string;
  after: string;
}

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}ー]`;
const LETTER = String.raw`(?:(?!${UNSPACED})[\p{L}\p{M}\p{N}])`;
// Scripts without spaces are matched by the character. Elsewhere a sign, a decimal point, an apostrophe or a
// trailing + or # belongs to its word, which keeps 5 apart from -5, 2.5 and >5, and c from c++.
const WORD = new RegExp(
  [
    String.raw`${UNSPACED}|[\p{So}≤≥]|[<>]=?(?= ?\d)`,
    String.raw`(?:(?<![\p{L}\p{N}])[-+−](?=\d))?(?:${LETTER}|(?<=\d)\.(?=\d)|(?<=\p{L})['’](?=\p{L})){1,200}` +
      String.raw`(?:[+#]{1,3}(?!\p{L}))?`,
  ].join('|'),
  'gu',
);

/** Unicode's compatibility form. Piles of accents are cut first, as sorting them takes quadratic time. */
export function normalized(text: string): string {
  return text.replace(/[\p{M}\p{Lm}]{31,}/gu, (marks) => marks.slice(0, 30)).normalize('NFKC');
}

/** Splits a label or a reply the same way, so that `card_arrival` and "Card arrival" have the same keys. */
export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  let end = 0;
  for (const { 0: word, index } of text.matchAll(WORD)) {
    const key = word
      .toLowerCase()
      .replace(/['’]|^\+/g, '')
      .replace('−', '-')
      .replace(/^(-?\d+)(?:\.0+|(\.\d*[1-9])0+)$/, '$1$2');
    const before = text.slice(end, index);
    const previous = words.at(-1);
    if (previous) previous.after = before;
    words.push({ text: word, key, before, after: '' });
    end = index + word.length;
  }
  const last = words.at(-1);
  if (last) last.after = text.slice(end);
  return words;
}

/** Whether two words make one name, as in `top_up`, `non-toxic` or `sci.med`. */
export function joined(left: Word | undefined, right: Word | undefined): boolean {
  return left !== undefined && right !== undefined && /^[-_.]$/.test(left.after);
}

/** Whether punctuation or a line break, rather than mere space, parts two words. */
export function breaksPhrase(gap: string): boolean {
  return /[\n,;:!?(){}[\]<>|/–—。、]|[.-][\s*"'`]/.test(gap);
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.split(/\s+/));
}
