import type { ProblemName } from '../../../lwt/problems/problem.ts';
import { answerKey } from '../../../lwt/problems/score.ts';
import { mapPool } from '../../../pool.ts';
import { type AskStudent, type Baseline, GRAPH, HALVINGS, TREE, VOTES } from './baseline.ts';
import { lengthsOf } from './lengths.ts';
import { MERGE, mergeQuery } from './merges.ts';
import { SOLVE, SOLVE_PART } from './modules.ts';
import { STYLES, solvePrompt } from './prompts.ts';
import { byVotes, drawAnswers, type Student, search } from './search.ts';
import { split } from './split.ts';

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
