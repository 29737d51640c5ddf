import { randomUUID } from 'node:crypto';
import { DEADLINE_EXCEEDED, unlessAborted } from '../../deadline.ts';
import { type Ceilings, takeFromDay } from '../../engine/ceilings.ts';
import { InputError, ThinkstepsError } from '../../errors.ts';
import type { Settle } from '../../models/client/one-answer.ts';
import { formatUsd, type Nanos, toUsd } from '../../models/cost.ts';
import { backoff, sleep } from '../../time.ts';
import { LONGEST_ANSWER_MS } from './schemas.ts';
import {
  forgetOldDays,
  roomIn,
  roomInPool,
  type Share,
  type SpendingDay,
  shareKey,
  sharesOf,
  takeFromPool,
  takeFromShare,
} from './shares.ts';

/** A process takes as much again as it has spent: at least so many worst cases, and at most this part of the budget. */
const SLICE = { calls: 8, share: 0.01 };
/** Once the budget is spent, requests are refused for this long without another look at the store. */
const REFUSED_MS = 1000;

const dollars = (nanos: Nanos) => formatUsd(toUsd(nanos));

/** One process's share of a procedure's budget for a day. A call is sent only once its worst case is held in the store. */
export class DailyBudget {
  readonly day: SpendingDay;
  readonly #ceilings: Ceilings | undefined;
  readonly #owner = randomUUID();
  readonly #share: Share = { given: 0, taken: 0, spent: 0, held: 0, budget: 0, at: 0 };
  #version: string | undefined;
  #turn: Promise<unknown>;
  /** Counted against the deployment's ceiling, and not yet drawn from the pool. */
  #cleared = 0;
  #refusal: { amount: Nanos; until: number; error: InputError } | undefined;

  constructor(day: SpendingDay, ceilings?: Ceilings) {
    this.day = day;
    this.#ceilings = ceilings;
    this.#turn = forgetOldDays(day).catch(() => {});
  }

  /** Holds a call's worst case. While only the holds of other calls are in the way, it waits for them. */
  async hold(amount: Nanos, budget: Nanos, signal: AbortSignal): Promise<Settle> {
    if (amount === 0) return async () => {};
    for (let tries = 1; !(await this.#inTurn(budget, () => this.#tryToHold(amount))); tries++) {
      await unlessAborted(sleep(backoff(tries, 20, 500), signal), signal).catch(() => {
        const message = `The rest of ${this.day.name}'s daily budget was held by other calls until the time ran out. Try again, or publish it with a higher daily budget.`;
        throw new ThinkstepsError(DEADLINE_EXCEEDED, message);
      });
    }
    return async (cost) => {
      const settle = async () => {
        this.#share.held -= amount;
        this.#share.spent += cost;
        await this.#save();
      };
      // The answer is paid for, so it is given anyway. The worst case stays held until the next write.
      await this.#inTurn(undefined, settle).catch(() => {});
    };
  }

  /** Gives a run a share of its own: as much of `most` as the day has left. */
  setAside(runId: string, most: Nanos, budget: Nanos): Promise<Nanos> {
    return this.#inTurn(budget, async () => {
      await this.#gather(most);
      let amount: Nanos;
      do amount = Math.max(0, Math.min(most, roomIn(this.#share)));
      while (!(await this.#write({ given: this.#share.given - amount })));
      const share: Share = { given: amount, taken: 0, spent: 0, held: amount, budget, at: 0, runId };
      await this.day.store.put(shareKey(this.day, runId), share);
      return amount;
    });
  }

  #inTurn<T>(budget: Nanos | undefined, work: () => Promise<T>): Promise<T> {
    const turn = this.#turn.then(() => {
      const share = this.#share;
      if (budget === undefined || budget === share.budget) return work();
      // What was handed out under a higher budget may be more than the new one allows.
      if (budget < share.budget) share.given -= Math.max(0, roomIn(share));
      [share.budget, this.#refusal] = [budget, undefined];
      return work();
    });
    this.#turn = turn.catch(() => {});
    return turn;
  }

  async #tryToHold(amount: Nanos): Promise<boolean> {
    const share = this.#share;
    const refusal = this.#refusal;
    if (refusal && amount >= refusal.amount && Date.now() < refusal.until) throw refusal.error;
    const { given } = share;
    do {
      const coming = await this.#gather(amount);
      if (roomIn(share) >= amount) continue;
      // Others can take what was gathered only once it is stored.
      if (share.given !== given) await this.#save();
      if (roomIn(share) + coming >= amount) return false;
      this.#refusal = { amount, until: Date.now() + REFUSED_MS, error: await this.#explain(amount) };
      throw this.#refusal.error;
    } while (!(await this.#write({ held: share.held + amount })));
    return true;
  }

  /** Tries to make room for `amount`: from the pool, and then from other shares. Gives how much more may come free soon. */
  async #gather(amount: Nanos): Promise<Nanos> {
    const [share, { day }] = [this.#share, this];
    const lacking = () => amount - roomIn(share);
    if (lacking() <= 0) return 0;
    const usual = Math.min(share.budget * SLICE.share, Math.max(share.spent, amount * SLICE.calls));
    share.given += await this.#draw(Math.max(lacking(), Math.floor(usual)));
    if (lacking() <= 0) return 0;

    const own = shareKey(day, this.#owner).id;
    const others = (await sharesOf(day)).filter(
      ({ id, value }) => id !== own && value.budget <= share.budget,
    );
    let coming = share.held;
    for (const other of others.sort((a, b) => roomIn(b.value) - roomIn(a.value))) {
      if (lacking() <= 0) break;
      const room = Math.max(0, roomIn(other.value));
      const got =
        room && (await takeFromShare(day, other, Math.min(room, Math.max(lacking(), Math.floor(room / 2)))));
      share.given += got;
      coming += room - got + (Date.now() - other.value.at < LONGEST_ANSWER_MS ? other.value.held : 0);
    }
    return coming;
  }

  async #draw(most: Nanos): Promise<Nanos> {
    const [{ day }, { budget }] = [this, this.#share];
    if (!this.#ceilings) return takeFromPool(day, budget, most);
    const wanted = Math.min(most, await roomInPool(day, budget));
    if (wanted > this.#cleared)
      this.#cleared += await takeFromDay(day.store, this.#ceilings, wanted - this.#cleared);
    const got =
      Math.min(wanted, this.#cleared) && (await takeFromPool(day, budget, Math.min(wanted, this.#cleared)));
    this.#cleared -= got;
    return got;
  }

  async #explain(amount: Nanos): Promise<InputError> {
    const [{ name }, { budget }] = [this.day, this.#share];
    const call = `A call could cost ${dollars(amount)}`;
    if (this.#ceilings && (await roomInPool(this.day, budget)) >= amount) {
      const message = `${call}, and the deployment's ${formatUsd(this.#ceilings.day)} a day is spent or held by runs. Wait for those runs or for midnight UTC, or raise maxDayUsd.`;
      return new InputError('daily_ceiling_reached', message);
    }
    const message = `${call}, which is more than is left of ${name}'s ${dollars(budget)} a day. Wait for midnight UTC, or publish it with a higher daily budget.`;
    return new InputError('daily_budget_reached', message);
  }

  async #save(): Promise<void> {
    while (!(await this.#write({})));
  }

  /** Gives false, and changes nothing, if another process has taken from the share since our last write. */
  async #write(change: Partial<Share>): Promise<boolean> {
    const [{ store }, key] = [this.day, shareKey(this.day, this.#owner)];
    const next = { ...this.#share, ...change, at: Date.now() };
    const version = await store.swap(key, this.#version, next);
    const item = version ? { version, value: next } : await store.get<Share>(key);
    this.#version = item?.version;
    Object.assign(this.#share, version ? next : { taken: item?.value.taken ?? this.#share.taken });
    return version !== undefined;
  }
}
