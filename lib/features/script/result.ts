import type { Items, Verdict } from '../../engine/items.ts';
import type { At } from '../../engine/jobs.ts';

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
  const work = await items.job(job).need();
  if ('script' in work) {
    const verdict = await items.verdict({ job, chunk, revision: 0 }).get();
    return { kind: 'answer', answer: null, ...verdict, script: work.script, revision: 0 };
  }
  let result: AnswerResult = { kind: 'answer', answer: null, script: null, revision: 0 };
  for (let revision = 0; ; revision++) {
    const script = await items.script({ job, chunk, revision }).get();
    if (!script) return result;
    const verdict = (await items.verdict({ job, chunk, revision }).get()) ?? { answer: null };
    if (verdict.answer !== null || result.answer === null) {
      result = { kind: 'answer', ...verdict, script: script.text || null, revision };
    }
    if (verdict.answer !== null && !verdict.fault) return result;
  }
}
