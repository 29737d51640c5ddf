import { digest } from '../../../digest.ts';
import { asFailure } from '../../../engine/failure.ts';
import { totalOf } from '../../../engine/items.ts';
import { resultsOfTrials } from '../../../engine/trials.ts';
import { ScriptError } from '../../../lwt/errors.ts';
import { parseScript } from '../../../lwt/parse.ts';
import { printScript } from '../../../lwt/print.ts';
import { isRight } from '../../../lwt/problems/score.ts';
import { hasSameTags } from '../../../lwt/problems/tags.ts';
import { inputsOf } from '../../../lwt/references.ts';
import { CallError } from '../../../models/errors.ts';
import { mapPool } from '../../../pool.ts';
import type { ScriptJob } from '../../script/job.ts';
import { nodesOf } from '../../script/stored-nodes.ts';
import { unwrittenScriptCalls } from '../../solve/plan.ts';
import { PLANNER_TOKENS } from '../../solve/prompts.ts';
import type { ScriptTask, TeachContext } from './job.ts';
import { CUT_OFF, type ProcedureKind, type Trial } from './procedure-kind.ts';
import {
  directAnswerMessages,
  initialScriptMessages,
  SCRIPT_CHARACTERS,
  SCRIPT_REVISIONS,
  scriptAnalysisMessages,
  traceOf,
} from './script-prompts.ts';
import { TEACHER_TOKENS } from './steps-prompts.ts';

/** A trial is a job of its own, which the batch machine runs as it runs any script over a file. */
async function trialJob({ items, job: { cast, repeat } }: TeachContext, { procedure, rows }: Trial) {
  const name = `trial-${digest([procedure, rows, cast, repeat])}`;
  await items.rows(name, 0).put(rows.map(({ text }) => ({ values: {}, inputs: { input: text } })));
  const data = { name, columns: [], rows: rows.length, chunks: 1 };
  const job: ScriptJob = { kind: 'script-rows', script: procedure, data, cast, repeat, measured: true };
  return [name, job] as const;
}

/** An LWT script that answers a task's queries. */
export function scriptKind({ task, problem, multiLabel }: ScriptTask): ProcedureKind {
  const agrees = (output: string, label: string) =>
    multiLabel ? hasSameTags(output, label) : isRight(problem, output, label);
  return {
    hasPlainPrompt: false,
    failuresTeach: true,
    metric: { measure: 'exact-match' },
    strata: [''],
    stratumOf: () => '',
    defaults: { perStratum: 250, validationRows: 100 },

    async try(context, trials) {
      const { items } = context;
      const jobs = await mapPool(trials, 4, (trial) => trialJob(context, trial));
      const results = await resultsOfTrials(context, new Map(jobs));
      return mapPool(jobs, 4, async ([name, { script }], trial) => {
        const rows = trials[trial]?.rows ?? [];
        // The teacher reads the nodes of one row at a time.
        const nodes =
          rows.length === 1 ? await nodesOf(items, { job: name, chunk: 0, revision: 0 }, script) : [];
        const outcomes = (results.get(name) ?? []).map(({ output, failure, warning }, i) => {
          if (failure?.transient) throw new CallError(failure.code, failure.message, true);
          const right = output !== null && agrees(output, rows[i]?.label ?? '');
          return { prediction: output, right, failed: !!failure, reasoning: traceOf(nodes, warning) };
        });
        return { outcomes, cost: totalOf(await items.allCalls(name)).cost };
      });
    },
    initialMessages: (examples, fault) => initialScriptMessages(task, examples, fault),
    analysisMessages: (mistake) => scriptAnalysisMessages(task, mistake),
    revisions: SCRIPT_REVISIONS,
    replyTokens: PLANNER_TOKENS.script,
    mostCharacters: SCRIPT_CHARACTERS,
    read({ text, cutOff }) {
      if (cutOff) return { fault: CUT_OFF };
      try {
        const script = parseScript(text, { inputs: ['input'], studentOnly: true });
        return inputsOf(script).length > 0
          ? { procedure: printScript(script).trimEnd() }
          : { fault: 'It never reads {(input)}.' };
      } catch (error) {
        if (error instanceof ScriptError) return { fault: error.message };
        throw error;
      }
    },
    async dispute({ at, ask }, { text, label }) {
      const question = { messages: directAnswerMessages(task, text), replyTokens: TEACHER_TOKENS.steps };
      const reply = await ask('teacher', question).catch(asFailure(at));
      if ('code' in reply && reply.transient) throw new CallError(reply.code, reply.message, true);
      const answer =
        'text' in reply && !reply.cutOff
          ? [...reply.text.matchAll(/^\W*Answer\W*?:\s*(.+)$/gim)].at(-1)?.[1]
          : undefined;
      return answer === undefined || agrees(answer, label) ? undefined : answer.trim();
    },

    estimate: (models, { tried, disputes, textBytes }) => [
      unwrittenScriptCalls(models, textBytes, tried),
      {
        role: 'teacher',
        ...disputes,
        size: { bytes: textBytes + task.length + 100, messages: 1 },
        replyTokens: TEACHER_TOKENS.steps,
        likelyReplyTokens: 0,
      },
    ],
    handlersATrial: 6,
  };
}
