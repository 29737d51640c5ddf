import type { Nanos } from '../cost.ts';
import { OutOfTime, RunHalted } from '../errors.ts';
import { admit, type Halt, type IsLive, type Ledger } from './ledger.ts';
import { newPace, takeTurn } from './pace.ts';

export const LEASE_MS = 30_000;

const REPLACED: Halt = { code: 'replaced', message: 'The run was resumed by another execution.' };

interface Pending<T = void> {
  resolve(value: T): void;
  reject(error: unknown): void;
}

export interface Reservation {
  amount: Nanos;
  epoch: number;
  /** The last moment at which the call may start. */
  latest: number;
  /** The name of the pace that it keeps to. */
  pace: string;
  /** How often the provider has told this call to slow down. */
  slowDowns: number;
}

/** When a request is due, and how many replies its model has given so far. */
export interface Turn {
  sendAt: number;
  replies: number;
}

export type Waiter = Reservation & Pending<Turn>;
export type Entry = { post(ledger: Ledger): void; releases?: Nanos } & Pending;

/** What one write of the ledger decides. */
export interface LedgerWrite {
  entries: Entry[];
  granted: Map<Waiter, Turn>;
  refused: Map<Waiter, Error>;
  calls: number;
  held: Nanos;
  /** When a reservation that waits only for its pace should be tried again. */
  askAt?: number;
}

interface Queue {
  entries: Entry[];
  waiters: Waiter[];
  inFlight: { calls: number; held: Nanos };
  /** The number of the write that this will be. */
  write: number;
  /** The time by which paces are kept. */
  clock: number;
}

/** Applies a worker's queued entries to `ledger`, then as many reservations as fit, first come first served. */
export function draft(
  ledger: Ledger,
  { worker, isLive }: { worker: string; isLive: IsLive },
  { entries, waiters, inFlight, write, clock }: Queue,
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
  const granted = new Map<Waiter, Turn>();
  const refused = new Map<Waiter, Error>();
  const paced = new Map<string, number>();
  let blocked = false;
  for (const waiter of waiters) {
    const halt = waiter.epoch === ledger.epoch ? ledger.halt : REPLACED;
    if (halt) refused.set(waiter, new RunHalted(halt.code, halt.message));
    else if (now > waiter.latest) refused.set(waiter, new OutOfTime());
    if (blocked || refused.has(waiter) || paced.has(waiter.pace)) continue;
    const verdict = admit(ledger, waiter.amount, isLive);
    if (verdict === 'later') blocked = true;
    else if (verdict === 'now') {
      const pace = ledger.paces?.[waiter.pace] ?? newPace(clock);
      ledger.paces = { ...ledger.paces, [waiter.pace]: pace };
      const turn = takeTurn(pace, clock);
      if ('askAt' in turn) {
        paced.set(waiter.pace, turn.askAt);
        continue;
      }
      granted.set(waiter, { ...turn, replies: pace.replies });
      mine.calls += 1;
      mine.held += waiter.amount;
    } else refused.set(waiter, new RunHalted(verdict.code, verdict.message));
  }
  const askAt = paced.size > 0 && !blocked ? Math.min(...paced.values()) : undefined;
  return { entries: [...entries], granted, refused, calls: mine.calls, held: mine.held, askAt };
}
