import type { Key, Store } from '../../store/store.ts';
import { backoff, type Sleep } from '../../time.ts';
import { Account } from '../budget/account.ts';
import { type IsLive, type Ledger, ledgerKey } from '../budget/ledger.ts';
import type { StoredReply } from '../chat.ts';
import type { Nanos } from '../cost.ts';
import type { Backend } from '../model.ts';
import type { Slot } from './call-record.ts';

const SAVE_TRIES = 10;

interface WorkerOptions {
  /** Unique to this process. */
  id: string;
  store: Store;
  backend: Backend;
  sleep: Sleep;
  /** A host that can tell for certain that a process is gone spares others the wait for its lease. */
  isDead?(worker: string): boolean;
}

/** What the calls of one process share: a CLI, or one Lambda environment. */
export class Worker {
  readonly id: string;
  readonly store: Store;
  readonly backend: Backend;
  readonly sleep: Sleep;
  readonly isLive: IsLive;
  /** By model: the most by which a provider's bill for a call has passed the worst case that we worked out. */
  readonly overruns = new Map<string, Nanos>();
  /** By call: replies that are paid for and that the store would not take, kept for the Task's retry. */
  readonly unsaved = new Map<string, StoredReply>();
  readonly #accounts = new Map<string, Account>();
  readonly #turns = new Map<string, Promise<unknown>>();

  constructor({ id, store, backend, sleep, isDead }: WorkerOptions) {
    this.id = id;
    this.store = store;
    this.backend = backend;
    this.sleep = sleep;
    this.isLive = (worker, holding) => holding.until > Date.now() && (worker === id || !isDead?.(worker));
  }

  account(runId: string): Account {
    let account = this.#accounts.get(runId);
    if (!account) {
      account = new Account(runId, {
        store: this.store,
        worker: this.id,
        isLive: this.isLive,
        sleep: this.sleep,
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

  /** The reply is paid for, so this tries hard. If a rival took over the claim and finished first, its reply stands. */
  async save(key: Key, claim: string | undefined, runId: string, reply: StoredReply): Promise<StoredReply> {
    const slot: Slot = { state: 'replied', runId, reply };
    for (let tries = 1; ; tries++) {
      try {
        const item = tries === 1 ? undefined : await this.store.get<Slot>(key);
        if (item?.value.state === 'replied') return item.value.reply;
        if (await this.store.swap(key, tries === 1 ? claim : item?.version, slot)) return reply;
      } catch (error) {
        if (tries >= SAVE_TRIES) {
          this.unsaved.set(key.partition, reply);
          throw error;
        }
        await this.sleep(backoff(tries, 50, 2000));
      }
    }
  }

  /**
   * Whether another process is making this call. A claim needs no heartbeat of its own: its maker holds a
   * reservation, whose lease it keeps fresh. Our own calls take turns, so a claim of ours is a leftover.
   */
  async isHeld(claim: Slot & { state: 'claimed' }): Promise<boolean> {
    if (claim.worker === this.id || claim.until < Date.now()) return false;
    const holding = (await this.store.get<Ledger>(ledgerKey(claim.runId)))?.value.holdings[claim.worker];
    return holding !== undefined && holding.calls > 0 && this.isLive(claim.worker, holding);
  }
}
