import type { Key } from '../../store/store.ts';
import { type Ledger, ledgerKey } from '../budget/ledger.ts';
import type { Ask } from '../chat.ts';
import { costOf, halfPrice, worstCostOf } from '../cost.ts';
import { Deferred, OutOfTime, RunHalted } from '../errors.ts';
import { timeoutMs } from '../model.ts';
import { replyOf } from '../plain-reply.ts';
import { textByText } from '../vectors.ts';
import { callKey, scopeOf } from './call-record.ts';
import type { Caller } from './caller.ts';
import { limitsOf } from './limits.ts';
import { requestFor } from './request.ts';
import { type Call, callFor, type Outcome, retry, sendOnce } from './send.ts';
import { StoredCall } from './stored-call.ts';

const READ_AGAIN: Outcome = { waitMs: 0 };

/** A run's way to its models, through all three layers: stored replies, the limits, and sending. */
export function openModelClient(caller: Caller): Ask {
  const { worker, run } = caller;
  const streak = { newCalls: 0 };
  const ask: Ask = async (role, question) => {
    const model = run.models[role];
    if (!model) throw new Error(`Run ${run.runId} has no ${role}.`);
    const call = callFor(model, role, question, caller.repeat);
    const stored = new StoredCall(caller, call, streak);
    const reply = await worker.inTurn(stored.key.partition, () =>
      retry(
        () => attempt(caller, call, stored),
        (ms) => wait(caller, call, ms),
      ),
    );
    if (!run.cache) await stored.share(reply);
    const price = reply.batched ? halfPrice(model.price) : model.price;
    const cost = reply.usage ? costOf(price, reply.usage) : worstCostOf(price, call.request);
    caller.onReply?.(stored.key.partition, cost, reply.ms);
    return replyOf(reply, question);
  };
  return textByText(ask, (role) => run.models[role]);
}

/** Makes no call and reads nothing. It adds the keys that a question would be stored under, and throws `Deferred`. */
export function openDryClient({ run, repeat }: Caller, keys: Key[]): Ask {
  return async (role, question) => {
    const model = run.models[role];
    if (model) {
      const request = requestFor(model, role, question, repeat);
      for (const scope of new Set([scopeOf(run), null])) keys.push(callKey(model, request, scope));
    }
    throw new Deferred();
  };
}

/** Sends at most one request. The claim lies within the reservation, whose lease shows that we are alive. */
async function attempt(caller: Caller, call: Call, stored: StoredCall): Promise<Outcome> {
  const known = await stored.read();
  if (known) return known;
  const limits = limitsOf(caller, call);
  if (!(await limits.reserve(() => stored.hasChanged()))) return READ_AGAIN;
  try {
    const waitMs = await limits.takeTurn();
    if (waitMs > 0) return { waitMs };
    if (!(await stored.claim())) return READ_AGAIN;
    const sent = await limits.spend(() => sendOnce(caller.worker.connection, call, caller.warn));
    return await stored.write(sent);
  } finally {
    await limits.settle();
  }
}

/** Waits a second at a time, so that a cancelled run does not sit out a long backoff. */
async function wait({ worker, run, deadline }: Caller, { model, request }: Call, ms: number): Promise<void> {
  for (let left = ms; left > 0; left -= 1000) {
    if (Date.now() + timeoutMs(model, request.maxOutputTokens) > deadline) throw new OutOfTime();
    await worker.sleep(Math.min(left, 1000));
    const halt = (await worker.store.get<Ledger>(ledgerKey(run.runId)))?.value.halt;
    if (halt) throw new RunHalted(halt.code, halt.message);
  }
}
