import type { Example } from '../../../procedures/procedure.ts';

const QUOTE_WORDS = 8;
/** A shorter row, such as "card not working", is a phrase that honest steps use too. */
const FEWEST_WORDS = 5;

const wordsOf = (text: string) =>
  text.toLowerCase().match(/[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]|[\p{L}\p{N}]+/gu) ?? [];

const phrase = (words: string[]) => ` ${words.join(' ')} `;

/** The runs of eight words of a row, or the whole short rows, that a procedure holds. */
export function quotations(procedure: string, rows: Example[]): string[] {
  const haystack = phrase(wordsOf(procedure));
  return rows.flatMap(({ text }) => {
    const words = wordsOf(text);
    const length = Math.min(QUOTE_WORDS, words.length);
    const runs =
      length < FEWEST_WORDS ? [] : words.slice(length - 1).map((_, i) => phrase(words.slice(i, i + length)));
    return runs.filter((run) => haystack.includes(run));
  });
}

/** Whether any of these runs is one text's own. Wording that two texts share is the task's, and may be used. */
export function singlesOut(runs: string[], texts: string[]): boolean {
  const haystacks = texts.map((text) => phrase(wordsOf(text)));
  return runs.some((run) => haystacks.filter((haystack) => haystack.includes(run)).length < 2);
}

/** Steps are sent with every row, so their length is a cost for ever. Many classes need more words. */
export const stepsCharacters = (classes: number): number => 3000 + 60 * classes;

/**
 * Whether a candidate is losing to a rival on the same rows: it cannot catch up in the rows that are left, or
 * it is behind by more than 2.5 standard errors of a sign test.
 */
export function isLosing(mine: boolean[], rivals: boolean[], rowsLeft: number): boolean {
  const wins = mine.filter((right, i) => right && rivals[i] === false).length;
  const losses = mine.filter((right, i) => !right && rivals[i]).length;
  return losses - wins > Math.min(rowsLeft, 2.5 * Math.sqrt(wins + losses));
}
