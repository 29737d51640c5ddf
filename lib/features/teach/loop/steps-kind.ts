import { shapeOf } from '../../../answers/index.ts';
import { taskOf } from '../../../answers/task.ts';
import { type CallNotes, totalOf } from '../../../engine/items.ts';
import type { Ask } from '../../../models/chat.ts';
import { CallError } from '../../../models/errors.ts';
import { mapPool } from '../../../pool.ts';
import { type Answer, answer, asTeacher } from '../../../procedures/answer.ts';
import { AUTO, type Procedure } from '../../../procedures/procedure.ts';
import { scored } from '../../../stats/analysis-data.ts';
import { answerCalls } from '../../classify/estimate.ts';
import { stepsCharacters } from './guards.ts';
import { CUT_OFF, type ProcedureKind } from './procedure-kind.ts';
import { readSteps } from './read-steps.ts';
import { analysisMessages, initialStepsMessages, REVISIONS, TEACHER_TOKENS } from './steps-prompts.ts';

/**
 * A text that can never get a reply is an outcome. A provider's passing failure is thrown, since counting it as
 * a wrong answer would change the steps.
 */
export function answerForTeaching(procedure: Procedure, text: string, ask: Ask) {
  return answer(procedure, text, ask).catch((error): Answer & { error?: CallError } => {
    if (error instanceof CallError && !error.transient) return { prediction: null, reasoning: '', error };
    throw error;
  }) as Promise<Answer & { error?: CallError }>;
}

/** Thinking steps, which the student tries inside the handler. `task` may also say how it answers. */
export function stepsKind(task: Procedure): ProcedureKind {
  const { score, metric, strata, stratumOf } = shapeOf(task);
  return {
    hasPlainPrompt: true,
    failuresTeach: false,
    metric,
    strata,
    stratumOf,
    defaults: { perStratum: 50, validationRows: 200 },

    try: ({ run, askNoting }, trials) =>
      mapPool(trials, trials.length, async ({ procedure: steps, rows }) => {
        const notes: CallNotes = {};
        const ask = askNoting(notes);
        const outcomes = await mapPool(rows, run.concurrency, async ({ text, label }) => {
          const { prediction, reasoning, error } = await answerForTeaching({ ...task, steps }, text, ask);
          return {
            prediction,
            reasoning,
            ...scored(score(prediction, label)),
            failed: error !== undefined,
          };
        });
        return { outcomes, cost: totalOf(notes).cost };
      }),
    async dispute({ ask }, { text, label }) {
      const { prediction } = await answerForTeaching({ ...taskOf(task), steps: AUTO }, text, asTeacher(ask));
      return prediction === null || score(prediction, label) === 1 ? undefined : prediction;
    },

    initialMessages: (examples, fault) => initialStepsMessages(task, examples, fault !== undefined),
    analysisMessages: (mistake) => analysisMessages(task, mistake),
    revisions: REVISIONS,
    replyTokens: TEACHER_TOKENS.steps,
    mostCharacters: stepsCharacters(task.labels.length),
    read(reply) {
      const procedure = readSteps(reply);
      return procedure === null
        ? { fault: reply.cutOff ? CUT_OFF : 'It held no list of steps.' }
        : { procedure };
    },

    estimate: (models, { tried, disputes, textBytes, tokens }) => [
      ...answerCalls(task, models, { ...tried, textBytes, steps: tokens }),
      ...answerCalls(task, models, { ...disputes, textBytes, steps: AUTO, role: 'teacher' }),
    ],
    handlersATrial: 0,
  };
}
