import type { Context } from '../../engine/context.ts';
import { asFailure, failureOf } from '../../engine/failure.ts';
import type { SolveJob } from '../../engine/jobs.ts';
import { ScriptError } from '../../lwt/errors.ts';
import { parseScript } from '../../lwt/parse.ts';
import type { Failure } from '../../models/client/call-record.ts';
import { openScript, type ScriptContext } from '../script/nodes.ts';
import { outcomesOf } from '../script/outcomes.ts';
import { extractionMessages, PLANNER_TOKENS, repairMessages, translationMessages } from './prompts.ts';

const CUT_OFF = {
  code: 'invalid_script',
  message: 'The script was cut off at the output cap, so its last steps are missing. It must be shorter.',
};

/** The faults that are the script's own, not the provider's, so that a new script can mend them. */
const MENDABLE = new Set([
  'invalid_script',
  'missing_item',
  'not_a_list',
  'bad_arithmetic',
  'too_large',
  'unread_items',
]);

async function briefOf({ at, job, items }: Context<SolveJob>) {
  const [row] = await items.rows(job.data.name, at.chunk).need();
  return { task: job.task, method: job.method, omit: job.omit, query: row?.inputs.input ?? '' };
}

/** A planner's failure is stored like a reply: among many queries, it is the failure of one. */
export async function extractKnowledge(context: Context<SolveJob>) {
  const { at, job, items, ask, emit } = context;
  const messages = extractionMessages(await briefOf(context));
  const reply = await ask('teacher', { messages, replyTokens: PLANNER_TOKENS.plan }).catch(asFailure(at));
  await items.plan(at).put('code' in reply ? reply : reply.text);
  if ('text' in reply) {
    if (reply.cutOff) await emit({ type: 'warning', message: 'A plan was cut off at the output cap.' });
    await emit({ type: 'plan', plan: reply.text });
  }
  return { mayRepair: job.method !== 'knot' };
}

async function askForScript(context: Context<SolveJob>, plan: string) {
  const { at, items, ask } = context;
  const brief = { ...(await briefOf(context)), plan };
  const tries = await Promise.all(
    Array.from({ length: at.revision }, async (_, revision) => ({
      script: (await items.script({ ...at, revision }).need()).text,
      fault: (await items.verdict({ ...at, revision }).need()).fault?.message ?? '',
    })),
  );
  const last = tries.pop();
  const messages = last ? repairMessages({ ...brief, ...last, earlier: tries }) : translationMessages(brief);
  return ask('teacher', { messages, replyTokens: PLANNER_TOKENS.script }).catch(asFailure(at));
}

export async function writeScript(context: Context<SolveJob>) {
  const { at, items, emit } = context;
  const plan = await items.plan(at).need();
  const reply = typeof plan === 'string' ? await askForScript(context, plan) : plan;
  if ('code' in reply) await items.script(at).put({ text: '', failure: reply });
  else {
    await items
      .script(at)
      .put({ text: reply.text, failure: reply.cutOff ? failureOf(CUT_OFF, at) : undefined });
    await emit({ type: 'script', revision: at.revision, script: reply.text });
  }
  return {};
}

/** Stores how a revision ended, and says whether the planner could mend it. */
async function conclude(
  { at, job, items, emit }: ScriptContext,
  answer: string | null,
  fault: Failure | undefined,
) {
  await items.verdict(at).put({ answer, fault });
  if (fault && job.kind === 'solve')
    await emit({ type: 'fault', revision: at.revision, message: fault.message });
  return { fault: fault !== undefined && MENDABLE.has(fault.code), machine: '' };
}

export async function compile(context: ScriptContext) {
  const { at, job, items, machineFor } = context;
  if ('script' in job) return { fault: false, machine: await machineFor(parseScript(job.script)) };
  const { text, failure } = await items.script(at).need();
  if (failure) return conclude(context, null, failure);
  try {
    const script = parseScript(text, { paperOnly: job.method === 'knot', inputs: ['input'] });
    return { fault: false, machine: await machineFor(script) };
  } catch (error) {
    if (error instanceof ScriptError) return conclude(context, null, failureOf(error, at));
    throw error;
  }
}

export async function review(context: ScriptContext) {
  const [{ output = null, failure, warning } = {}] = await outcomesOf(context, await openScript(context));
  const unread =
    warning === undefined ? undefined : failureOf({ code: 'unread_items', message: warning }, context.at);
  return conclude(context, output, failure ?? unread);
}
