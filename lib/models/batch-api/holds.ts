import type { Store } from '../../store/store.ts';
import { update } from '../../store/update.ts';
import {
  addSpending,
  admit,
  type BatchHold,
  type Halt,
  holdingsOf,
  type IsLive,
  type Ledger,
  ledgerKey,
  type Spending,
} from '../budget/ledger.ts';
import type { Nanos } from '../cost.ts';
import { RunHalted } from '../errors.ts';

export const LONGEST_POLL_SECONDS = 600;
/** Long enough for a chunk that is waiting to look again. */
const UNREAD_MS = 1.5 * LONGEST_POLL_SECONDS * 1000;

/** Our own name for a batch, which exists before the provider gives it an id. */
export interface Ticket {
  runId: string;
  token: string;
}

/** What a batch cost, and whether it ends the run. */
export interface Settlement {
  spent?: { name: string; tally: Spending };
  unknown?: Ledger['unknown'];
  /** Why the execution that submitted the batch cannot go on. */
  halt?: Halt & { epoch: number };
}

/** Gives the ledger, or throws if this execution is to make no more calls. */
export function goingOn(ledger: Ledger | undefined, epoch: number): Ledger {
  if (ledger?.epoch !== epoch) throw new RunHalted('ended', 'The run has ended, or has a newer execution.');
  if (ledger.halt) throw new RunHalted(ledger.halt.code, ledger.halt.message);
  return ledger;
}

interface Wanted extends Omit<BatchHold, 'calls' | 'held'> {
  epoch: number;
  amounts: Nanos[];
  /** Only if the run has no other batch open. */
  alone: boolean;
}

/**
 * Holds the worst case of as many of the calls as fit, from the first on, and gives their number. With 0 the
 * caller is to wait. The run halts only when no open call or batch could still free money or finish a row.
 */
export async function reserve(
  { store, isLive }: { store: Store; isLive: IsLive },
  { runId, token }: Ticket,
  { epoch, amounts, alone, ...hold }: Wanted,
): Promise<number> {
  const ledger = await update<Ledger>(store, ledgerKey(runId), (ledger) => {
    if (ledger?.epoch !== epoch || ledger.halt || ledger.batches?.[token]) return undefined;
    const open = Object.keys(ledger.batches ?? {}).length > 0;
    if (alone && open) return undefined;
    const unlimited = { ...ledger, concurrency: Infinity };
    let [calls, held] = [0, 0];
    for (const amount of amounts) {
      if (admit(unlimited, held + amount, isLive) !== 'now') break;
      [calls, held] = [calls + 1, held + amount];
    }
    if (calls > 0) return { ...ledger, batches: { ...ledger.batches, [token]: { ...hold, calls, held } } };
    const verdict = admit(unlimited, amounts[0] ?? 0, isLive);
    const unread = Object.values(ledger.unread ?? {}).some((until) => until > Date.now());
    const busy = open || unread || holdingsOf(ledger, isLive).live.calls > 0;
    return typeof verdict === 'string' || busy ? undefined : { ...ledger, halt: verdict };
  });
  const calls = ledger?.batches?.[token]?.calls ?? 0;
  if (calls === 0) goingOn(ledger, epoch);
  return calls;
}

/** Replaces a hold by the batch's cost. One write does both, so repeating this never counts the cost twice. */
export async function settle(store: Store, { runId, token }: Ticket, settlement: Settlement): Promise<void> {
  const { spent, unknown = { calls: 0, cost: 0 }, halt } = settlement;
  await update<Ledger>(store, ledgerKey(runId), (ledger) => {
    const { [token]: hold, ...batches } = ledger?.batches ?? {};
    if (!ledger || !hold) return undefined;
    if (spent) {
      addSpending(ledger, spent.name, spent.tally);
      ledger.unread = { ...ledger.unread, [hold.owner]: Date.now() + UNREAD_MS };
    }
    if (halt?.epoch === ledger.epoch) ledger.halt ??= { code: halt.code, message: halt.message };
    ledger.unknown = {
      calls: ledger.unknown.calls + unknown.calls,
      cost: ledger.unknown.cost + unknown.cost,
    };
    return { ...ledger, batches };
  });
}

/** Says that a chunk has made rows of the replies that were collected for it. */
export async function markRead(store: Store, runId: string, owner: string): Promise<void> {
  await update<Ledger>(store, ledgerKey(runId), (ledger) => {
    const { [owner]: mine, ...unread } = ledger?.unread ?? {};
    return ledger && mine !== undefined ? { ...ledger, unread } : undefined;
  });
}
