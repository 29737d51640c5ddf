/** The model client's third layer: a request goes only within the run's budget and at the model's pace. */

import {
  addCharge,
  BUDGET_REACHED,
  type Halt,
  haltLedger,
  type Ledger,
  spendingName,
} from '../budget/ledger.ts';
import { noteFailure, outageOf } from '../budget/outage.ts';
import { noteRefusal } from '../budget/pace.ts';
import { takeTurn } from '../budget/rate-limit.ts';
import { chargedCost, likelyTokens, type Nanos, requestSize, worstCostOf } from '../cost.ts';
import { CallError, type Charge, RunHalted } from '../errors.ts';
import { timeoutMs } from '../model.ts';
import type { Caller } from './caller.ts';
import { type Call, forgiveSlowDowns, type Sent } from './send.ts';

/** The limits on one attempt at a call. Once `reserve` has given true, `settle` must follow. */
export function limitsOf({ worker, run, deadline, warn }: Caller, call: Call) {
  const { role, model, request } = call;
  const account = worker.account(run.runId);
  const worst = worstCostOf(model.price, request);
  const reserved = worst + (worker.overruns.get(model.id) ?? 0);
  const pace = `${model.endpoint.name}:${model.id}`;
  let charge: Charge = 'nothing';
  let turn = { sendAt: 0, replies: 0 };
  let sent: Sent | undefined;

  /** Tells the other workers how the provider is doing. */
  function noteOutcome(ledger: Ledger, cost: Nanos): void {
    if (!sent || ledger.epoch !== run.epoch) return;
    const { failure } = sent;
    const kept = ledger.paces?.[pace];
    if (!failure) {
      ledger.outage = undefined;
      if (kept) kept.replies++;
    } else if (failure.code === 'rate_limited' && kept) noteRefusal(kept, turn.sendAt, account.clock);
    else if (failure.reach === 'moment' && charge === 'unknown') noteFailure(ledger, cost, failure.message);
  }

  return {
    /**
     * Waits until the request's worst case is held in the ledger. If the budget can never cover it, this stops
     * the run, unless another worker has taken the call meanwhile: then it gives false.
     */
    async reserve(isTaken: () => Promise<boolean>): Promise<boolean> {
      const latest = deadline - timeoutMs(model, request.maxOutputTokens);
      try {
        const { slowDowns } = call.failures;
        turn = await account.reserve({ amount: reserved, epoch: run.epoch, latest, pace, slowDowns });
        forgiveSlowDowns(call, turn.replies);
        return true;
      } catch (error) {
        if (!(error instanceof RunHalted && error.code === BUDGET_REACHED)) throw error;
        if (await isTaken()) return false;
        let halt: Halt = { code: error.code, message: error.message };
        await account.post((ledger) => {
          if (ledger.epoch !== run.epoch) return;
          ledger.halt ??= outageOf(ledger) ?? halt;
          halt = ledger.halt;
        });
        throw new RunHalted(halt.code, halt.message);
      }
    },

    /** Waits until the request is due. Gives 0 if the configured limits let it go, or else the milliseconds to wait. */
    async takeTurn(): Promise<number> {
      const early = turn.sendAt - account.clock;
      if (early > 0) await worker.sleep(early);
      const tokens = likelyTokens(requestSize(request)) + request.maxOutputTokens;
      // One at a time, or this process's calls would all contend for the one item.
      return worker.inTurn(`rate#${model.id}`, () => takeTurn(worker.store, model, tokens));
    },

    /** Sends the request and notes its charge. A failure that ends the run halts every worker. */
    async spend(send: () => Promise<Sent>): Promise<Sent> {
      charge = 'unknown';
      sent = await send();
      charge = sent.charge;
      // Halt before the reservation is given back, or a waiting call would start in its place.
      if ('error' in sent && !(sent.error instanceof CallError)) {
        const { code, message } = sent.error;
        await haltLedger(worker.store, run.runId, run.epoch, { code, message });
      }
      return sent;
    },

    /** Replaces the reservation by what the request cost. */
    async settle(): Promise<void> {
      const { id, price } = model;
      const cost = chargedCost(price, charge, reserved);
      if (cost > reserved) worker.overruns.set(id, Math.max(worker.overruns.get(id) ?? 0, cost - worst));
      const post = (ledger: Ledger) => {
        addCharge(ledger, spendingName(role, id), charge, cost);
        noteOutcome(ledger, cost);
      };
      const isRoutine = !sent?.failure && charge !== 'unknown' && cost <= reserved;
      await (isRoutine ? account.postRoutine(post, reserved, cost) : account.post(post, reserved));
      if (cost > reserved) {
        await warn(
          `${id} billed more tokens than the prompt and the output cap allow. Later calls reserve that much more, but with this endpoint the calls in flight can pass the budget.`,
        );
      }
    },
  };
}
