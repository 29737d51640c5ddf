import type { Items } from '../../engine/items.ts';
import { ScriptError } from '../../lwt/errors.ts';
import { parseScript } from '../../lwt/parse.ts';
import type { Script } from '../../lwt/script.ts';
import type { NodeOutput, ScriptAt, StoredNode } from './job.ts';

/** What each step that has run gave for one row, and how long it took, by position. */
export async function storedNodes(items: Items, { job, chunk, revision }: ScriptAt, row = 0) {
  const nodes = new Map<number, { value: NodeOutput; ms: number }>();
  const prefix = `node#${job}#${chunk}#${revision}#`;
  for await (const { id, value: node } of items.list<StoredNode>(prefix)) {
    nodes.set(Number(id.slice(prefix.length)), {
      value: node.cells[row] ?? null,
      ms: node.endedAt - node.startedAt,
    });
  }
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

export interface NodeReport {
  step: number;
  output: string | null;
  error?: string;
  ms: number;
}

/** The steps that have run, for the first row of a chunk. */
export async function nodesOf(items: Items, at: ScriptAt, script: string | null): Promise<NodeReport[]> {
  const nodes = await storedNodes(items, at);
  return parseOrEmpty(script).steps.flatMap(({ number: step }, position) => {
    const { value = null, ms = 0 } = nodes.get(position) ?? {};
    if (value === null) return [];
    return {
      step,
      ...(typeof value === 'string' ? { output: value } : { output: null, error: value.message }),
      ms,
    };
  });
}
