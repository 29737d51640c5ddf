import { range } from 'd3-array';
import type { RowResult } from '../../engine/items.ts';
import { mapPool } from '../../pool.ts';
import { rowId } from './corrections.ts';
import type { Doubt } from './schemas.ts';
import type { Source } from './sources.ts';

/** Their ids fit well inside what Lambda can return. */
const MOST_QUEUED = 100_000;
const CHUNKS_AT_ONCE = 16;

/**
 * Lower comes first. Rows with no label lead, least sure first. A label is the more suspect the surer the answer
 * against it. Failed rows follow, since a resume may still answer them.
 */
function rankOf(doubt: Doubt | undefined, { confidence }: RowResult): number {
  if (doubt === undefined) return 5 + (confidence ?? 1);
  if (doubt === 'failed') return 4;
  return doubt === 'disputed' ? 3 - (confidence ?? 0) : (confidence ?? 0);
}

/** The ids of the rows that are still to be reviewed, in order. It reads the results, and no text. */
export async function queueOf(
  source: Source,
  reviewed: Set<string>,
  { all = false, most = MOST_QUEUED } = {},
) {
  let queued: { chunk: number; index: number; rank: number }[] = [];
  let count = 0;
  const keepFirst = () => {
    queued = queued.sort((a, b) => a.rank - b.rank || a.chunk - b.chunk || a.index - b.index).slice(0, most);
  };
  await mapPool(range(source.chunks), CHUNKS_AT_ONCE, async (chunk) => {
    for (const [index, result] of (await source.results(chunk)).entries()) {
      if (!result || reviewed.has(rowId(chunk, index))) continue;
      const doubt = source.doubtOf(result);
      if (!doubt && !all) continue;
      count++;
      if (queued.push({ chunk, index, rank: rankOf(doubt, result) }) > 2 * most) keepFirst();
    }
  });
  keepFirst();
  return { queue: queued.map(({ chunk, index }) => rowId(chunk, index)), beyond: count - queued.length };
}
