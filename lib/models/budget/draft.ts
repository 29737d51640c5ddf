import type { Nanos } from '../cost.ts';
import { OutOfTime, RunHalted } from '../errors.ts';
import { admit, type Halt, type IsLive, type Ledger } from './ledger.ts';

export const LEASE_MS = 30_000;

const REPLACED: Halt = { code: 'replaced', message: 'The run was resumed by another execution.' };

interface Pending {
  resolve(): void;
  reject(error: unknown): void;
}

export interface Reservation {
  amount: Nanos;
  epoch: number;
  /** The last moment at which the call may start. */
  latest: number;
}

export type Waiter = Reservation & Pending;
export type Entry = { post(ledger: Ledger): void; releases?: Nanos } & Pending;

/** What one write of the ledger decides. */
export interface LedgerWrite {
  entries: Entry[];
  granted: Waiter[];
  refused: Map<Waiter, Error>;
  calls: number;
  held: Nanos;
}

interface Queue {
  entries: Entry[];
  waiters: Waiter[];
  inFlight: { calls: number; held: Nanos };
  /** The number of the write that this will be. */
  write: number;
}

/** Applies a worker's queued entries to `ledger`, then as many reservations as fit, first come first served. */
export function draft(
  ledger: Ledger,
  { worker, isLive }: { worker: string; isLive: IsLive },
  { entries, waiters, inFlight, write }: Queue,
): LedgerWrite {
  const now = Date.now();
  for (const [other, holding] of Object.entries(ledger.holdings)) {
    if (holding.calls === 0 && holding.until + LEASE_MS < now) delete ledger.holdings[other];
  }
  const mine = { ...inFlight, until: now + LEASE_MS, write };
  ledger.holdings[worker] = mine;
  for (const { post, releases } of entries) {
    post(ledger);
    if (releases === undefined) continue;
    mine.calls -= 1;
    mine.held -= releases;
  }
  const granted: Waiter[] = [];
  const refused = new Map<Waiter, Error>();
  let blocked = false;
  for (const waiter of waiters) {
    const halt = waiter.epoch === ledger.epoch ? ledger.halt : REPLACED;
    if (halt) refused.set(waiter, new RunHalted(halt.code, halt.message));
    else if (now > waiter.latest) refused.set(waiter, new OutOfTime());
    if (blocked || refused.has(waiter)) continue;
    const verdict = admit(ledger, waiter.amount, isLive);
    if (verdict === 'later') blocked = true;
    else if (verdict === 'now') {
      granted.push(waiter);
      mine.calls += 1;
      mine.held += waiter.amount;
    } else refused.set(waiter, new RunHalted(verdict.code, verdict.message));
  }
  return { entries: [...entries], granted, refused, calls: mine.calls, held: mine.held };
}
