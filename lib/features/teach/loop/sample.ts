import { digest } from '../../../digest.ts';
import type { Example } from '../../../procedures/procedure.ts';

export interface Ranked extends Example {
  rank: string;
}

const byRank = (a: Ranked, b: Ranked) => (a.rank < b.rank ? -1 : Number(a.rank > b.rank));

/**
 * The first `size` distinct texts of each group, in an order that the seed and the texts decide.
 * So sorting a file changes nothing, and a few new rows leave most stored replies in use.
 */
export async function sampleBy(
  examples: AsyncIterable<Example> | Iterable<Example>,
  { seed, size, group = () => '' }: { seed: number | string; size: number; group?(example: Example): string },
): Promise<Map<string, Ranked[]>> {
  const groups = new Map<string, Map<string, Ranked>>();
  const first = (rows: Map<string, Ranked>) => [...rows.values()].sort(byRank).slice(0, size);
  for await (const { text, label } of examples) {
    const row = { text, label, rank: digest([seed, text]) };
    const name = group(row);
    const rows = groups.get(name) ?? new Map<string, Ranked>();
    if (label < (rows.get(row.rank)?.label ?? `${label}+`)) rows.set(row.rank, row);
    groups.set(name, rows.size > 2 * size ? new Map(first(rows).map((kept) => [kept.rank, kept])) : rows);
  }
  return new Map([...groups].map(([name, rows]) => [name, first(rows)]));
}

export function inSeededOrder(rows: Ranked[]): Example[] {
  return rows.toSorted(byRank).map(({ text, label }) => ({ text, label }));
}

const VALIDATION_SHARE = 0.3;

/**
 * Sets aside 30% of the rows, and at most `most`. Each group gives its share, so that they have the file's mix
 * of classes, and keeps at least one. They come from the end, far from the rows that teaching starts with.
 */
export function setAside(
  groups: Ranked[][],
  counts: number[],
  most: number,
): { train: Ranked[][]; validation: Example[] } {
  const total = counts.reduce((sum, count) => sum + count, 0);
  let owed = 0;
  const shares = groups.map((rows, i) => {
    const before = Math.round(owed);
    owed += (counts[i] ?? 0) * Math.min(VALIDATION_SHARE, most / total);
    return rows.slice(Math.max(1, rows.length - (Math.round(owed) - before)));
  });
  // A row of each class in turn, so that rare classes count when a contender is judged on the first few.
  const turns = shares.flatMap((rows) => rows.map((row, turn) => ({ row, turn })));
  const aside = turns.sort((a, b) => a.turn - b.turn).map(({ row }) => row);
  // By rank, since one text may stand in two groups under two labels.
  const ranks = new Set(aside.map((row) => row.rank));
  return {
    train: groups.map((rows) => rows.filter((row) => !ranks.has(row.rank))),
    validation: aside.map(({ text, label }) => ({ text, label })),
  };
}
