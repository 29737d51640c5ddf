import { LIMITS } from '../limits.ts';
import { readBracketed } from '../list.ts';
import { Fraction, fromDecimal, round, toDecimal } from '../rational.ts';
import { plain } from '../reply.ts';
import { isYesOrNo, readVerdict } from '../sameness.ts';
import { readFields } from '../structures.ts';
import { type ProblemName, printList, printTexts } from './problem.ts';
import { listIn, numberIn, readStated } from './statement.ts';

type Reader = (text: string) => string | undefined;

const COUNT_IN_WORDS = /^(?:there (?:are|is) )?\**(\d+)\**(?: positive)? reviews?$/i;

const number: Reader = (text) => numberIn(text)?.replace(/^(-?)0+(?=\d)/, '$1');

function numbers(text: string): string[] | undefined {
  const items = listIn(text)?.map(number);
  return items?.every((item) => item !== undefined) ? items : undefined;
}

const READERS: Record<ProblemName, Reader> = {
  reviews: (text) => number(COUNT_IN_WORDS.exec(plain(text))?.[1] ?? text),
  keywords(text) {
    const names = listIn(text);
    return names && printTexts(names.map((name) => name.replace(/\s+/g, ' ').replace(/^the /i, '')));
  },
  sorting(text) {
    const items = numbers(text);
    return items && printList(items);
  },
  intersection(text) {
    const items = numbers(text);
    return items && printList([...new Set(items)].sort((a, b) => a.length - b.length || (a < b ? -1 : 1)));
  },
  arithmetic: number,
  'large-digits': number,
};

/** The answer that a reply states, in the task's one form. Undefined if it states none. */
export const readAnswer = (name: ProblemName, reply: string): string | undefined =>
  readStated(reply, READERS[name]);

/** Equal for two results of `readAnswer` exactly when they count as the same answer. */
export function answerKey(name: ProblemName, answer: string): string {
  const rounds = name === 'arithmetic' && answer.length < LIMITS.digits / 2;
  return rounds ? toDecimal(round(fromDecimal(answer), new Fraction(2))) : answer.toLowerCase();
}

/** Exact match once the form is normalised. Without a name, the right answer's form decides what is read. */
export function isRight(name: ProblemName | undefined, output: string, answer: string): boolean {
  if (name === undefined) return isRightForOwnTask(output, answer);
  const [given, right] = [readAnswer(name, output), readAnswer(name, answer)];
  return given !== undefined && right !== undefined && answerKey(name, given) === answerKey(name, right);
}

const folded = (text: string) => text.trim().replace(/\s+/g, ' ').toLowerCase();

/** Leading zeros count here, because `007` may be a code, and so does the left side of `x = 5`. */
const ownNumber: Reader = (text) => (/[=≈:]/.test(text) ? undefined : numberIn(text));

const ownText = (text: string) => folded(plain(text));

function ownList(text: string): string | undefined {
  const items = listIn(text);
  return items && printTexts(items.map((item) => ownNumber(item) ?? folded(item)));
}

/** Objects are compared field by field, whatever the order of their fields. */
function hasSameFields(output: string, right: ReadonlyMap<string, string>, depth: number): boolean {
  const given = readFields(output);
  const isSame = ([name, value]: [string, string]) => {
    const own = given?.get(name);
    return own !== undefined && isRightForOwnTask(own, value, depth + 1);
  };
  return given?.size === right.size && [...right].every(isSame);
}

function isRightForOwnTask(output: string, answer: string, depth = 0): boolean {
  if (folded(output) === folded(answer)) return true;
  const right = answer.trim();
  const fields = depth < LIMITS.listDepth && readFields(right);
  if (fields) return hasSameFields(output, fields, depth);
  if (isYesOrNo(right) || /^(?:true|false)$/i.test(right))
    return readStated(output, readVerdict) === readVerdict(right);
  const objects =
    depth < LIMITS.listDepth && right.startsWith('[') && right.includes('{') && readBracketed(right);
  if (objects) {
    const given = readStated(output, listIn);
    return (
      given?.length === objects.length &&
      objects.every((one, i) => isRightForOwnTask(given[i] ?? '', one, depth + 1))
    );
  }
  if (ownNumber(right) !== undefined) return readStated(output, numberIn) === ownNumber(right);
  if (right.startsWith('[') && readBracketed(right)) return readStated(output, ownList) === ownList(right);
  return ownText(right) !== '' && readStated(output, ownText) === ownText(right);
}
