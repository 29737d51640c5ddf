import type { Store } from '../../store/store.ts';
import type { Sleep } from '../../time.ts';
import { Account } from '../budget/account.ts';
import type { IsLive } from '../budget/ledger.ts';
import type { StoredReply } from '../chat.ts';
import type { Nanos } from '../cost.ts';
import type { Connection } from '../provider.ts';

interface WorkerOptions {
  /** Unique to this process. */
  id: string;
  store: Store;
  connection: Connection;
  sleep: Sleep;
  /** For a host that knows when a process has died, so that others need not wait for its lease to end. */
  isDead?(worker: string): boolean;
  /**
   * For a store that bills each request and limits each item's writes. A new call then takes two requests, its
   * claim and its reply, and all else is written for many calls at once.
   */
  frugal?: boolean;
  /** The most calls that it has in flight for one run, whatever the run's concurrency. */
  mostCalls?: number;
}

/** What the calls of one process share: a CLI, or one Lambda environment. */
export class Worker {
  readonly id: string;
  readonly store: Store;
  readonly connection: Connection;
  readonly sleep: Sleep;
  readonly isLive: IsLive;
  readonly frugal: boolean;
  readonly #mostCalls: number;
  /** By model: the most that a call was billed beyond its worst case. Later calls reserve that much more. */
  readonly overruns = new Map<string, Nanos>();
  /** By call: replies that are paid for and that the store would not take, kept for the Task's retry. */
  readonly unsaved = new Map<string, StoredReply>();
  readonly #accounts = new Map<string, Account>();
  readonly #turns = new Map<string, Promise<unknown>>();

  constructor({ id, store, connection, sleep, isDead, frugal = false, mostCalls = Infinity }: WorkerOptions) {
    this.frugal = frugal;
    this.#mostCalls = mostCalls;
    this.id = id;
    this.store = store;
    this.connection = connection;
    this.sleep = sleep;
    this.isLive = (worker, holding) => holding.until > Date.now() && (worker === id || !isDead?.(worker));
  }

  account(runId: string): Account {
    let account = this.#accounts.get(runId);
    if (!account) {
      for (const [other, { isIdle }] of this.#accounts) if (isIdle) this.#accounts.delete(other);
      account = new Account(runId, {
        store: this.store,
        worker: this.id,
        isLive: this.isLive,
        sleep: this.sleep,
        frugal: this.frugal,
        mostCalls: this.#mostCalls,
      });
      this.#accounts.set(runId, account);
    }
    return account;
  }

  /** Runs work of one name one at a time, so that of two equal calls the second finds the first's reply. */
  async inTurn<T>(name: string, work: () => Promise<T>): Promise<T> {
    const turn = this.#turns.get(name)?.then(work, work) ?? work();
    this.#turns.set(name, turn);
    try {
      return await turn;
    } finally {
      if (this.#turns.get(name) === turn) this.#turns.delete(name);
    }
  }
}
