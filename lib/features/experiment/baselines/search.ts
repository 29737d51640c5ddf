import { times } from '../../../lwt/problems/dice.ts';
import type { ProblemName } from '../../../lwt/problems/problem.ts';
import { readAnswer } from '../../../lwt/problems/score.ts';
import type { Message } from '../../../models/chat.ts';
import { mapPool } from '../../../pool.ts';
import { type AskStudent, type Breadth, TEMPERATURE } from './baseline.ts';
import type { Lengths } from './lengths.ts';
import type { Module } from './modules.ts';
import { improvePrompt, readScore, scorePrompt, solvePrompt, WORKED } from './prompts.ts';

/** The student at work on one query. */
export interface Student {
  name: ProblemName;
  ask: AskStudent;
  lengths: Lengths;
}

/** A score that cannot be read speaks neither for nor against. */
const NO_OPINION = 5;

/** The readable answers, in the order of their samples. `firstSample` is left out for one greedy call. */
export async function drawAnswers(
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
export function byVotes(answers: string[], keyOf = (answer: string) => answer.toLowerCase()): string[] {
  const tally = new Map<string, { answer: string; votes: number }>();
  for (const answer of answers) {
    const entry = tally.get(keyOf(answer)) ?? { answer, votes: 0 };
    entry.votes++;
    tally.set(keyOf(answer), entry);
  }
  return [...tally.values()].sort((a, b) => b.votes - a.votes).map(({ answer }) => answer);
}

/** Sample, score, keep the best, improve. The student's scores decide, and votes settle a tie. */
export async function search(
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
    // New sample numbers, or a round that kept its answer would only get the same revisions again.
    const prompt = improvePrompt(module, query, best);
    answers.push(...(await drawAnswers(student, prompt, revisions, round * revisions)));
    best = await bestOf(answers);
  }
  return best;
}
