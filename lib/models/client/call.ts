import { ThinkstepsError } from '../../errors.ts';
import type { Key } from '../../store/store.ts';
import { backoff } from '../../time.ts';
import { addUsage, BUDGET_REACHED, haltLedger, type Ledger, ledgerKey, tallyName } from '../budget/ledger.ts';
import { takeTurn } from '../budget/rate-limit.ts';
import type { ChatRequest, StoredReply } from '../chat.ts';
import { costOf, likelyTokens, mostTokens, type Nanos, sizeOf, worstCost } from '../cost.ts';
import { CallError, type Charge, Deferred, OutOfTime, RequestError, RunHalted } from '../errors.ts';
import { type Model, type Role, timeoutMs } from '../model.ts';
import { type Retry, type Slot, stands } from './call-record.ts';
import { nextStep } from './retries.ts';
import type { Worker } from './worker.ts';

/** A call with no stored reply, as its slot was found. */
export interface Missing {
  slot: Key;
  version: string | undefined;
  role: Role;
  model: Model;
  request: ChatRequest;
  failures: Retry['failures'];
  inBatch?: { runId: string; token: string };
}

/** A handler's invocation, as the door sees it. */
export interface Caller {
  worker: Worker;
  run: {
    runId: string;
    epoch: number;
    retryFrom: number;
    cache: boolean;
    models: Partial<Record<Role, Model>>;
  };
  /** When the handler must be done, in epoch milliseconds. */
  deadline: number;
  warn(message: string): Promise<void>;
  /** Added to each question's own, so that the repeats of an experiment's cell share no call. */
  repeat?: number;
  /** Awaited before anything of the run's is written to a slot. */
  onBuy?(slot: Key): Promise<void>;
  /** Hears of each reply that is used, with what it cost when it was bought. */
  onReply?(call: string, cost: Nanos, ms: number): void;
  /** If given, a chat call with no reply is not sent: it is noted here, and `Deferred` is thrown. */
  defer?(call: Missing): void;
}

const CLAIM_GRACE_MS = 120_000;

/** One call on its way through the door, over as many requests as it takes. */
export class Call {
  readonly #caller: Caller;
  readonly #role: Role;
  readonly #model: Model;
  readonly #request: ChatRequest;
  readonly #key: Key;
  readonly #timeout: number;
  #failures: Retry['failures'] = { slowDowns: 0, faults: 0 };

  constructor(caller: Caller, role: Role, model: Model, request: ChatRequest, key: Key) {
    this.#caller = caller;
    this.#role = role;
    this.#model = model;
    this.#request = request;
    this.#key = key;
    this.#timeout = timeoutMs(model, request.maxOutputTokens);
  }

  async reply(): Promise<StoredReply> {
    const { worker, run } = this.#caller;
    for (let looks = 1; ; looks++) {
      const item = await worker.store.get<Slot>(this.#key);
      const slot = item?.value;
      const unsaved = worker.unsaved.get(this.#key.partition);
      worker.unsaved.delete(this.#key.partition);
      if (slot?.state === 'replied') return slot.reply;
      if (unsaved) return worker.save(this.#key, item?.version, run.runId, unsaved);
      const ours = slot?.runId === run.runId ? slot : undefined;
      if (ours?.state === 'failed' && stands(ours.failure, run)) {
        throw new CallError(ours.failure.code, ours.failure.message, ours.failure.transient);
      }
      if (ours?.state === 'free' && ours.retry?.epoch === run.epoch) {
        this.#failures = ours.retry.failures;
        if (looks === 1) await this.#wait(ours.retry.notBefore - Date.now());
      }
      const taken = slot?.state === 'claimed' && (await worker.isHeld(slot));
      if (!taken && this.#caller.defer && !this.#model.profile.embeds) {
        this.#caller.defer({
          slot: this.#key,
          version: item?.version,
          role: this.#role,
          model: this.#model,
          request: this.#request,
          failures: this.#failures,
          inBatch: slot?.state === 'batched' ? { runId: slot.runId, token: slot.token } : undefined,
        });
        throw new Deferred();
      }
      const outcome = taken ? backoff(looks, 20, 1000) : await this.#attempt(item?.version);
      if (typeof outcome !== 'number') return outcome;
      await this.#wait(outcome);
    }
  }

  /** Sends at most one request. Gives its reply, or the milliseconds to wait before looking again. */
  async #attempt(version: string | undefined): Promise<StoredReply | number> {
    const { worker, run, warn } = this.#caller;
    const { runId } = run;
    const [model, request] = [this.#model, this.#request];
    const size = sizeOf(request.messages);
    const worst = worstCost(model.price, mostTokens(size), request.maxOutputTokens);
    const amount = worst + (worker.overruns.get(model.id) ?? 0);

    if (!(await this.#reserve(amount, version))) return 0;
    let charge: Charge = 'nothing';
    let claim: string | undefined;
    try {
      const tokens = likelyTokens(size) + request.maxOutputTokens;
      // One at a time, or this process's calls would all contend for the one item.
      const wait = await worker.inTurn(`rate#${model.id}`, () => takeTurn(worker.store, model, tokens));
      if (wait > 0) return wait;
      await this.#caller.onBuy?.(this.#key);
      const until = Date.now() + this.#timeout + CLAIM_GRACE_MS;
      claim = await worker.store.swap(this.#key, version, {
        state: 'claimed',
        runId,
        worker: worker.id,
        until,
      });
      if (!claim) return 0;
      charge = 'unknown';
      const sentAt = Date.now();
      const response = await worker.backend(model, request, warn);
      charge = response.usage ?? 'unknown';
      return await worker.save(this.#key, claim, runId, { ...response, ms: Date.now() - sentAt });
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      charge = error.charge;
      return await this.#fail(error, claim);
    } finally {
      await this.#settle(amount, worst, charge);
    }
  }

  /** Stops the run if the amount can never be had, unless another worker has made this call meanwhile. */
  async #reserve(amount: Nanos, version: string | undefined): Promise<boolean> {
    const { worker, run, deadline } = this.#caller;
    const account = worker.account(run.runId);
    try {
      await account.reserve({ amount, epoch: run.epoch, latest: deadline - this.#timeout });
      return true;
    } catch (error) {
      if (!(error instanceof RunHalted && error.code === BUDGET_REACHED)) throw error;
      if ((await worker.store.get(this.#key))?.version !== version) return false;
      await account.post((ledger) => {
        if (ledger.epoch === run.epoch) ledger.halt ??= { code: error.code, message: error.message };
      });
      throw error;
    }
  }

  async #fail(error: RequestError, claim: string | undefined): Promise<number> {
    const { worker, run } = this.#caller;
    const { runId, epoch } = run;
    const next = nextStep(error, ++this.#failures[error.code === 'rate_limited' ? 'slowDowns' : 'faults']);
    if (next instanceof CallError) {
      const failure = { code: next.code, message: next.message, transient: next.transient, epoch };
      if (claim)
        await worker.store.swap(this.#key, claim, { state: 'failed', runId, failure } satisfies Slot);
      throw next;
    }
    // The halt goes in before our reservation is given back, or the next call would take its place.
    if (next instanceof ThinkstepsError) {
      await haltLedger(worker.store, runId, epoch, { code: next.code, message: next.message });
    }
    const notBefore = Date.now() + (error.retryAfterMs ?? 0);
    const retry = typeof next === 'number' ? { epoch, failures: this.#failures, notBefore } : undefined;
    if (claim) await worker.store.swap(this.#key, claim, { state: 'free', runId, retry } satisfies Slot);
    if (typeof next === 'number') return next;
    throw next;
  }

  async #settle(reserved: Nanos, worst: Nanos, charge: Charge): Promise<void> {
    const { worker, run, warn } = this.#caller;
    const { id, price } = this.#model;
    const cost = typeof charge === 'object' ? costOf(price, charge) : 0;
    if (cost > reserved) worker.overruns.set(id, Math.max(worker.overruns.get(id) ?? 0, cost - worst));
    await worker.account(run.runId).post((ledger) => {
      if (typeof charge === 'object') addUsage(ledger, tallyName(this.#role, id), charge, cost);
      if (charge === 'unknown') {
        ledger.unknown = { calls: ledger.unknown.calls + 1, cost: ledger.unknown.cost + reserved };
      }
    }, reserved);
    if (cost > reserved) {
      await warn(
        `${id} billed more tokens than the prompt and the output cap allow. Later calls reserve that much more, but with this endpoint the calls in flight can pass the budget.`,
      );
    }
  }

  /** Waits a second at a time, so that a cancelled run does not sit out a long backoff. */
  async #wait(ms: number): Promise<void> {
    const { worker, run, deadline } = this.#caller;
    for (let left = ms; left > 0; left -= 1000) {
      if (Date.now() + this.#timeout > deadline) throw new OutOfTime();
      await worker.sleep(Math.min(left, 1000));
      const halt = (await worker.store.get<Ledger>(ledgerKey(run.runId)))?.value.halt;
      if (halt) throw new RunHalted(halt.code, halt.message);
    }
  }
}
