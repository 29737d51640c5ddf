/**
 * A large job keeps the counts of each chunk's results, many chunks to an item. So how far it has got takes a page
 * or two to read, whatever its size. Tallies are derived: each execution makes them again from the results.
 */
import { range } from 'd3-array';
import { mapPool } from '../pool.ts';
import { isLasting } from './failure.ts';
import type { Items, RowResult } from './items.ts';
import type { Data } from './jobs.ts';

/** A job of up to this many chunks is quick to read whole. */
const SMALL_CHUNKS = 20;
/** An item of this many is about a kilobyte, which is one write unit. */
const CHUNKS_AN_ITEM = 25;

type Kind = 'done' | 'failed' | 'lost' | 'lasting' | 'unreadable' | 'warned' | 'labelled';

/** Rows by kind, and by who answered them. A count of 0 is left out. */
export type Tally = Partial<Record<Kind | NonNullable<RowResult['answeredBy']>, number>>;

/** By chunk. */
type Tallies = Record<number, Tally>;

export const isLarge = (data: Data): boolean => data.chunks > SMALL_CHUNKS;

const itemOf = (items: Items, job: string, chunk: number) =>
  items.item<Tallies>('tallies', job, Math.floor(chunk / CHUNKS_AN_ITEM));

export function tallyOf(results: (RowResult | null)[] = []): Tally {
  const tally: Tally = {};
  for (const result of results) {
    if (!result) continue;
    const { output, label, failure, warning, answeredBy } = result;
    const kinds: (keyof Tally | false | undefined)[] = [
      'done',
      failure && 'failed',
      failure?.transient && 'lost',
      failure && isLasting(failure) && 'lasting',
      !failure && output === null && answeredBy !== 'nobody' && 'unreadable',
      !!warning && 'warned',
      label !== undefined && 'labelled',
      answeredBy,
    ];
    for (const kind of kinds) if (kind) tally[kind] = (tally[kind] ?? 0) + 1;
  }
  return tally;
}

export function totalOf(tallies: Iterable<Tally>): Tally {
  const total: Tally = {};
  for (const tally of tallies) {
    for (const [kind, count] of Object.entries(tally) as [keyof Tally, number][])
      total[kind] = (total[kind] ?? 0) + count;
  }
  return total;
}

/** The results are read within the update, so of two handlers that race, the last to write has the newest. */
export async function noteTally(items: Items, job: string, chunk: number): Promise<void> {
  await itemOf(items, job, chunk).update(async (tallies) => ({
    ...tallies,
    [chunk]: tallyOf(await items.results(job, chunk).get()),
  }));
}

/** Stores every chunk's tally. The first item is written last, so that it shows that all are there. */
export async function saveTallies(items: Items, job: string, tallies: Tally[]): Promise<void> {
  const save = async (first: number) => {
    const begun = range(first, first + CHUNKS_AN_ITEM).filter((chunk) => tallies[chunk]?.done);
    if (first > 0 && begun.length === 0) return;
    await itemOf(items, job, first).put(
      Object.fromEntries(begun.map((chunk) => [chunk, tallies[chunk] ?? {}])),
    );
  };
  await mapPool(range(CHUNKS_AN_ITEM, tallies.length, CHUNKS_AN_ITEM), 16, save);
  await save(0);
}

/** By chunk, in order. A job that is small, or has not been run by this release, is counted from its results. */
export async function talliesOf(items: Items, job: string, data: Data): Promise<Map<number, Tally>> {
  const tallies: Tallies = {};
  if (isLarge(data) && (await itemOf(items, job, 0).get())) {
    for await (const { value } of items.list<Tallies>(`tallies#${job}#`)) Object.assign(tallies, value);
  } else {
    await mapPool(range(data.chunks), 32, async (chunk) => {
      tallies[chunk] = tallyOf(await items.results(job, chunk).get());
    });
  }
  return new Map(Object.entries(tallies).map(([chunk, tally]) => [Number(chunk), tally]));
}
