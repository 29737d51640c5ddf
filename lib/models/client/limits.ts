/** The model client's third layer: a request goes only within the run's budget and the model's rate limits. */
import { addUsage, BUDGET_REACHED, haltLedger, spendingName } from '../budget/ledger.ts';
import { takeTurn } from '../budget/rate-limit.ts';
import { costOf, likelyTokens, type Nanos, requestSize, worstCostOf } from '../cost.ts';
import { CallError, type Charge, RunHalted } from '../errors.ts';
import { timeoutMs } from '../model.ts';
import type { Caller } from './caller.ts';
import type { Call, Sent } from './send.ts';

/** The limits on one attempt at a call. Once `reserve` has given true, `settle` must follow. */
export class Limits {
  readonly #caller: Caller;
  readonly #call: Call;
  readonly #worst: Nanos;
  readonly #reserved: Nanos;
  #charge: Charge = 'nothing';

  constructor(caller: Caller, call: Call) {
    this.#caller = caller;
    this.#call = call;
    this.#worst = worstCostOf(call.model.price, call.request);
    this.#reserved = this.#worst + (caller.worker.overruns.get(call.model.id) ?? 0);
  }

  /**
   * Waits until the request's worst case is held in the ledger. If the budget can never cover it, this stops
   * the run, unless another worker has taken the call meanwhile: then it gives false.
   */
  async reserve(isTaken: () => Promise<boolean>): Promise<boolean> {
    const { worker, run, deadline } = this.#caller;
    const account = worker.account(run.runId);
    const latest = deadline - timeoutMs(this.#call.model, this.#call.request.maxOutputTokens);
    try {
      await account.reserve({ amount: this.#reserved, epoch: run.epoch, latest });
      return true;
    } catch (error) {
      if (!(error instanceof RunHalted && error.code === BUDGET_REACHED)) throw error;
      if (await isTaken()) return false;
      await account.post((ledger) => {
        if (ledger.epoch === run.epoch) ledger.halt ??= { code: error.code, message: error.message };
      });
      throw error;
    }
  }

  /** Gives 0 if the rate limits let the request go now, or else the milliseconds to wait. */
  takeTurn(): Promise<number> {
    const { worker } = this.#caller;
    const { model, request } = this.#call;
    const tokens = likelyTokens(requestSize(request)) + request.maxOutputTokens;
    // One at a time, or this process's calls would all contend for the one item.
    return worker.inTurn(`rate#${model.id}`, () => takeTurn(worker.store, model, tokens));
  }

  /** Sends the request and notes its charge. A failure that ends the run halts every worker. */
  async spend(send: () => Promise<Sent>): Promise<Sent> {
    const { worker, run } = this.#caller;
    this.#charge = 'unknown';
    const sent = await send();
    this.#charge = sent.charge;
    // Halt before the reservation is given back, or a waiting call would start in its place.
    if ('error' in sent && !(sent.error instanceof CallError)) {
      const { code, message } = sent.error;
      await haltLedger(worker.store, run.runId, run.epoch, { code, message });
    }
    return sent;
  }

  /** Replaces the reservation by what the request cost. */
  async settle(): Promise<void> {
    const { worker, run, warn } = this.#caller;
    const { id, price } = this.#call.model;
    const [charge, reserved] = [this.#charge, this.#reserved];
    const cost = typeof charge === 'object' ? costOf(price, charge) : 0;
    if (cost > reserved) worker.overruns.set(id, Math.max(worker.overruns.get(id) ?? 0, cost - this.#worst));
    await worker.account(run.runId).post((ledger) => {
      if (typeof charge === 'object') addUsage(ledger, spendingName(this.#call.role, id), charge, cost);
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
}
