import { isDeniedByValue } from './label-denials.ts';
import type { LabelIndex, Match } from './label-index.ts';
import { breaksPhrase, type Word, wordSet, wordsOf } from './label-words.ts';

/** Words that may lead up to the class: "the text clearly expresses joy", "option B". */
export const LEAD_IN = wordSet(`a an the this it its is be would should to as about of one therefore thus
  clearly definitely most likely probably best option choice letter class label category intent emotion
  sentiment topic stance text message tweet review sentence expresses conveys shows belongs classified`);
const REASONS = wordSet('because since as given due based which not rather');
const KINDS = wordSet('class label category intent emotion sentiment topic stance here overall');

/** The class that a stated answer opens with, or null if it opens with something else or offers a second. */
export function readStatement(statement: string, index: LabelIndex): string | null {
  const spelled = index.spelled(statement.split('\n', 1)[0] ?? '');
  const words = wordsOf(statement);
  for (const [position, word] of words.entries()) {
    const match = wholeMatch(words, position, index);
    if (match) {
      const label = spelled ?? match.label;
      if (spelled === undefined && isDeniedByValue(words, match.end)) return null;
      return hasRival(words, { ...match, label }, index) ? null : label;
    }
    if (!LEAD_IN.has(word.key)) break;
  }
  return spelled ?? null;
}

/** The class on a line that holds nothing else: "joy", "(B)", "B. joy". */
export function readBareLine(line: string, index: LabelIndex): string | undefined {
  const spelled = index.spelled(line);
  if (spelled !== undefined) return spelled;
  const words = wordsOf(line);
  const first = index.at(words, 0);
  const last = first && (index.at(words, first.end) ?? first);
  if (!last?.label || last.end < words.length || last.label !== first?.label) return undefined;
  const isQuestion = line.includes('?') && !last.label.includes('?');
  return isQuestion || isDeniedByValue(words, last.end) ? undefined : last.label;
}

/** A match that is not the start of a longer phrase, as in "no idea", "none of these" or "A sad story". */
export function wholeMatch(words: Word[], position: number, index: LabelIndex): Match | undefined {
  const match = index.at(words, position);
  const next = match && words[match.end];
  if (!match || !next || breaksPhrase(next.before) || REASONS.has(next.key)) return match;
  if (/["”`*]/.test(next.before) || index.at(words, match.end)?.label === match.label) return match;
  return !match.byLetter && KINDS.has(next.key) ? match : undefined;
}

/** "joy, or anger", a list of classes, or a letter beside the name of another class. */
function hasRival(words: Word[], match: Match, index: LabelIndex): boolean {
  const next = words[match.end];
  if (!next) return false;
  const sameLine = !next.before.includes('\n');
  if (next.key === 'or' || (sameLine && /^ ?[/|] ?$/.test(next.before))) return true;
  const rival = wholeMatch(words, match.end + (next.key === 'and' ? 1 : 0), index);
  if (!rival) return false;
  if (rival.label === match.label) return hasRival(words, rival, index);
  const after = words[rival.end - 1]?.after ?? '';
  const isFieldName = /^["'*]*:/.test(after);
  const endsLine = rival.end === words.length || after.includes('\n');
  return !isFieldName && (sameLine || endsLine);
}
