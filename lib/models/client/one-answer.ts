import { DEADLINE_EXCEEDED, type Deadline, unlessAborted } from '../../deadline.ts';
import { ThinkstepsError } from '../../errors.ts';
import { sleep } from '../../time.ts';
import type { Ask, StoredReply } from '../chat.ts';
import { chargedCost, type Nanos, worstCostOf } from '../cost.ts';
import type { Charge } from '../errors.ts';
import type { Model, Role } from '../model.ts';
import { replyOf } from '../plain-reply.ts';
import type { Connection } from '../provider.ts';
import { textByText } from '../vectors.ts';
import { callKey } from './call-record.ts';
import { type Call, callFor, type Outcome, retry, sendOnce } from './send.ts';

/** Is told what a request cost. */
export type Settle = (cost: Nanos) => Promise<void>;

interface Options {
  connection: Connection;
  models: Partial<Record<Role, Model>>;
  deadline: Deadline;
  /** How often a call may be sent again after a provider's fault. Default: as often as in a run. */
  retries?: number;
  /** Awaited before each request, with the most that it can cost. It throws to refuse the request. */
  admit?(call: Call, worst: Nanos): Promise<Settle>;
}

/** With a caller's own number of retries, a call's failures are counted up to this, which only sets the backoff. */
const FAILURES_COUNTED = 4;

/** The model client for one answer that a caller waits for. It keeps its replies in memory, and adds up their cost. */
export class OneAnswer {
  readonly usage = { inputTokens: 0, cachedTokens: 0, outputTokens: 0 };
  /** A request whose bill we never saw counts at its worst case. */
  readonly spent = { calls: 0, cost: 0 };
  readonly warnings = new Set<string>();
  readonly replies: { call: Call; reply: StoredReply }[] = [];
  readonly ask: Ask;
  readonly #options: Options;
  /** As in a run, equal questions are one call. */
  readonly #asked = new Map<string, Promise<StoredReply>>();

  constructor(options: Options) {
    this.#options = options;
    const ask: Ask = async (role, question) => {
      const model = options.models[role];
      if (!model) throw new Error(`No ${role} was named.`);
      const call = callFor(model, role, question);
      const name = callKey(model, call.request).partition;
      const reply = this.#asked.get(name) ?? this.#call(call);
      this.#asked.set(name, reply);
      return replyOf(await reply, question);
    };
    this.ask = textByText(ask, (role) => options.models[role]);
  }

  async #call(call: Call): Promise<StoredReply> {
    const { deadline, retries } = this.#options;
    let failures = 0;
    const attempt = async (): Promise<Outcome> => {
      const sent = await this.#send(call);
      if (!('waitMs' in sent && sent.failure)) return sent;
      const { code, message } = sent.failure;
      // The provider has learned what to leave out, so this is no fault and needs no wait.
      if (code === 'rejected_parameter') return { waitMs: 0 };
      if (retries !== undefined) {
        if (++failures > retries) return { error: sent.failure };
        for (const kind of ['faults', 'slowDowns'] as const)
          call.failures[kind] = Math.min(call.failures[kind], FAILURES_COUNTED);
      }
      if (Date.now() + sent.waitMs < deadline.at) return sent;
      return { error: new ThinkstepsError(DEADLINE_EXCEEDED, `${message} There is no time to try again.`) };
    };
    const { signal } = deadline;
    const reply = await retry(attempt, (ms) => unlessAborted(sleep(ms, signal), signal));
    this.replies.push({ call, reply });
    return reply;
  }

  async #send(call: Call) {
    const { connection, deadline, admit } = this.#options;
    const { signal } = deadline;
    const send: Connection['send'] = (model, request, warn) =>
      unlessAborted(connection.send(model, request, warn, signal), signal);
    const { price } = call.model;
    const worst = worstCostOf(price, call.request);
    signal.throwIfAborted();
    const settle = await admit?.(call, worst);
    let charge: Charge = 'nothing';
    try {
      signal.throwIfAborted();
      charge = 'unknown';
      const sent = await sendOnce({ send }, call, async (message) => void this.warnings.add(message));
      charge = sent.charge;
      return sent;
    } finally {
      const cost = chargedCost(price, charge, worst);
      this.#count(charge, cost);
      await settle?.(cost);
    }
  }

  #count(charge: Charge, cost: Nanos): void {
    if (charge === 'nothing') return;
    this.spent.calls++;
    this.spent.cost += cost;
    if (charge === 'unknown') return;
    this.usage.inputTokens += charge.input;
    this.usage.cachedTokens += charge.cachedInput;
    this.usage.outputTokens += charge.output;
  }
}
