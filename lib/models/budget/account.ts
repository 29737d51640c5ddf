import { isStoreDown } from '../../store/failures.ts';
import type { Store } from '../../store/store.ts';
import { backoff, type Sleep } from '../../time.ts';
import type { Nanos } from '../cost.ts';
import { RunHalted } from '../errors.ts';
import {
  ADVANCE_MS,
  type Amount,
  draft,
  type Entry,
  type Holder,
  LEASE_MS,
  type LedgerWrite,
  type Reservation,
  type Turn,
  type Waiter,
} from './draft.ts';
import { type Halt, type Ledger, ledgerKey } from './ledger.ts';
import { Spare } from './spare.ts';

const POLL_MS = 100;
/** A call that waits for its pace still hears this soon that the run was cancelled. */
const LONGEST_NAP_MS = 1000;
const STORE_TRIES = 8;
const IDLE_MS = 10 * 60_000;
/** A frugal process that has had no call in flight for this long gives its places back, since others may be waiting. */
const UNUSED_MS = 20;
/** What frugal processes together aim to stay under. DynamoDB allows one item 1,000, and counts writes that lose. */
const KILOBYTES_A_SECOND = 200;

const DELETED: Halt = { code: 'run_not_found', message: 'The run was deleted.' };

/** Counted across accounts, so that one that is opened again takes no earlier write for its own. */
let writes = 0;

interface AccountHost extends Holder {
  store: Store;
  sleep: Sleep;
  frugal: boolean;
}

/**
 * One process's access to one run's ledger. The reservations and costs that are waiting go in one conditional
 * write, so the calls of a process never conflict with each other.
 *
 * A frugal process writes about once a second. In between, a finished call hands its reservation on to the next
 * (see `Spare`). Its holding always covers the calls in flight and the costs not yet written, so the cap stays exact.
 */
export class Account {
  readonly #runId: string;
  readonly #host: AccountHost;
  readonly #spare = new Spare();
  /** When the ledger was last tried, the least time until the next try, and whether that one found it full. */
  #last = { at: 0, gapMs: 0, blocked: false };
  #waiters: Waiter[] = [];
  #entries: Entry[] = [];
  /** What the ledger has as this process's holding. */
  #inFlight: Amount = { calls: 0, held: 0 };
  /** Writes that were sent and not acknowledged. At most one can have landed. */
  readonly #unconfirmed = new Map<number, LedgerWrite>();
  #usedAt = Date.now();
  #state: 'idle' | 'busy' | 'stale' = 'idle';
  #timer: NodeJS.Timeout | undefined;
  /** Set while calls wait only for their pace. */
  #askAt: number | undefined;
  #napping = false;
  #sleptUntil = 0;

  constructor(runId: string, host: AccountHost) {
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
  post(post: (ledger: Ledger) => void, reserved?: Nanos): Promise<void> {
    // It may be news that should stop the next call.
    this.#spare.close();
    return new Promise((resolve, reject) => {
      const releases = reserved === undefined ? undefined : { calls: 1, held: reserved };
      this.#entries.push({ post, releases, pending: { resolve, reject } });
      this.#wake();
    });
  }

  /** Like `post`, for a call that went as expected. A frugal process leaves it for a later write, such as a `post`'s. */
  async postRoutine(post: (ledger: Ledger) => void, reserved: Nanos, cost: Nanos): Promise<void> {
    if (!this.#host.frugal) return this.post(post, reserved);
    this.#entries.push({ post, releases: { calls: 0, held: cost } });
    this.#spare.keep(reserved, cost);
    this.#wake();
  }

  #serveFromSpare(): void {
    // A write that may yet prove to have landed could have granted the same waiters.
    if (this.#unconfirmed.size > 0) return;
    for (let waiter = this.#waiters[0]; waiter; waiter = this.#waiters[0]) {
      const turn = this.#spare.take(waiter);
      if (!turn) return;
      const { pace, epoch } = waiter;
      const post = (ledger: Ledger) => {
        if (ledger.epoch === epoch && ledger.paces?.[pace]) ledger.paces[pace].round.sent++;
      };
      this.#entries.push({ post });
      this.#waiters.shift()?.resolve(turn);
    }
  }

  /** How long the next write can wait. */
  #dueIn(): number {
    if (!this.#host.frugal) return 0;
    const { at, blocked } = this.#last;
    const { places, keptAt } = this.#spare;
    // When the run has no place free, our own calls' ends make one sooner than another look would.
    const waitsForOwn = blocked && this.#inFlight.calls > 0 && places === 0;
    const needsRoom = this.#waiters.length > 0 && !waitsForOwn;
    if (needsRoom || this.#entries.some(({ pending }) => pending)) return 0;
    const unusedBy = places > 0 && places === this.#inFlight.calls ? keptAt + UNUSED_MS : Infinity;
    return Math.min(at + ADVANCE_MS, unusedBy) - Date.now();
  }

  #wake(): void {
    this.#usedAt = Date.now();
    clearTimeout(this.#timer);
    this.#serveFromSpare();
    if (this.#state === 'idle') queueMicrotask(() => this.#work());
    this.#state = 'stale';
  }

  async #work(): Promise<void> {
    let [conflicts, failures] = [0, 0];
    while (this.#state === 'stale') {
      const dueIn = conflicts + failures === 0 ? this.#dueIn() : 0;
      if (dueIn > 0) {
        this.#state = 'idle';
        this.#timer = setTimeout(() => this.#wake(), dueIn);
        return;
      }
      this.#state = 'busy';
      const gapLeft = this.#last.at + this.#last.gapMs - Date.now();
      if (this.#host.frugal && gapLeft > 0) await this.#host.sleep(gapLeft);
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
    for (const waiter of this.#waiters.splice(0)) waiter.reject(error);
    for (const entry of this.#entries) {
      entry.pending?.reject(error);
      entry.pending = undefined;
    }
    for (const write of this.#unconfirmed.values()) {
      for (const waiter of write.granted.keys()) {
        write.calls -= 1;
        write.held -= waiter.amount;
      }
      write.granted.clear();
      write.held -= write.advance?.held ?? 0;
      write.advance = undefined;
    }
  }

  /** Tries one write of the ledger. Gives false if it must be tried again. */
  async #commit(): Promise<boolean> {
    const { store, worker, frugal } = this.#host;
    const key = ledgerKey(this.#runId);
    const item = await store.get<Ledger>(key);
    this.#last.at = Date.now();
    if (!item) {
      this.#spare.empty();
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
    const spare = this.#spare.empty();
    if (spare.calls + spare.held > 0) this.#entries.push({ releases: spare });
    const number = ++writes;
    const write = draft(ledger, this.#host, {
      entries: this.#entries,
      waiters: this.#waiters,
      inFlight: this.#inFlight,
      spentLately: frugal ? this.#spare.spent : undefined,
      write: number,
      clock: this.clock,
    });
    if (frugal) this.#last.gapMs = gapFor(ledger);
    const leaseIsOld = mine && mine.calls > 0 && mine.until - Date.now() < LEASE_MS * 0.75;
    const changed =
      write.entries.length + write.granted.size > 0 ||
      write.calls !== (mine?.calls ?? 0) ||
      write.held !== (mine?.held ?? 0);
    if (changed || leaseIsOld || this.#unconfirmed.size > 0) {
      this.#unconfirmed.set(number, write);
      if (!(await store.swap(key, item.version, ledger))) return false;
    }
    this.#finish(write);
    return true;
  }

  #finish({ entries, granted, refused, calls, held, askAt, blocked = false, advance }: LedgerWrite): void {
    this.#last.blocked = blocked;
    this.#askAt = askAt;
    this.#unconfirmed.clear();
    this.#inFlight = { calls, held };
    this.#entries.splice(0, entries.length);
    const answered = new Set([...granted.keys(), ...refused.keys()]);
    if (answered.size > 0) this.#waiters = this.#waiters.filter((waiter) => !answered.has(waiter));
    for (const { pending } of entries) pending?.resolve();
    for (const [waiter, turn] of granted) waiter.resolve(turn);
    for (const [waiter, error] of refused) waiter.reject(error);
    this.#spare.renew(advance);
    if (this.#entries.some(({ pending }) => pending)) this.#spare.close();
    this.#serveFromSpare();
  }
}

/** The more processes there are, the larger the ledger is and the less often each may write it. */
function gapFor(ledger: Ledger): number {
  const kilobytes = Math.ceil(JSON.stringify(ledger).length / 1000);
  const mean = (1000 * kilobytes * Object.keys(ledger.holdings).length) / KILOBYTES_A_SECOND;
  return Math.ceil(mean * (0.5 + Math.random()));
}
