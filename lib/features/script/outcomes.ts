import type { RowResult } from '../../engine/items.ts';
import { unreadItems } from '../../lwt/coverage.ts';
import type { ScriptContext } from './job.ts';
import { isComplete, nodeOutputsOf, openScript } from './nodes.ts';

/** For each row of a graph that has run: the last step's output, or the first step's fault. */
export async function outcomesOf(graph: ScriptContext): Promise<RowResult[]> {
  const open = await openScript(graph);
  const { script } = open;
  const rows = await nodeOutputsOf(graph, open, [...script.steps.keys()]);
  return rows.map((row) => {
    const cells = [...row.outputs.values()];
    if (!isComplete(row))
      return { output: null, failure: cells.find((value) => typeof value === 'object' && !!value) };
    const unread = unreadItems(script, row).map(({ message }) => message);
    return { output: cells.at(-1) as string, ...(unread.length > 0 && { warning: unread.join('\n') }) };
  });
}
