/**
 * How a procedure's daily budget is stored. A pool counts what has been handed out, and each process that answers
 * has a share of its own, so that no item is written by every request.
 *
 * Money always leaves one item before it enters another. A crash or a lost acknowledgement in between can leave a
 * little of the budget unused, and can never add to it.
 */
import { spentBy } from '../../engine/ceilings.ts';
import { findRun } from '../../engine/run.ts';
import type { Nanos } from '../../models/cost.ts';
import type { Item, Key, Store } from '../../store/store.ts';
import { update } from '../../store/update.ts';

/** One procedure's spending on one date (UTC). */
export interface SpendingDay {
  store: Store;
  name: string;
  date: string;
}

/** The amounts are totals, so writing them twice is harmless. */
export interface Share {
  given: Nanos;
  /** What other processes have taken back. It is the only field that they change. */
  taken: Nanos;
  spent: Nanos;
  /** The worst case of the calls in flight. If the process has died, it stays held. */
  held: Nanos;
  /** The daily budget that it was given under. */
  budget: Nanos;
  at: number;
  /** Set if the share is a run's budget. */
  runId?: string;
}

const DAY_MS = 24 * 3600_000;
/** More than the two items that a process adds in a day, so old ones go faster than new ones come. */
const FORGOTTEN_AT_A_TIME = 4;

export const dateOf = (time: number): string => new Date(time).toISOString().slice(0, 10);
export const roomIn = ({ given, taken, spent, held }: Share): Nanos => given - taken - spent - held;

const partitionOf = (name: string) => `spending#${name}`;
const keyOf = ({ name, date }: SpendingDay, id: string): Key => ({
  partition: partitionOf(name),
  id: `${date}#${id}`,
});
export const shareKey = (day: SpendingDay, owner: string): Key => keyOf(day, `share#${owner}`);

export async function roomInPool(day: SpendingDay, budget: Nanos): Promise<Nanos> {
  return Math.max(0, budget - ((await day.store.get<Nanos>(keyOf(day, 'pool')))?.value ?? 0));
}

/** Gives how much it got, which is at most `most`. */
export async function takeFromPool(day: SpendingDay, budget: Nanos, most: Nanos): Promise<Nanos> {
  let got = 0;
  await update<Nanos>(day.store, keyOf(day, 'pool'), (handedOut = 0) => {
    got = Math.max(0, Math.min(most, budget - handedOut));
    return got > 0 ? handedOut + got : undefined;
  });
  return got;
}

/** Takes from a share as it was last read. Gives 0 if it has changed since. */
export async function takeFromShare(
  { store, name }: SpendingDay,
  { id, version, value }: Item<Share>,
  amount: Nanos,
) {
  const changed = { ...value, taken: value.taken + amount };
  return (await store.swap({ partition: partitionOf(name), id }, version, changed)) ? amount : 0;
}

/** A run that has ended holds only what it spent. */
async function withRunSettled({ store, name }: SpendingDay, item: Item<Share>): Promise<Item<Share>> {
  const { runId, held } = item.value;
  const run = runId && held > 0 ? await findRun(store, runId) : undefined;
  if (!run || run.status === 'running') return item;
  const value = { ...item.value, held: 0, spent: Math.min(held, await spentBy(store, run.runId)) };
  const version = await store.swap({ partition: partitionOf(name), id: item.id }, item.version, value);
  return version ? { ...item, version, value } : item;
}

export async function sharesOf(day: SpendingDay): Promise<Item<Share>[]> {
  const { partition, id: prefix } = shareKey(day, '');
  const shares: Item<Share>[] = [];
  for await (const item of day.store.list<Share>(partition, { prefix }))
    shares.push(await withRunSettled(day, item));
  return shares;
}

export async function spentOn(day: SpendingDay): Promise<Nanos> {
  return (await sharesOf(day)).reduce((sum, { value }) => sum + value.spent + value.held, 0);
}

/** Deletes some of the items from before yesterday. */
export async function forgetOldDays(
  { store, name, date }: SpendingDay,
  most = FORGOTTEN_AT_A_TIME,
): Promise<void> {
  const [partition, yesterday] = [partitionOf(name), dateOf(Date.parse(date) - DAY_MS)];
  let left = most;
  for await (const { id } of store.list(partition)) {
    if (id >= yesterday || left-- === 0) return;
    await store.delete({ partition, id });
  }
}
