/** Answers that are sets of tags, whose order does not count. */
import { speaksOfRanking } from '../ordering.ts';
import { digitsOf } from '../reply.ts';
import { identityOf } from '../sameness.ts';
import type { Problem } from './problem.ts';
import { listIn, readStated } from './statement.ts';

/** Tags come as a list, or joined by `;`, `,` or `|`. */
function tagsIn(text: string): string[] | undefined {
  return listIn(text.trimStart().startsWith('[') ? text : text.replace(/[;|]/g, ', '))?.map(identityOf);
}

export function hasSameTags(output: string, answer: string): boolean {
  const [given, right] = [readStated(output, tagsIn), tagsIn(answer)];
  if (!given || !right) return identityOf(output) === identityOf(answer);
  return given.every((tag) => right.includes(tag)) && right.every((tag) => given.includes(tag));
}

/** Whether the answers are names from a small stock, which neither the task nor the queries ask to have in order. */
export function looksLikeTags(problems: Problem[], task: string): boolean {
  const answers = problems.map(({ answer }) => tagsIn(answer));
  const isSet = (tags: string[] | undefined): tags is string[] =>
    !!tags &&
    new Set(tags).size === tags.length &&
    tags.every((tag) => digitsOf(tag) === undefined && !/^[[{]/.test(tag));
  if (!answers.every(isSet) || answers.every(({ length }) => length < 2)) return false;

  const used = answers.flat();
  // An answer that holds all of its query's items can only have put them in order.
  const ranks = ({ query, answer }: Problem) => speaksOfRanking(query) || hasSameTags(query, answer);
  return (
    new Set(used).size <= used.length / 2 &&
    !speaksOfRanking(task) &&
    problems.filter(ranks).length <= problems.length / 2
  );
}
