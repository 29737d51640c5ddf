import type { Context } from '../../engine/context.ts';
import { type CallNotes, totalOf } from '../../engine/items.ts';
import { mapPool } from '../../pool.ts';
import { answerForTeaching } from '../../procedures/answer.ts';
import {
  AUTO,
  analysisMessages,
  initialStepsMessages,
  REPLY_TOKENS,
  REVISIONS,
  type Task,
} from '../../procedures/prompt.ts';
import { stepsCharacters } from './guards.ts';
import { CUT_OFF, type Subject } from './procedure-kind.ts';
import { readSteps } from './read-steps.ts';

/** Thinking steps for a classification task. */
export function stepsSubject({ run, ask, askNoting }: Context, task: Task): Subject {
  return {
    try: (trials) =>
      mapPool(trials, trials.length, async ({ steps, rows }) => {
        const notes: CallNotes = {};
        const noting = askNoting(notes);
        const outcomes = await mapPool(rows, run.concurrency, async ({ text, label }) => {
          const { prediction, reasoning, error } = await answerForTeaching(noting, task, text, { steps });
          return { prediction, reasoning, right: prediction === label, failed: error !== undefined };
        });
        return { outcomes, cost: totalOf(notes).cost };
      }),
    initialMessages: (examples, fault) => initialStepsMessages(task, examples, fault !== undefined),
    analysisMessages: (mistake) => analysisMessages(task, mistake),
    revisions: REVISIONS,
    replyTokens: REPLY_TOKENS.steps,
    mostCharacters: stepsCharacters(task.labels.length),
    read(reply) {
      const steps = readSteps(reply);
      return steps === null ? { fault: reply.cutOff ? CUT_OFF : 'It held no list of steps.' } : { steps };
    },
    async dispute({ text, label }) {
      const { prediction } = await answerForTeaching(ask, task, text, { steps: AUTO, role: 'teacher' });
      return prediction === null || prediction === label ? undefined : prediction;
    },
  };
}
