import type { Answered } from '../../engine/inspect-answers.ts';
import type { Items } from '../../engine/items.ts';
import type { At } from '../../engine/jobs.ts';
import type { ErrorInfo } from '../../engine/run.ts';
import type { ProblemName } from '../../lwt/problems/problem.ts';
import { isRight } from '../../lwt/problems/score.ts';
import { type GraphJob, scriptItems, type Verdict } from './job.ts';

export interface AnswerResult extends Verdict {
  kind: 'answer';
  script: string | null;
  /** The revision that gave the answer, or else the last. */
  revision: number;
}

/** The last revision that has an answer: a repair that makes things worse does not take one away. */
export async function answerResult(
  items: Items,
  { job, chunk }: Pick<At, 'job' | 'chunk'>,
): Promise<AnswerResult> {
  const work = await items.job<GraphJob>(job).need();
  const stored = (revision: number) => scriptItems(items, { job, chunk, revision });
  if (work.script !== undefined) {
    const verdict = await stored(0).verdict.get();
    return { kind: 'answer', answer: null, ...verdict, script: work.script, revision: 0 };
  }
  let result: AnswerResult = { kind: 'answer', answer: null, script: null, revision: 0 };
  for (let revision = 0; ; revision++) {
    const script = await stored(revision).script.get();
    if (!script) return result;
    const verdict = (await stored(revision).verdict.get()) ?? { answer: null };
    if (verdict.answer !== null || result.answer === null) {
      result = { kind: 'answer', ...verdict, script: script.text || null, revision };
    }
    if (verdict.answer !== null && !verdict.fault) return result;
  }
}

export const answerFailure = ({ answer, fault }: AnswerResult): ErrorInfo | undefined =>
  answer === null && fault ? { code: fault.code, message: fault.message } : undefined;

/** For browsing the answers of these jobs, whose rows are queries. */
export const solved = (jobs: string[], problem?: ProblemName): Answered => ({
  jobs,
  labelsStored: false,
  judge: () => (output, truth) => isRight(problem, output, truth),
});
