import type { BatchMode } from '../../engine/batch.ts';
import type { Context } from '../../engine/context.ts';
import { asFailure, failureOf } from '../../engine/failure.ts';
import { handler } from '../../engine/handler.ts';
import type { Failure } from '../../models/client/call-record.ts';
import { QUERIES_AT_ONCE, scriptItems } from '../script/job.ts';
import { answerResult } from '../script/result.ts';
import type { SolveEvent, SolveJob } from './job.ts';
import { extractionMessages, PLANNER_TOKENS, repairMessages, translationMessages } from './prompts.ts';

const CUT_OFF = {
  code: 'invalid_script',
  message: 'The script was cut off at the output cap, so its last steps are missing. It must be shorter.',
};

type Solving = Context<SolveJob, SolveEvent>;

const planItem = ({ at, items }: Solving) => items.item<string | Failure>('plan', at.job, at.chunk);

async function briefOf({ at, job, items }: Solving) {
  const [row] = await items.rows(job.data.name, at.chunk).need();
  return { task: job.task, method: job.method, omit: job.omit, query: row?.inputs.input ?? '' };
}

/**
 * A resumed run keeps the plan and scripts that it has paid for, even if a later release would word the request
 * otherwise. A measured job asks again, since that is how its calls are counted.
 */
const keepsWork = ({ job }: Solving) => !job.measured;

/** A planner's failure is stored rather than thrown, so that among many queries it fails only its own. */
async function extractKnowledge(context: Solving) {
  const { at, job, ask, emit } = context;
  const messages = extractionMessages(await briefOf(context));
  const kept = keepsWork(context) ? await planItem(context).get() : undefined;
  const reply =
    typeof kept === 'string'
      ? { text: kept, cutOff: false }
      : await ask('teacher', { messages, replyTokens: PLANNER_TOKENS.plan }).catch(asFailure(at));
  await planItem(context).put('code' in reply ? reply : reply.text);
  if ('text' in reply) {
    if (reply.cutOff) await emit({ type: 'warning', message: 'A plan was cut off at the output cap.' });
    await emit({ type: 'plan', plan: reply.text });
  }
  return { mayRepair: job.method !== 'knot' };
}

async function askForScript(context: Solving, plan: string) {
  const { at, items, ask } = context;
  const kept = keepsWork(context) ? await scriptItems(items, at).script.get() : undefined;
  if (kept?.text) return { text: kept.text, cutOff: kept.failure !== undefined };
  const brief = { ...(await briefOf(context)), plan };
  const tries = await Promise.all(
    Array.from({ length: at.revision }, async (_, revision) => ({
      script: (await scriptItems(items, { ...at, revision }).script.need()).text,
      fault: (await scriptItems(items, { ...at, revision }).verdict.need()).fault?.message ?? '',
    })),
  );
  const last = tries.pop();
  const messages = last ? repairMessages({ ...brief, ...last, earlier: tries }) : translationMessages(brief);
  return ask('teacher', { messages, replyTokens: PLANNER_TOKENS.script }).catch(asFailure(at));
}

async function writeScript(context: Solving) {
  const { at, items, emit } = context;
  const { script } = scriptItems(items, at);
  const plan = await planItem(context).need();
  const reply = typeof plan === 'string' ? await askForScript(context, plan) : plan;
  if ('code' in reply) await script.put({ text: '', failure: reply });
  else {
    await script.put({ text: reply.text, failure: reply.cutOff ? failureOf(CUT_OFF, at) : undefined });
    await emit({ type: 'script', revision: at.revision, script: reply.text });
  }
  return {};
}

const jobs = ['solve', 'solve-rows'] as const;

export const SOLVE_HANDLERS = {
  'extract-knowledge': handler(extractKnowledge, { jobs }),
  'write-script': handler(writeScript, { jobs }),
};

/** Plans and runs a script for each row. A row is a chunk of its own, and has few calls in flight. */
export const solveRows: BatchMode<SolveJob> = {
  mode: 'solve',
  chunksAtOnce: QUERIES_AT_ONCE,
  async collect({ at, items }) {
    const { answer, fault } = await answerResult(items, at);
    return [answer === null ? { output: null, failure: fault } : { output: answer, warning: fault?.message }];
  },
};
