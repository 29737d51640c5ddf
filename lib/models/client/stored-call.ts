/** The model client's second layer: a call is made once, by one worker, and its reply is stored before use. */

import type { Key } from '../../store/store.ts';
import { update } from '../../store/update.ts';
import { backoff } from '../../time.ts';
import { type Ledger, ledgerKey } from '../budget/ledger.ts';
import type { StoredReply } from '../chat.ts';
import { CallError, Deferred } from '../errors.ts';
import { timeoutMs } from '../model.ts';
import { type CallRecord, callKey, findUnheld, scopeOf, stands } from './call-record.ts';
import type { Caller } from './caller.ts';
import type { Call, Outcome } from './send.ts';

const CLAIM_GRACE_MS = 120_000;
const SAVE_TRIES = 10;
/** After so many calls in a row that had no record, a frugal worker expects the next to have none either. */
const NEW_IN_A_ROW = 16;

export class StoredCall {
  readonly key: Key;
  readonly #caller: Caller;
  readonly #call: Call;
  /** Of the record as we last read or claimed it. Each write depends on it. */
  #version: string | undefined;
  #reads = 0;
  /** Shared by the calls of one model client. */
  readonly #streak: { newCalls: number };

  constructor(caller: Caller, call: Call, streak: { newCalls: number }) {
    this.#streak = streak;
    this.key = callKey(call.model, call.request, scopeOf(caller.run));
    this.#caller = caller;
    this.#call = call;
  }

  /** What the record says: a reply, a failure, or to wait. Gives nothing if the call is ours to make. */
  async read(): Promise<Outcome | undefined> {
    const { worker, run, defer } = this.#caller;
    // A claim is conditional, so a wrong guess only loses the claim, and then the record is read.
    if (++this.#reads === 1 && this.#isLikelyNew()) return undefined;
    const item = await worker.store.get<CallRecord>(this.key);
    const record = item?.value ?? (await findUnheld(worker.store, run, this.#call));
    this.#version = item?.version;
    this.#streak.newCalls = record ? 0 : this.#streak.newCalls + 1;
    const unsaved = worker.unsaved.get(this.key.partition);
    worker.unsaved.delete(this.key.partition);
    if (record?.state === 'replied') {
      const { model, unheld } = this.#call;
      return { reply: this.#take(record, item || !unheld ? this.key : callKey(model, unheld, scopeOf(run))) };
    }
    if (unsaved) return { reply: await this.#save(unsaved) };
    const ours = record?.runId === run.runId ? record : undefined;
    if (ours?.state === 'failed' && stands(ours.failure, run)) {
      return { error: new CallError(ours.failure.code, ours.failure.message, ours.failure.transient) };
    }
    if (ours?.state === 'free' && ours.retry?.epoch === run.epoch) {
      this.#call.failures = ours.retry.failures;
      const waitMs = ours.retry.notBefore - Date.now();
      if (this.#reads === 1 && waitMs > 0) return { waitMs };
    }
    if (record?.state === 'claimed' && (await this.#isHeld(record))) {
      return { waitMs: backoff(this.#reads, 20, 1000) };
    }
    if (!defer || this.#call.model.profile.embeds) return undefined;
    const inBatch = record?.state === 'batched' ? { runId: record.runId, token: record.token } : undefined;
    defer({ ...this.#call, key: this.key, version: this.#version, inBatch });
    throw new Deferred();
  }

  async hasChanged(): Promise<boolean> {
    return (await this.#caller.worker.store.get(this.key))?.version !== this.#version;
  }

  /** Gives false if another worker has written the record since it was read. */
  async claim(): Promise<boolean> {
    const { worker, run, onBuy } = this.#caller;
    await onBuy?.(this.key);
    const until =
      Date.now() + timeoutMs(this.#call.model, this.#call.request.maxOutputTokens) + CLAIM_GRACE_MS;
    this.#version = await this.#swap({ state: 'claimed', runId: run.runId, worker: worker.id, until });
    return this.#version !== undefined;
  }

  /** Replaces our claim by what came of the request. */
  async write(outcome: Outcome): Promise<Outcome> {
    const { runId, epoch } = this.#caller.run;
    if ('reply' in outcome) return { reply: await this.#save(outcome.reply) };
    if ('waitMs' in outcome) {
      const notBefore = Date.now() + (outcome.retryAfterMs ?? 0);
      await this.#swap({ state: 'free', runId, retry: { epoch, failures: this.#call.failures, notBefore } });
    } else if (outcome.error instanceof CallError) {
      const { code, message, transient } = outcome.error;
      await this.#swap({ state: 'failed', runId, failure: { code, message, transient, epoch } });
    } else await this.#swap({ state: 'free', runId });
    return outcome;
  }

  /** A run that reuses no replies still leaves its own for runs that do, unless they already have one. */
  async share(reply: StoredReply): Promise<void> {
    const { worker, run, onBuy } = this.#caller;
    const key = callKey(this.#call.model, this.#call.request);
    await onBuy?.(key);
    await update<CallRecord>(worker.store, key, (record) =>
      record?.state === 'replied' ? undefined : { state: 'replied', runId: run.runId, reply },
    );
  }

  #isLikelyNew(): boolean {
    const { worker, defer } = this.#caller;
    const mustRead = defer || this.#call.unheld || worker.unsaved.has(this.key.partition);
    return worker.frugal && !mustRead && this.#streak.newCalls >= NEW_IN_A_ROW;
  }

  #take({ runId, reply }: CallRecord & { state: 'replied' }, key: Key): StoredReply {
    if (runId !== this.#caller.run.runId) this.#caller.onReuse?.(key);
    return reply;
  }

  #swap(record: CallRecord): Promise<string | undefined> {
    return this.#caller.worker.store.swap(this.key, this.#version, record);
  }

  /** The reply is paid for, so this tries hard. If another worker stored one first, that one is used. */
  async #save(reply: StoredReply): Promise<StoredReply> {
    const { worker, run } = this.#caller;
    for (let tries = 1; ; tries++) {
      try {
        if (tries > 1) {
          const item = await worker.store.get<CallRecord>(this.key);
          if (item?.value.state === 'replied') return this.#take(item.value, this.key);
          this.#version = item?.version;
        }
        if (await this.#swap({ state: 'replied', runId: run.runId, reply })) return reply;
      } catch (error) {
        if (tries >= SAVE_TRIES) {
          worker.unsaved.set(this.key.partition, reply);
          throw error;
        }
        await worker.sleep(backoff(tries, 50, 2000));
      }
    }
  }

  /**
   * Whether the process behind a claim is still making the call. Its lease in the ledger shows that it lives.
   * One that stalls past its lease counts as dead, and its call may be made again.
   */
  async #isHeld(claim: CallRecord & { state: 'claimed' }): Promise<boolean> {
    const { worker } = this.#caller;
    // Equal calls in one process take turns, so a claim of our own was left by an attempt that has ended.
    if (claim.worker === worker.id || claim.until < Date.now()) return false;
    const holding = (await worker.store.get<Ledger>(ledgerKey(claim.runId)))?.value.holdings[claim.worker];
    return holding !== undefined && holding.calls > 0 && worker.isLive(claim.worker, holding);
  }
}
