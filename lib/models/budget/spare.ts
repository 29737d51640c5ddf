import type { Nanos } from '../cost.ts';
import type { Advance, Amount, Reservation, Turn } from './draft.ts';

/**
 * The part of a process's holding in the ledger that no call is using: what finished calls left of their
 * reservations, and an advance. The ledger already counts it, so a call that it covers can start with no write.
 */
export class Spare {
  #amount: Amount = { calls: 0, held: 0 };
  #terms: Advance | undefined;
  #spent = 0;
  /** When a call last finished. */
  keptAt = 0;

  /** What the calls that have finished since the last advance cost. */
  get spent(): Nanos {
    return this.#spent;
  }

  get places(): number {
    return this.#amount.calls;
  }

  /** Keeps a finished call's place, and what it did not spend. */
  keep(reserved: Nanos, cost: Nanos): void {
    this.#amount.calls += 1;
    this.#amount.held += reserved - cost;
    this.#spent += cost;
    this.keptAt = Date.now();
  }

  /** Gives a turn, unless the call needs a write of the ledger. */
  take({ amount, epoch, latest, pace }: Reservation): Turn | undefined {
    const [terms, now] = [this.#terms, Date.now()];
    const replies = terms?.freePaces.get(pace);
    if (terms?.epoch !== epoch || replies === undefined || now > Math.min(terms.until, latest))
      return undefined;
    if (this.places === 0 || this.#amount.held < amount) return undefined;
    this.#amount.calls -= 1;
    this.#amount.held -= amount;
    return { sendAt: now, replies };
  }

  /** Gives no more turns until the next advance. */
  close(): void {
    this.#terms = undefined;
  }

  /** Takes everything out, to be given back to the ledger. */
  empty(): Amount {
    const amount = this.#amount;
    this.#amount = { calls: 0, held: 0 };
    return amount;
  }

  renew(advance: Advance | undefined): void {
    this.#terms = advance;
    this.#amount.held += advance?.held ?? 0;
    this.#spent = 0;
  }
}
