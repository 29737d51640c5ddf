import { isStoreDown } from '../../store/failures.ts';
import type { Store } from '../../store/store.ts';
import { backoff, type Sleep } from '../../time.ts';
import type { Nanos } from '../cost.ts';
import { RunHalted } from '../errors.ts';
import {
  draft,
  type Entry,
  LEASE_MS,
  type LedgerWrite,
  type Reservation,
  type Turn,
  type Waiter,
} from './draft.ts';
import { type Halt, type IsLive, type Ledger, ledgerKey } from './ledger.ts';

const POLL_MS = 100;
/** A call that waits for its pace still hears this soon that the run was cancelled. */
const LONGEST_NAP_MS = 1000;
const STORE_TRIES = 8;
const IDLE_MS = 10 * 60_000;

const DELETED: Halt = { code: 'run_not_found', message: 'The run was deleted.' };

/** Counted across accounts, so that one that is opened again takes no earlier write for its own. */
let writes = 0;

/**
 * One process's access to one run's ledger. The reservations and costs that are waiting go in one conditional
 * write, so the calls of a process never conflict with each other.
 */
export class Account {
  readonly #runId: string;
  readonly #host: { store: Store; worker: string; isLive: IsLive; sleep: Sleep };
  #waiters: Waiter[] = [];
  #entries: Entry[] = [];
  #inFlight = { calls: 0, held: 0 };
  /** Writes that were sent and not acknowledged. At most one can have landed. */
  readonly #unconfirmed = new Map<number, LedgerWrite>();
  #usedAt = Date.now();
  #state: 'idle' | 'busy' | 'stale' = 'idle';
  #timer: NodeJS.Timeout | undefined;
  /** Set while calls wait only for their pace. */
  #askAt: number | undefined;
  #napping = false;
  #sleptUntil = 0;

  constructor(runId: string, host: { store: Store; worker: string; isLive: IsLive; sleep: Sleep }) {
    this.#runId = runId;
    this.#host = host;
  }

  /** A timer can fire early, and a wait that is over must not be waited again. */
  get clock(): number {
    return Math.max(Date.now(), this.#sleptUntil);
  }

  /** Whether it has had nothing to do for a while, and holds nothing that the ledger lacks. */
  get isIdle(): boolean {
    const pending =
      this.#waiters.length + this.#entries.length + this.#inFlight.calls + this.#unconfirmed.size;
    return pending === 0 && this.#state === 'idle' && Date.now() - this.#usedAt > IDLE_MS;
  }

  /** Resolves once the amount is held, and throws `RunHalted` if it never can be. It does not halt the run. */
  reserve(reservation: Reservation): Promise<Turn> {
    return new Promise((resolve, reject) => {
      // The most refused go first, so that a provider that refuses everything ends the run in minutes.
      const place = this.#waiters.findLastIndex(({ slowDowns }) => slowDowns >= reservation.slowDowns) + 1;
      this.#waiters.splice(place, 0, { ...reservation, resolve, reject });
      this.#wake();
    });
  }

  /** Changes the ledger exactly once, and in the same write gives back the reservation that this settles. */
  post(post: (ledger: Ledger) => void, releases?: Nanos): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#entries.push({ post, releases, resolve, reject });
      this.#wake();
    });
  }

  #wake(): void {
    this.#usedAt = Date.now();
    clearTimeout(this.#timer);
    if (this.#state === 'idle') queueMicrotask(() => this.#work());
    this.#state = 'stale';
  }

  async #work(): Promise<void> {
    let [conflicts, failures] = [0, 0];
    while (this.#state === 'stale') {
      this.#state = 'busy';
      try {
        if (await this.#commit()) {
          [conflicts, failures] = [0, 0];
          continue;
        }
        await this.#host.sleep(backoff(++conflicts, 4, 200));
      } catch (error) {
        if (++failures === STORE_TRIES || isStoreDown(error)) {
          this.#giveUp(error);
          break;
        }
        await this.#host.sleep(backoff(failures, 50, 2000));
      }
      this.#state = 'stale';
    }
    this.#state = 'idle';
    const unsettled = this.#inFlight.calls + this.#unconfirmed.size > 0;
    if (this.#waiters.length > 0 && this.#askAt) await this.#nap(this.#askAt);
    else if (this.#waiters.length > 0) this.#timer = setTimeout(() => this.#wake(), POLL_MS);
    else if (unsettled) this.#timer = setTimeout(() => this.#wake(), LEASE_MS / 3).unref();
  }

  async #nap(askAt: number): Promise<void> {
    if (this.#napping) return;
    this.#napping = true;
    const until = Math.min(askAt, this.clock + LONGEST_NAP_MS);
    await this.#host.sleep(Math.max(0, until - this.clock));
    this.#sleptUntil = until;
    this.#napping = false;
    this.#wake();
  }

  /** Fails all that wait on the store. Entries record money spent, so they stay queued for the next write. */
  #giveUp(error: unknown): void {
    for (const pending of [...this.#waiters.splice(0), ...this.#entries]) pending.reject(error);
    for (const write of this.#unconfirmed.values()) {
      for (const waiter of write.granted.keys()) {
        write.calls -= 1;
        write.held -= waiter.amount;
      }
      write.granted.clear();
    }
  }

  /** Tries one write of the ledger. Gives false if it must be tried again. */
  async #commit(): Promise<boolean> {
    const { store, worker } = this.#host;
    const key = ledgerKey(this.#runId);
    const item = await store.get<Ledger>(key);
    if (!item) {
      const gone = new RunHalted(DELETED.code, DELETED.message);
      const refused = new Map(this.#waiters.map((waiter) => [waiter, gone]));
      this.#finish({ entries: [...this.#entries], granted: new Map(), refused, calls: 0, held: 0 });
      return true;
    }
    const ledger = item.value;
    const mine = ledger.holdings[worker];
    const landed = mine && this.#unconfirmed.get(mine.write);
    if (landed) {
      this.#finish(landed);
      return false;
    }
    const number = ++writes;
    const write = draft(ledger, this.#host, {
      entries: this.#entries,
      waiters: this.#waiters,
      inFlight: this.#inFlight,
      write: number,
      clock: this.clock,
    });
    const leaseIsOld = mine && mine.calls > 0 && mine.until - Date.now() < LEASE_MS * 0.75;
    const changed = write.entries.length + write.granted.size > 0 || write.calls !== (mine?.calls ?? 0);
    if (changed || leaseIsOld || this.#unconfirmed.size > 0) {
      this.#unconfirmed.set(number, write);
      if (!(await store.swap(key, item.version, ledger))) return false;
    }
    this.#finish(write);
    return true;
  }

  #finish({ entries, granted, refused, calls, held, askAt }: LedgerWrite): void {
    this.#askAt = askAt;
    this.#unconfirmed.clear();
    this.#inFlight = { calls, held };
    this.#entries.splice(0, entries.length);
    const answered = new Set([...granted.keys(), ...refused.keys()]);
    if (answered.size > 0) this.#waiters = this.#waiters.filter((waiter) => !answered.has(waiter));
    for (const entry of entries) entry.resolve();
    for (const [waiter, turn] of granted) waiter.resolve(turn);
    for (const [waiter, error] of refused) waiter.reject(error);
  }
}
