import { z } from 'zod';
import { InputError } from '../errors.ts';
import { holdingsOf } from '../models/budget/ledger.ts';
import { Budget } from '../models/config.ts';
import { formatUsd, type Nanos, toNanos, toUsd } from '../models/cost.ts';
import type { Store } from '../store/store.ts';
import { update } from '../store/update.ts';
import { findLedger, ledgerOf } from './bill.ts';
import { endRun } from './end.ts';
import type { Host } from './host.ts';
import { START_LEASE_MS } from './idempotency.ts';
import { findRun } from './run.ts';

/** In dollars: the most that one run's budget may be, and that all runs may spend in a day (UTC). */
export const Ceilings = z.strictObject({ run: Budget, day: Budget });
export type Ceilings = z.infer<typeof Ceilings>;

/** A run's share of the day: it had spent `from` when the hold was taken, and may go on to `budget`. */
interface Hold {
  epoch: number;
  from: Nanos;
  budget: Nanos;
  at: number;
  /** Its run has been seen to exist. */
  seen?: boolean;
}

/** A day's spending and holds are one item, so that one conditional write can check the ceiling and add a hold. */
interface Day {
  date: string;
  /** What was spent by the runs that ended on this date. */
  spent: Nanos;
  holds: Record<string, Hold>;
}

const DAY = { partition: 'ceilings', id: 'day' };
const dateOf = (time: number) => new Date(time).toISOString().slice(0, 10);
const sizeOf = ({ budget, from }: Hold) => Math.max(0, budget - from);
const dollars = (nanos: Nanos) => formatUsd(toUsd(nanos));

/** Calls still in flight count at their worst case. */
export async function spentBy(store: Store, runId: string): Promise<Nanos> {
  const ledger = await findLedger(store, runId);
  if (!ledger) return 0;
  const unsettled = ledger.unknown.cost + holdingsOf(ledger, () => true).live.cost;
  return Object.values(ledger.spent).reduce((sum, { cost }) => sum + cost, unsettled);
}

/** Runs that have ended give back what they did not spend. One that runs past midnight keeps its whole hold. */
async function settled(store: Store, before: Day | undefined, now: number): Promise<Day> {
  const date = dateOf(now);
  // A clock that is behind must not turn the day back.
  const day: Day = before && before.date >= date ? { ...before, holds: {} } : { date, spent: 0, holds: {} };
  for (const [runId, hold] of Object.entries(before?.holds ?? {})) {
    const run = await findRun(store, runId);
    const starting = (run?.epoch ?? 0) < hold.epoch && now < hold.at + START_LEASE_MS;
    // The run was deleted before its spending was counted, so assume that it spent its whole hold.
    if (!run && hold.seen) day.spent += sizeOf(hold);
    else if (starting || run?.status === 'running') day.holds[runId] = { ...hold, seen: run !== undefined };
    else if (run?.endedAt && run.endedAt >= day.date)
      day.spent += Math.max(0, (await spentBy(store, runId)) - hold.from);
  }
  return day;
}

/** Counts what ended runs spent, which must be done before one is deleted. */
export const settleDay = (store: Store) => update<Day>(store, DAY, (day) => settled(store, day, Date.now()));

export function checkBudget({ run }: Ceilings, budget: number): void {
  if (budget <= run) return;
  const message = `This deployment allows a run a budget of at most ${formatUsd(run)}. Ask for less, or raise its maxRunUsd.`;
  throw new InputError('budget_over_ceiling', message);
}

/** Sets aside, out of today's ceiling, all that an execution of a run could spend. It is safe to repeat. */
export async function reserve(
  store: Store,
  ceilings: Ceilings,
  { runId, epoch, budget }: { runId: string; epoch: number; budget: number },
  now = Date.now(),
): Promise<void> {
  checkBudget(ceilings, budget);
  const from = await spentBy(store, runId);
  await update<Day>(store, DAY, async (before) => {
    const day = await settled(store, before, now);
    const { [runId]: earlier, ...others } = day.holds;
    const hold = {
      epoch,
      from: earlier?.from ?? from,
      budget: Math.max(toNanos(budget), earlier?.budget ?? 0),
      at: now,
    };
    const held = Object.values(others).reduce((sum, other) => sum + sizeOf(other), 0);
    if (day.spent + held + sizeOf(hold) > toNanos(ceilings.day)) {
      throw new InputError(
        'daily_ceiling_reached',
        `This run could spend ${dollars(sizeOf(hold))}, but of the deployment's ${formatUsd(ceilings.day)} a day, ${dollars(day.spent)} is spent and ${dollars(held)} is held for runs that are going. Lower the budget, or wait for those runs or for midnight UTC.`,
      );
    }
    return { ...day, holds: { ...others, [runId]: hold } };
  });
}

/**
 * Counts up to `most` as spent today, for work outside any run, and gives how much the ceiling had room for. After a
 * lost acknowledgement it may count twice, which errs on the safe side.
 */
export async function takeFromDay(store: Store, ceilings: Ceilings, most: Nanos): Promise<Nanos> {
  let taken = 0;
  await update<Day>(store, DAY, async (before) => {
    const day = await settled(store, before, Date.now());
    const held = Object.values(day.holds).reduce((sum, hold) => sum + sizeOf(hold), 0);
    taken = Math.max(0, Math.min(most, toNanos(ceilings.day) - day.spent - held));
    return taken > 0 ? { ...day, spent: day.spent + taken } : undefined;
  });
  return taken;
}

const Launch = z.object({ at: z.object({ runId: z.string(), epoch: z.number() }) });

/** Wraps a host so that every execution, whoever starts it, is checked against the ceilings. A refused run fails. */
export function withCeilings(host: Host, ceilings: Ceilings): Host {
  const { store, executions } = host;
  async function start(...[name, input]: Parameters<Host['executions']['start']>) {
    const { at } = Launch.parse(input);
    try {
      await reserve(store, ceilings, { ...at, budget: toUsd((await ledgerOf(store, at.runId)).budget) });
    } catch (error) {
      if (error instanceof InputError) await endRun(store, at, { code: error.code, message: error.message });
      throw error;
    }
    await executions.start(name, input);
  }
  return { ...host, executions: { ...executions, start } };
}
