import { z } from 'zod';
import { modelFor } from '../../engine/estimate.ts';
import { cursor } from '../../engine/requests.ts';
import type { Run } from '../../engine/run.ts';
import type { OpenRun } from '../../engine/run-kind.ts';
import { InputError } from '../../errors.ts';
import { StepError } from '../../lwt/errors.ts';
import { promptsOf } from '../../lwt/evaluate.ts';
import { findCall } from '../../models/client/call-record.ts';
import { costOf, toUsd } from '../../models/cost.ts';
import { mapPool } from '../../pool.ts';
import type { Store } from '../../store/store.ts';
import { GraphQuery, openGraph } from './inspect-graph.ts';
import { STEP_TOKENS } from './job.ts';
import { NodeReport } from './stored-nodes.ts';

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
});
export type NodeCall = z.infer<typeof NodeCall>;

export const NodeDetail = NodeReport.extend({
  ms: z.number().nullable(),
  /** None for an exact step, or until the steps that it reads are done. */
  calls: z.array(NodeCall),
  totalCalls: z.number().int(),
  next: z.string().optional(),
});
export type NodeDetail = z.infer<typeof NodeDetail>;

const PAGE = { calls: 25, characters: 1_000_000 };

async function callOf(store: Store, run: Run, prompt: string): Promise<NodeCall> {
  const model = modelFor(run.models, 'student');
  const question = { messages: [{ role: 'user' as const, content: prompt }], replyTokens: STEP_TOKENS };
  const record = await findCall(store, run, 'student', question);
  if (record?.state === 'failed' && record.runId === run.runId)
    return { prompt, reply: null, error: record.failure.message };
  if (record?.state !== 'replied') return { prompt, reply: null };
  const { text, ms, usage } = record.reply;
  return {
    prompt,
    reply: text,
    ms,
    reused: record.runId !== run.runId,
    ...(usage && {
      usd: toUsd(costOf(model.price, usage)),
      tokens: { input: usage.input, output: usage.output },
    }),
  };
}

/** Prompts are not stored: they follow from the script and the outputs that the step reads. */
function promptsAt(graph: Awaited<ReturnType<typeof openGraph>>, position: number): string[] {
  const { script, dependencies, outcomes, inputs } = graph;
  const outputs = new Map<number, string>();
  for (const need of dependencies[position] ?? []) {
    const [value, read] = [outcomes.get(need)?.output, script.steps[need]];
    if (typeof value !== 'string' || !read) return [];
    outputs.set(read.number, value);
  }
  const step = script.steps[position];
  try {
    return step ? promptsOf(step, { inputs, outputs }) : [];
  } catch (error) {
    // The node's own error says why it has no prompt.
    if (error instanceof StepError) return [];
    throw error;
  }
}

export async function nodeOf(open: OpenRun, step: number, query: NodeQuery): Promise<NodeDetail> {
  const { store, run } = open;
  const graph = await openGraph(open, query);
  const position = graph.script.steps.findIndex(({ number }) => number === step);
  if (position < 0)
    throw new InputError('node_not_found', `The script of run ${run.runId} has no step (${step}).`);
  const prompts = promptsAt(graph, position);
  const first = Number(query.after ?? 0);
  let characters = 0;
  const page = prompts.slice(first, first + PAGE.calls).filter((prompt, i) => {
    characters += prompt.length;
    return i === 0 || characters <= PAGE.characters;
  });
  const { output = null, error, ms = null } = graph.outcomes.get(position) ?? {};
  return {
    step,
    output,
    error,
    ms,
    calls: await mapPool(page, 16, (prompt) => callOf(store, run, prompt)),
    totalCalls: prompts.length,
    next: first + page.length < prompts.length ? `${first + page.length}` : undefined,
  };
}
