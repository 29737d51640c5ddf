import { z } from 'zod';
import type { Items } from '../../engine/items.ts';
import { MAIN_JOB } from '../../engine/jobs.ts';
import { ScriptError } from '../../lwt/errors.ts';
import { parseScript } from '../../lwt/parse.ts';
import type { Script } from '../../lwt/script.ts';
import type { ScriptAt, StoredNode } from './job.ts';
import { answerResult } from './result.ts';

/** What a step gave for one row. `ms` is null if it was skipped. */
export interface NodeOutcome {
  state: 'done' | 'failed' | 'skipped';
  output: string | null;
  error?: string;
  ms: number | null;
}

function outcomeOf({ cells: outputs, startedAt, endedAt }: StoredNode, row: number): NodeOutcome {
  const output = outputs[row];
  const ms = endedAt - startedAt;
  if (typeof output === 'string') return { state: 'done', output, ms };
  if (output) return { state: 'failed', output: null, error: output.message, ms };
  return { state: 'skipped', output: null, ms: null };
}

/** The outcome of each step that has run, by position. */
export async function storedNodes(items: Items, { job, chunk, revision }: ScriptAt, row = 0) {
  const nodes = new Map<number, NodeOutcome>();
  const prefix = `node#${job}#${chunk}#${revision}#`;
  for await (const { id, value } of items.list<StoredNode>(prefix))
    nodes.set(Number(id.slice(prefix.length)), outcomeOf(value, row));
  return nodes;
}

/** A script that is missing or does not parse has no steps. */
export function parseOrEmpty(text: string | null): Script {
  try {
    return text ? parseScript(text) : { steps: [] };
  } catch (error) {
    if (error instanceof ScriptError) return { steps: [] };
    throw error;
  }
}

export const NodeReport = z.object({
  step: z.number().int(),
  output: z.string().nullable(),
  error: z.string().optional(),
  ms: z.number(),
});
export type NodeReport = z.infer<typeof NodeReport>;

/** The steps that have run, for the first row of a chunk. */
export async function nodesOf(items: Items, at: ScriptAt, script: string | null): Promise<NodeReport[]> {
  const nodes = await storedNodes(items, at);
  return parseOrEmpty(script).steps.flatMap(({ number: step }, position) => {
    const { output = null, error, ms = null } = nodes.get(position) ?? {};
    return ms === null ? [] : { step, output, ...(error !== undefined && { error }), ms };
  });
}

/** The nodes of the script that a run's result has. */
export async function resultNodes(items: Items): Promise<NodeReport[]> {
  const { script, revision } = await answerResult(items, { job: MAIN_JOB, chunk: 0 });
  return nodesOf(items, { job: MAIN_JOB, chunk: 0, revision }, script);
}
