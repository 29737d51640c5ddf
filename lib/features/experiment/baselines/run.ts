import { groups } from 'd3-array';
import { times } from '../../../lwt/problems/dice.ts';
import type { ProblemName } from '../../../lwt/problems/problem.ts';
import { answerKey, readAnswer } from '../../../lwt/problems/score.ts';
import type { Message } from '../../../models/chat.ts';
import { mapPool } from '../../../pool.ts';
import {
  type AskStudent,
  type Baseline,
  type Breadth,
  GRAPH,
  HALVINGS,
  TEMPERATURE,
  TREE,
  VOTES,
} from './baseline.ts';
import { type Lengths, lengthsOf } from './lengths.ts';
import { MERGE, mergeQuery } from './merges.ts';
import { type Module, SOLVE, SOLVE_PART } from './modules.ts';
import { improvePrompt, readScore, STYLES, scorePrompt, solvePrompt, WORKED } from './prompts.ts';
import { split } from './split.ts';

/** The student at work on one query. */
interface Student {
  name: ProblemName;
  ask: AskStudent;
  lengths: Lengths;
}

/** An unreadable score counts as the middle of the scale. */
const NO_OPINION = 5;

/** The final answer, in the task's form. Null if the replies that it needed were unreadable or cut off. */
export async function runBaseline(
  method: Baseline,
  name: ProblemName,
  query: string,
  ask: AskStudent,
): Promise<string | null> {
  const student = { name, ask, lengths: lengthsOf(name, Buffer.byteLength(query)) };
  if (method === 'tot') return (await search(student, SOLVE[name], query, TREE)) ?? null;
  if (method === 'got') return (await solveInParts(student, query, HALVINGS)) ?? null;
  const prompt = solvePrompt(SOLVE[name], query, STYLES[method]);
  const answers = await (method === 'cot-sc'
    ? drawAnswers(student, prompt, VOTES, 0)
    : drawAnswers(student, prompt));
  return byVotes(answers, (answer) => answerKey(name, answer))[0] ?? null;
}

async function solveInParts(student: Student, query: string, halvings: number): Promise<string | undefined> {
  const { name } = student;
  const halves = halvings > 0 ? split(name, query) : undefined;
  if (!halves) return search(student, SOLVE_PART[name], query, GRAPH);
  const [first, second] = await mapPool(halves.parts, 2, (part) => solveInParts(student, part, halvings - 1));
  if (first === undefined || second === undefined) return undefined;
  return search(student, MERGE[name], mergeQuery(first, second, halves.places), GRAPH);
}

/** The readable answers, in the order of their samples. `firstSample` is left out for one greedy call. */
async function drawAnswers(
  { name, ask, lengths }: Student,
  messages: Message[],
  count = 1,
  firstSample?: number,
): Promise<string[]> {
  const questions = times(count, (index) => ({
    messages,
    replyTokens: lengths.replyTokens,
    ...(firstSample !== undefined && { temperature: TEMPERATURE, sample: firstSample + index }),
  }));
  const replies = await mapPool(questions, count, (question) => ask(question));
  return replies.flatMap(({ text, cutOff }) => {
    const answer = cutOff ? undefined : readAnswer(name, text);
    return answer !== undefined && Buffer.byteLength(answer) <= lengths.answerBytes ? [answer] : [];
  });
}

/** Each different answer once, the most frequent first. Of equals, the earliest comes first. */
function byVotes(answers: string[], keyOf = (answer: string) => answer.toLowerCase()): string[] {
  const alike = groups(answers, keyOf).map(([, votes]) => votes);
  return alike.sort((a, b) => b.length - a.length).flatMap((votes) => votes.slice(0, 1));
}

/** Sample, score, keep the best, improve. The student's scores decide, and votes settle a tie. */
async function search(
  student: Student,
  module: Module,
  query: string,
  { samples, rounds, revisions }: Breadth,
): Promise<string | undefined> {
  const scores = new Map<string, number>();

  async function score(answer: string): Promise<void> {
    const messages = scorePrompt(module, query, answer);
    const { text, cutOff } = await student.ask({ messages, replyTokens: student.lengths.replyTokens });
    scores.set(answer, (cutOff ? undefined : readScore(text)) ?? NO_OPINION);
  }

  async function bestOf(answers: string[]): Promise<string | undefined> {
    const candidates = byVotes(answers);
    const unscored = candidates.filter((answer) => !scores.has(answer));
    if (candidates.length > 1) await mapPool(unscored, unscored.length, score);
    return candidates.sort((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0))[0];
  }

  const answers = await drawAnswers(student, solvePrompt(module, query, WORKED), samples, 0);
  let best = await bestOf(answers);
  for (let round = 0; round < rounds && best !== undefined; round++) {
    // Each round uses new sample numbers. Otherwise an unchanged answer would get the same stored revisions.
    const prompt = improvePrompt(module, query, best);
    answers.push(...(await drawAnswers(student, prompt, revisions, round * revisions)));
    best = await bestOf(answers);
  }
  return best;
}
