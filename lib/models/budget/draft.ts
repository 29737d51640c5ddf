import type { Nanos } from '../cost.ts';
import { OutOfTime, RunHalted } from '../errors.ts';
import { admit, type Halt, type IsLive, type Ledger, roomIn } from './ledger.ts';
import { goesFreely, newPace, takeTurn } from './pace.ts';

export const LEASE_MS = 30_000;
/** How long calls may start on an advance. It is how late a frugal process can hear of a cancel. */
export const ADVANCE_MS = 1000;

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

/** Places among the run's calls at once, and money. */
export interface Amount {
  calls: number;
  held: Nanos;
}

/** Money that is held beyond the calls in flight, and the terms on which more calls may start without a write. */
export interface Advance {
  held: Nanos;
  epoch: number;
  until: number;
  /** The paces that hold no request back, each with its count of replies. */
  freePaces: Map<string, number>;
}

export type Waiter = Reservation & Pending<Turn>;
/** Nobody waits for an entry that has no `pending`. */
export type Entry = { post?(ledger: Ledger): void; releases?: Amount; pending?: Pending };

export interface Holder {
  worker: string;
  isLive: IsLive;
  /** The most calls that this process has in flight. */
  mostCalls: number;
}

/** What one write of the ledger decides. */
export interface LedgerWrite {
  entries: Entry[];
  granted: Map<Waiter, Turn>;
  refused: Map<Waiter, Error>;
  calls: number;
  held: Nanos;
  /** When a reservation that waits only for its pace should be tried again. */
  askAt?: number;
  /** A reservation waits for calls in flight to end. */
  blocked?: boolean;
  /** It is part of `held`. */
  advance?: Advance;
}

interface Queue {
  entries: Entry[];
  waiters: Waiter[];
  inFlight: Amount;
  /** Set to ask for an advance: what this process has spent since its last. */
  spentLately?: Nanos;
  /** The number of the write that this will be. */
  write: number;
  /** The time by which paces are kept. */
  clock: number;
}

/** Enough for the calls to go on as they have, but so little of what is left that other processes still find room. */
function advanceFor(ledger: Ledger, isLive: IsLive, wanted: Nanos, clock: number): Advance | undefined {
  const free = Object.entries(ledger.paces ?? {}).filter(([, pace]) => goesFreely(pace, clock));
  if (ledger.halt || free.length === 0) return undefined;
  const fairShare = roomIn(ledger, isLive) / (2 * Object.keys(ledger.holdings).length + 2);
  return {
    held: Math.max(0, Math.floor(Math.min(wanted, fairShare))),
    epoch: ledger.epoch,
    until: Date.now() + ADVANCE_MS,
    freePaces: new Map(free.map(([name, { replies }]) => [name, replies])),
  };
}

/** Applies a worker's queued entries to `ledger`, then as many reservations as fit, first come first served. */
export function draft(
  ledger: Ledger,
  { worker, isLive, mostCalls }: Holder,
  { entries, waiters, inFlight, spentLately, write, clock }: Queue,
): LedgerWrite {
  const now = Date.now();
  for (const [other, holding] of Object.entries(ledger.holdings)) {
    if (holding.calls === 0 && holding.until + LEASE_MS < now) delete ledger.holdings[other];
  }
  const mine = { ...inFlight, until: now + LEASE_MS, write };
  ledger.holdings[worker] = mine;
  for (const { post, releases } of entries) {
    post?.(ledger);
    mine.calls -= releases?.calls ?? 0;
    mine.held -= releases?.held ?? 0;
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
    if (verdict === 'later' || (verdict === 'now' && mine.calls >= mostCalls)) blocked = true;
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
  const advance =
    spentLately === undefined || mine.calls === 0
      ? undefined
      : advanceFor(ledger, isLive, Math.max(mine.held, 2 * spentLately), clock);
  mine.held += advance?.held ?? 0;
  const { calls, held } = mine;
  return { entries: [...entries], granted, refused, calls, held, askAt, blocked, advance };
}
