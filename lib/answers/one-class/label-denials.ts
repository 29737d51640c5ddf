/** Ways in which a reply names a class only to deny it. */

import { breaksPhrase, type Word, wordSet } from './label-words.ts';

const NO =
  wordSet(`false no none null nope never nein non nee nej nei não nao falso faux falsch нет ні nie hayır
  tidak không 否 不 假 い 아니오 아니요 لا לא नहीं`);
const YES = wordSet('true yes ja oui sí sim да 是');

/** These are no plain "not", or are in a language whose word order we do not follow. So they only cast doubt. */
const DENYING_WORDS =
  wordSet(`nothing nowhere barely scarcely opposite contrary doubt doubtful fails failed stops
  stopped ceased deny denies violates werent hasnt havent shouldnt aint false
  nunca nada ni lejos sin tampoco não nao nem longe sem ne jamais loin aucun aucune sans guère nullement
  keine keinen keiner keines keineswegs keinesfalls nie niemals kaum entfernt gegenteil mai lungi tuttaltro
  niet geen nooit verre allesbehalve inte ikke ej ei není nu δεν değil değildir tidak bukan không chẳng
  ни ні далеко далек далёк вряд ليس ليست لا غير نیست לא אינו אינה नहीं`);
const DENYING_PHRASES =
  /\b(far|long way|away|short) (from|of)\b|\b(anything|all|everything) but\b|\btoo \S+ to\b|alles andere als|な い|ま せ ん|않|아니|아닙|없|ไ ม|沒|無|否|难 (以|说|称)/;

/** Whether the words of a clause, apart from the names of classes, may deny what it names. */
export const mayDeny = (keys: string[]): boolean =>
  keys.some((key) => DENYING_WORDS.has(key)) || DENYING_PHRASES.test(keys.join(' '));

/** Whether the name that ends before `end` is given a value that is not a yes: `{"safe": 0.1}`, "Safe: no". */
export function isDeniedByValue(words: Word[], end: number): boolean {
  const [gap, value] = [words[end - 1]?.after ?? '', words[end]];
  if (/^["']\s*:/.test(gap)) return !YES.has(value?.key ?? '');
  if (!value || gap.includes('\n') || !/[:=>|?(–—-]/.test(gap)) return false;
  if (value.key === '0' && !/[:=>]/.test(gap)) return false;
  // A script without spaces is read by the character, so its "no" may go on.
  const standsAlone = !words[end + 1] || value.after === '' || breaksPhrase(value.after);
  return (NO.has(value.key) || value.key === '0') && standsAlone;
}
