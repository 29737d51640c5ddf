import type { Key, Store } from '../../store/store.ts';
import { update } from '../../store/update.ts';
import type { Usage } from '../chat.ts';
import { formatUsd, type Nanos, toUsd } from '../cost.ts';
import type { Charge } from '../errors.ts';
import type { Role } from '../model.ts';
import type { Pace } from './pace-review.ts';

/** Why a run makes no more calls. */
export interface Halt {
  code: string;
  message: string;
}

export interface Spending extends Usage {
  calls: number;
  cost: Nanos;
}

/** What one process has in flight. Only that process writes it, and always as totals, never as increments. */
export interface Holding {
  calls: number;
  held: Nanos;
  /** The lease. A holding that outlives it belongs to a dead process, and stays counted in full. */
  until: number;
  /** The number of the write that stored this. If the store's answer is lost, it shows that the write landed. */
  write: number;
}

/** The worst case of a provider's batch. It outlives processes and executions, until the batch is collected. */
export interface BatchHold {
  calls: number;
  held: Nanos;
  /** The job and chunk that it is for. */
  owner: string;
  at: number;
  /** Who is submitting it, and by when. */
  worker: string;
  until: number;
}

/** A run's budget and spending. It is one item, so a single conditional write can both check and reserve money. */
export interface Ledger {
  /** Counts the run's executions. Handlers of an earlier one are refused. */
  epoch: number;
  budget: Nanos;
  concurrency: number;
  halt?: Halt;
  /** By role and model, as in `spendingName`. */
  spent: Record<string, Spending>;
  /** Calls whose bill we never saw, at their worst case. */
  unknown: { calls: number; cost: Nanos };
  holdings: Record<string, Holding>;
  /** By token. */
  batches?: Record<string, BatchHold>;
  /** Chunks that have yet to save a batch's replies as rows. A stop at the budget waits until these times. */
  unread?: Record<string, number>;
  handlers: { invocations: number; ms: number };
  /** By endpoint and model. Each execution finds its own. */
  paces?: Record<string, Pace>;
  /** The requests since this execution's last reply that failed and count at their worst case. */
  outage?: { calls: number; cost: Nanos; message: string };
}

/** Says whether the process behind a holding may still settle it. */
export type IsLive = (worker: string, holding: Pick<Holding, 'until'>) => boolean;

export const ledgerKey = (runId: string): Key => ({ partition: `ledger#${runId}`, id: 'ledger' });
export const spendingName = (role: Role, model: string): string => `${role}:${model}`;

export const BUDGET_REACHED = 'budget_reached';

/** Calls in flight, and calls that died with their process. Open batches count as cost in flight, not as calls. */
export function holdingsOf(ledger: Ledger, isLive: IsLive) {
  const live = { calls: 0, cost: 0 };
  const dead = { calls: 0, cost: 0 };
  for (const [worker, holding] of Object.entries(ledger.holdings)) {
    if (holding.calls === 0) continue;
    const sum = isLive(worker, holding) ? live : dead;
    sum.calls += holding.calls;
    sum.cost += holding.held;
  }
  for (const { held } of Object.values(ledger.batches ?? {})) live.cost += held;
  return { live, dead };
}

const goneFrom = (ledger: Ledger, dead: Nanos): Nanos =>
  Object.values(ledger.spent).reduce((sum, { cost }) => sum + cost, ledger.unknown.cost + dead);

/** The money that is neither spent nor held. */
export function roomIn(ledger: Ledger, isLive: IsLive): Nanos {
  const { live, dead } = holdingsOf(ledger, isLive);
  return ledger.budget - goneFrom(ledger, dead.cost) - live.cost;
}

/** Whether a call that may cost `amount` goes now, waits for calls in flight, or can never go. */
export function admit(ledger: Ledger, amount: Nanos, isLive: IsLive): 'now' | 'later' | Halt {
  const { live, dead } = holdingsOf(ledger, isLive);
  const gone = goneFrom(ledger, dead.cost);
  if (gone + amount > ledger.budget) {
    const [spent, budget, next] = [gone, ledger.budget, amount].map((nanos) => formatUsd(toUsd(nanos)));
    const message = `${spent} of the ${budget} budget is spent, and the next call could cost ${next}.`;
    return { code: BUDGET_REACHED, message };
  }
  return gone + live.cost + amount <= ledger.budget && live.calls < ledger.concurrency ? 'now' : 'later';
}

/** The part of a ledger that says what has been spent. */
export type Bill = Pick<Ledger, 'spent' | 'unknown'>;

export function addCharge(ledger: Bill, name: string, charge: Charge, cost: Nanos) {
  if (charge === 'unknown')
    ledger.unknown = { calls: ledger.unknown.calls + 1, cost: ledger.unknown.cost + cost };
  else if (charge !== 'nothing') addSpending(ledger, name, { ...charge, calls: 1, cost });
}

export function addSpending(ledger: Pick<Ledger, 'spent'>, name: string, more: Spending): void {
  const before = ledger.spent[name];
  const sum = { ...more };
  for (const [field, amount] of Object.entries(before ?? {}) as [keyof Spending, number][])
    sum[field] = (sum[field] ?? 0) + amount;
  ledger.spent[name] = sum;
}

/** Opens a run's ledger for an execution. What earlier executions spent stays counted. */
export async function openLedger(
  store: Store,
  runId: string,
  limits: Pick<Ledger, 'epoch' | 'budget' | 'concurrency'>,
): Promise<void> {
  const fresh = {
    spent: {},
    unknown: { calls: 0, cost: 0 },
    holdings: {},
    handlers: { invocations: 0, ms: 0 },
  };
  const forgotten = { halt: undefined, paces: undefined, outage: undefined };
  await update<Ledger>(store, ledgerKey(runId), (ledger) =>
    ledger && ledger.epoch >= limits.epoch ? undefined : { ...fresh, ...ledger, ...limits, ...forgotten },
  );
}

/** Stops every worker of an execution at its next call. The first reason given is kept, and returned. */
export async function haltLedger(store: Store, runId: string, epoch: number, halt: Halt): Promise<Halt> {
  const ledger = await update<Ledger>(store, ledgerKey(runId), (current) =>
    current?.epoch === epoch && !current.halt ? { ...current, halt } : undefined,
  );
  return (ledger?.epoch === epoch && ledger.halt) || halt;
}
