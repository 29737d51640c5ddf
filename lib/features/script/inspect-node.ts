import { range } from 'd3-array';
import { z } from 'zod';
import { digest } from '../../digest.ts';
import { modelFor } from '../../engine/estimate.ts';
import { cursor } from '../../engine/requests.ts';
import { reusedCalls } from '../../engine/reuse.ts';
import type { OpenRun } from '../../engine/run-kind.ts';
import { InputError } from '../../errors.ts';
import { guardsOf } from '../../lwt/branches.ts';
import { StepError } from '../../lwt/errors.ts';
import { shouldRun } from '../../lwt/evaluate.ts';
import type { Ask } from '../../models/chat.ts';
import { BOUGHT, callPartitions, findCall } from '../../models/client/call-record.ts';
import { costOf, toUsd } from '../../models/cost.ts';
import { CallError } from '../../models/errors.ts';
import { replyOf } from '../../models/plain-reply.ts';
import { mapPool } from '../../pool.ts';
import { askStep, callsOf, type StepCall } from './ask-step.ts';
import { GraphQuery, openGraph } from './inspect-graph.ts';
import { type NodeOutcome, NodeReport } from './stored-nodes.ts';

/** Calls come in pages, since an EACH may make thousands. */
export const NodeQuery = GraphQuery.extend({ after: cursor(/^\d{1,9}$/) });
export type NodeQuery = z.infer<typeof NodeQuery>;

const NodeCall = z.object({
  prompt: z.string(),
  reply: z.string().nullable(),
  error: z.string().optional(),
  /** These three are from when the reply was bought. The last two are absent if the provider did not say. */
  ms: z.number().optional(),
  usd: z.number().optional(),
  tokens: z.object({ input: z.number().int(), output: z.number().int() }).optional(),
  /** Another run paid for the reply. */
  reused: z.boolean().optional(),
  /** An earlier item or step had the same prompt, and its cost is shown there. */
  repeated: z.boolean().optional(),
});
export type NodeCall = z.infer<typeof NodeCall>;

export const NodeDetail = NodeReport.extend({
  ms: z.number().nullable(),
  /** None for an exact step, or until the steps that it reads are done. A follow-up comes after its call, and is not in the total. */
  calls: z.array(NodeCall),
  totalCalls: z.number().int(),
  next: z.string().optional(),
});
export type NodeDetail = z.infer<typeof NodeDetail>;

const PAGE = { calls: 25, characters: 1_000_000 };

/**
 * Gives a test of whether the run took another run's reply to a call. Runs share their stored calls, so a later
 * run may have put a reply where this one had a failure, or nothing.
 */
function tookReply({ run, items }: OpenRun, state: NodeOutcome['state'] | undefined) {
  let noted: Promise<Set<string>> | undefined;
  async function readNotes() {
    const calls = new Set<string>();
    for await (const note of reusedCalls(items)) for (const call of note) calls.add(call);
    return calls;
  }
  return async (partitions: string[]): Promise<boolean> => {
    if (state === 'done' || run.status === 'running') return true;
    // Format 1 noted only the calls that a run made itself.
    if (run.format === 1) return state === 'failed' && !(await items.item(BOUGHT + partitions[0]).get());
    noted ??= readNotes();
    const calls = await noted;
    return partitions.some((partition) => calls.has(partition));
  };
}

/** The requests that a call made, with a follow-up if it had one. It is asked again, of the store alone. */
async function replay(
  { store, run }: OpenRun,
  call: StepCall,
  took: ReturnType<typeof tookReply>,
): Promise<NodeCall[]> {
  const made: NodeCall[] = [];
  const ask: Ask = async (role, question) => {
    const prompt = question.messages.at(-1)?.content ?? '';
    const record = await findCall(store, run, role, question);
    const isOwn = record?.runId === run.runId;
    if (record?.state !== 'replied' || !(isOwn || (await took(callPartitions(run, role, question))))) {
      const ended = run.status === 'running' ? undefined : 'This run got no reply.';
      made.push({
        prompt,
        reply: null,
        error: isOwn && record.state === 'failed' ? record.failure.message : ended,
      });
      throw new CallError('no_reply', 'No reply is stored.', false);
    }
    const { text, ms, usage } = record.reply;
    made.push({
      prompt,
      reply: text,
      ms,
      reused: !isOwn,
      ...(usage && {
        usd: toUsd(costOf(modelFor(run.models, role).price, usage)),
        tokens: { input: usage.input, output: usage.output },
      }),
    });
    return replyOf(record.reply, question);
  };
  await askStep(call, ask, run.models).catch((error) => {
    if (!(error instanceof CallError)) throw error;
  });
  return made;
}

type Graph = Awaited<ReturnType<typeof openGraph>>;

/** Prompts are not stored: they follow from the script and the outputs that the step reads. */
function callsByPosition({ script, outcomes, inputs }: Graph): (position: number) => StepCall[] {
  const outputs = new Map<number, string>();
  for (const [position, { number }] of script.steps.entries()) {
    const output = outcomes.get(position)?.output;
    if (typeof output === 'string') outputs.set(number, output);
  }
  const [scope, guards] = [{ inputs, outputs }, guardsOf(script.steps)];
  return (position) => {
    const step = script.steps[position];
    try {
      return step && shouldRun(step, guards.get(step.number) ?? [], scope) ? callsOf(step, scope) : [];
    } catch (error) {
      // The node's own error says why it has no prompt.
      if (error instanceof StepError) return [];
      throw error;
    }
  };
}

const keyOf = ({ role, prompt, asking }: StepCall) => digest([role, prompt, asking?.instruction ?? '']);

export async function nodeOf(open: OpenRun, step: number, query: NodeQuery): Promise<NodeDetail> {
  const { run } = open;
  const graph = await openGraph(open, query);
  const position = graph.script.steps.findIndex(({ number }) => number === step);
  if (position < 0)
    throw new InputError('node_not_found', `The script of run ${run.runId} has no step (${step}).`);
  const callsAt = callsByPosition(graph);
  const calls = callsAt(position);
  const first = Number(query.after ?? 0);
  let characters = 0;
  const page = calls.slice(first, first + PAGE.calls).filter(({ prompt }, i) => {
    characters += prompt.length;
    return i === 0 || characters <= PAGE.characters;
  });
  const prompts = new Set(page.map(({ prompt }) => prompt));
  const keysAmong = (some: StepCall[]) => some.filter(({ prompt }) => prompts.has(prompt)).map(keyOf);
  const earlier = range(page.length > 0 ? position : 0).flatMap((before) => keysAmong(callsAt(before)));
  const seen = new Set([...earlier, ...keysAmong(calls.slice(0, first))]);
  const keys = page.map(keyOf);
  const took = tookReply(open, graph.outcomes.get(position)?.state);
  const shown = await mapPool(page, 16, async (call, i) => {
    const made = await replay(open, call, took);
    const repeated = seen.has(keyOf(call)) || keys.indexOf(keyOf(call)) < i;
    return repeated ? made.map(({ prompt, reply, error }) => ({ prompt, reply, error, repeated })) : made;
  });
  const { output = null, error, ms = null } = graph.outcomes.get(position) ?? {};
  return {
    step,
    output,
    error,
    ms,
    calls: shown.flat(),
    totalCalls: calls.length,
    next: first + page.length < calls.length ? `${first + page.length}` : undefined,
  };
}
