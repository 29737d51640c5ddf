import { readTextFile } from '../../files/text.ts';
import { depthOf } from '../../lwt/graph.ts';
import { toMermaid } from '../../lwt/mermaid.ts';
import { parseScript } from '../../lwt/parse.ts';
import { inputsOf } from '../../lwt/references.ts';
import { counted } from '../../text/layout.ts';
import type { Outcome } from '../outcome.ts';

export async function check(path: string, flags: { graph?: boolean }): Promise<Outcome> {
  const script = parseScript(await readTextFile(path));
  const [steps, depth, inputs] = [script.steps.length, depthOf(script), inputsOf(script)];
  const graph = flags.graph ? toMermaid(script).trimEnd() : undefined;
  const text = `${path}: ${counted(steps, 'step')}, ${depth} on the longest path. Inputs: ${inputs.join(', ') || 'none'}.`;
  return { json: { steps, depth, inputs, graph }, text: graph ?? text };
}
