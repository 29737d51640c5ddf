import { REPAIRS } from '../../../statemachines/solve.ts';
import { type CallEstimate, type Calls, capOf, type Range } from '../../engine/estimate.ts';
import { MAIN_JOB } from '../../engine/jobs.ts';
import { oneRow, storeRows } from '../../engine/rows.ts';
import type { Run } from '../../engine/run.ts';
import type { Plan } from '../../engine/run-kind.ts';
import { InputError } from '../../errors.ts';
import { LIMITS } from '../../lwt/limits.ts';
import { sizeOf } from '../../models/cost.ts';
import { LIKELY } from '../script/estimate.ts';
import { STEP_TOKENS } from '../script/job.ts';
import type { SolveJob } from './job.ts';
import { extractionMessages, PLANNER_TOKENS, repairMessages, translationMessages } from './prompts.ts';

type Brief = Pick<SolveJob, 'task' | 'method'> & { query: string };

const LIKELY_TOKENS = { plan: 250, script: 400 };
/** Even the shortest step, `(1)=LLM("…{(0)}")`, takes this many. */
const FEWEST_TOKENS_A_STEP = 10;

/** So many runs of a script that is yet to be written. At worst it is the longest that the planner's cap allows. */
export function unwrittenScriptCalls(models: Run['models'], queryBytes: number, runs: Range): Calls {
  const steps = Math.min(
    LIMITS.steps,
    Math.ceil(capOf(models, 'teacher', PLANNER_TOKENS.script) / FEWEST_TOKENS_A_STEP),
  );
  // A long query is likely read a paragraph at a time.
  const calls = Math.max(LIKELY.items, Math.ceil(queryBytes / 4 / LIKELY.paragraphTokens)) + 2;
  return {
    role: 'student',
    likely: runs.likely * calls,
    most: runs.most * Math.max(steps, 2 * calls),
    size: { bytes: 100, messages: 1 },
    quotes: {
      likely: Math.max(LIKELY.replyTokens, queryBytes / 4 / calls),
      most: queryBytes + capOf(models, 'student', STEP_TOKENS),
    },
    replyTokens: STEP_TOKENS,
    likelyReplyTokens: LIKELY.replyTokens,
  };
}

export function estimateSolve(brief: Brief, models: Run['models']): CallEstimate {
  const repairs = brief.method === 'knot' ? 0 : REPAIRS;
  const plan = { likely: LIKELY_TOKENS.plan, most: capOf(models, 'teacher', PLANNER_TOKENS.plan) };
  const scriptCap = capOf(models, 'teacher', PLANNER_TOKENS.script);
  const steps = unwrittenScriptCalls(models, Buffer.byteLength(brief.query), {
    likely: 1,
    most: 1 + repairs,
  });
  const writes = {
    role: 'teacher',
    replyTokens: PLANNER_TOKENS.script,
    likelyReplyTokens: LIKELY_TOKENS.script,
  } as const;
  return {
    calls: [
      {
        role: 'teacher',
        likely: 1,
        most: 1,
        size: sizeOf(extractionMessages(brief)),
        replyTokens: PLANNER_TOKENS.plan,
        likelyReplyTokens: plan.likely,
      },
      {
        ...writes,
        likely: 1,
        most: 1,
        size: sizeOf(translationMessages({ ...brief, plan: '' })),
        quotes: plan,
      },
      {
        ...writes,
        likely: 0,
        most: repairs,
        size: sizeOf(repairMessages({ ...brief, plan: '', script: '', fault: 'x'.repeat(1000) })),
        quotes: { likely: 0, most: plan.most + repairs * scriptCap },
      },
      steps,
    ],
    invocations: { likely: 10, most: 2 + 3 * (1 + repairs) + steps.most },
  };
}

export function planSolve(brief: Brief): Plan {
  const { query, task, method } = brief;
  if (query.trim() === '')
    throw new InputError('empty_query', 'The query is empty. Give the problem to solve.');
  return {
    command: 'solve',
    models: ['teacher', 'student'],
    warnings: [],
    estimate: async (models) => estimateSolve(brief, models),
    async save(items) {
      const data = await storeRows(items, MAIN_JOB, oneRow({ input: query }), 1);
      await items.job<SolveJob>(MAIN_JOB).put({ kind: 'solve', task, method, data });
    },
  };
}
