import { z } from 'zod';
import type { BatchMode } from '../../engine/batch.ts';
import { failureOf } from '../../engine/failure.ts';
import { handler, index } from '../../engine/handler.ts';
import { ScriptError } from '../../lwt/errors.ts';
import { parseScript } from '../../lwt/parse.ts';
import type { Failure } from '../../models/client/call-record.ts';
import { GRAPH_JOBS, type ScriptContext, type ScriptJob, scriptItems, widthOf } from './job.ts';
import { openEach, outcomesOf, runSlice, runSteps } from './nodes.ts';

/** The faults that are the script's own, not the provider's, so that a new script can mend them. */
const MENDABLE = new Set([
  'invalid_script',
  'missing_item',
  'not_a_list',
  'bad_arithmetic',
  'bad_value',
  'unreadable_reply',
  'too_large',
  'unread_items',
]);

/** Stores how a revision ended, and says whether a planner could mend it. */
async function conclude({ at, job, items, emit }: ScriptContext, answer: string | null, fault?: Failure) {
  await scriptItems(items, at).verdict.put({ answer, fault });
  if (fault && job.script === undefined)
    await emit({ type: 'fault', revision: at.revision, message: fault.message });
  return { fault: fault !== undefined && MENDABLE.has(fault.code), machine: '' };
}

async function compile(context: ScriptContext) {
  const { at, job, items, machineFor } = context;
  const width = widthOf(context);
  if (job.script !== undefined)
    return { fault: false, machine: await machineFor(parseScript(job.script), width) };

  const { text, failure } = await scriptItems(items, at).script.need();
  if (failure) return conclude(context, null, failure);
  try {
    const script = parseScript(text, {
      paperOnly: job.method === 'knot',
      studentOnly: true,
      inputs: ['input'],
    });
    return { fault: false, machine: await machineFor(script, width) };
  } catch (error) {
    if (error instanceof ScriptError) return conclude(context, null, failureOf(error, at));
    throw error;
  }
}

async function review(context: ScriptContext) {
  const [{ output = null, failure, warning } = {}] = await outcomesOf(context);
  const unread =
    warning === undefined ? undefined : failureOf({ code: 'unread_items', message: warning }, context.at);
  return conclude(context, output, failure ?? unread);
}

const jobs = GRAPH_JOBS;

export const SCRIPT_HANDLERS = {
  'compile-script': handler(compile, { jobs }),
  'review-script': handler(review, { jobs }),
  'run-steps': handler(runSteps, { jobs, event: { waves: z.array(z.array(index)) } }),
  'open-each': handler(openEach, { jobs, event: { position: index } }),
  'run-slice': handler(runSlice, { jobs, event: { position: index, slice: index } }),
};

/** Runs a job's script on each chunk of its rows. */
export const scriptRows: BatchMode<ScriptJob> = {
  mode: 'script',
  machine: (context) => context.machineFor(parseScript(context.job.script), widthOf(context)),
  collect: (context) => outcomesOf(context as ScriptContext),
};
