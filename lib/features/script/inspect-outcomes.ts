import type { NodeOutput, StoredNode } from '../../engine/items.ts';
import { MAIN_JOB } from '../../engine/jobs.ts';
import { partitionOf } from '../../store/keys.ts';
import type { Store } from '../../store/store.ts';

/** What each step that has run gave for one row, and how long it took, by position. */
export async function outcomesOf(
  store: Store,
  runId: string,
  { chunk, row, revision }: Record<'chunk' | 'row' | 'revision', number>,
) {
  const outcomes = new Map<number, { value: NodeOutput; ms: number }>();
  const prefix = `node#${MAIN_JOB}#${chunk}#${revision}#`;
  for await (const { id, value } of store.list<StoredNode>(partitionOf(runId), { prefix })) {
    outcomes.set(Number(id.slice(prefix.length)), {
      value: value.cells[row] ?? null,
      ms: value.endedAt - value.startedAt,
    });
  }
  return outcomes;
}
