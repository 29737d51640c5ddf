import { isDeniedByValue, mayDeny } from './label-denials.ts';
import type { LabelIndex, Match } from './label-index.ts';
import { LEAD_IN, wholeMatch } from './label-statement.ts';
import { breaksPhrase, type Word, wordSet, wordsOf } from './label-words.ts';

/** Words that turn up in any reasoning, whatever the classes are called. */
const EVERYDAY = wordSet(`yes no none not maybe other others all any both some one true false right wrong good
  bad high low more less unknown unclear general answer question reason text message class label category
  time date order change effect action information request help repeat definition against step example`);
const NEGATIONS = wordSet(`not no non never neither nor without cannot cant isnt arent wasnt doesnt dont didnt
  wouldnt couldnt wont hardly lacks lack lacking absence absent unlikely than instead unlike except exclude
  excluded excluding ruled rule ruling incorrect wrong 不 非 没 未 无 не нет nicht kein pas`);
const DOUBTS = wordSet('if whether unless either unsure unclear might');
const TURNS = wordSet('but so because since therefore however');
const CUES = wordSet('is its as be say choose pick select with option choice letter class label category');

/** The class of a reply that states no answer but speaks for exactly one. */
export function soleMention(text: string, index: LabelIndex): string | null {
  const named = new Set<string | null>();
  const words = wordsOf(text);
  for (const clause of clausesOf(words, index)) {
    const doubted = clause.doubted || (clause.mentions.length > 0 && mayDeny(clause.otherWords));
    for (const { match, position } of clause.mentions) {
      if (clause.negatedAt < position) continue;
      // A negation after the name may or may not be about it: "joy does not fit", "joy that never ends".
      const unsure =
        doubted || clause.negatedAt < Number.POSITIVE_INFINITY || isDeniedByValue(words, match.end);
      named.add(unsure ? null : match.label);
    }
  }
  const [label = null] = named;
  return named.size === 1 ? label : null;
}

interface Clause {
  mentions: { match: Match; position: number }[];
  otherWords: string[];
  negatedAt: number;
  doubted: boolean;
}

function* clausesOf(words: Word[], index: LabelIndex): Generator<Clause> {
  const fresh = (): Clause => ({
    mentions: [],
    otherWords: [],
    negatedAt: Number.POSITIVE_INFINITY,
    doubted: false,
  });
  let clause = fresh();
  for (let position = 0, word = words[0]; word; word = words[position]) {
    const match = mentionAt(words, position, index);
    // A list stays in one clause, so that "not anger, joy or sadness" denies all three.
    const listed = match ?? (/^(and|or)$/.test(word.key) && mentionAt(words, position + 1, index));
    const parted = /[\n;!?。]|\.[\s*"']/.test(word.before) || (!listed && /[,(、]/.test(word.before));
    const excepts = word.key === 'but' && /^(anything|all|everything)$/.test(words[position - 1]?.key ?? '');
    if (parted || (TURNS.has(word.key) && !excepts)) {
      yield clause;
      clause = fresh();
    }
    if (match) clause.mentions.push({ match, position });
    else if (NEGATIONS.has(word.key)) clause.negatedAt = Math.min(clause.negatedAt, position);
    if (!match) clause.otherWords.push(word.key);
    position = match?.end ?? position + 1;
    clause.doubted ||=
      (!match && DOUBTS.has(word.key)) || (words[position - 1]?.after.includes('?') ?? false);
  }
  yield clause;
}

/** A letter, a number or an everyday word is a mention only where it is plainly used as a name. */
function mentionAt(words: Word[], position: number, index: LabelIndex): Match | undefined {
  const match = index.at(words, position);
  const word = words[position];
  if (!match || !word) return undefined;
  const ambiguous =
    EVERYDAY.has(word.key) || LEAD_IN.has(word.key) || /^([a-z]{1,2}|[-\d.]+)$/.test(word.key);
  if (!match.byLetter && !(ambiguous && match.end === position + 1)) return match;
  if (match.byLetter && word.text !== word.text.toUpperCase()) return undefined;
  return isSetOff(word) || opensLine(word, position) || isCued(words, position, index) ? match : undefined;
}

function isSetOff({ before, after, key }: Word): boolean {
  // "(1)" and "[1]" number steps and notes.
  const opening = /\d/.test(key) ? /["“'‘`*$]$/ : /["“'‘`*$([]$/;
  return opening.test(before) && /^\.?["”'’`*$)\]]/.test(after);
}

/** "B. The writer is glad", but not the "1." of a numbered step. */
function opensLine({ before, after, key }: Word, position: number): boolean {
  return (position === 0 || before.includes('\n')) && /^[.)]\s/.test(after) && !/\d/.test(key);
}

function isCued(words: Word[], position: number, index: LabelIndex): boolean {
  const cue = words[position - 1];
  if (!cue || !CUES.has(cue.key) || breaksPhrase(cue.after.replace(':', ''))) return false;
  return wholeMatch(words, position, index) !== undefined;
}
