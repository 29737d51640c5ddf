import type { Key } from '../../store/store.ts';
import { update } from '../../store/update.ts';
import type { Message, Reply, StoredReply } from '../chat.ts';
import { costOf, halfPrice, mostTokens, sizeOf, worstCost } from '../cost.ts';
import { outputCap, type Role } from '../model.ts';
import { Call, type Caller } from './call.ts';
import { type Slot, slotKey } from './call-record.ts';

const SAMPLES_A_REPEAT = 1_000_000;

export interface Question {
  messages: Message[];
  /** The most that the visible reply should need. */
  replyTokens: number;
  temperature?: number;
  /** Questions that differ only in this are separate calls, as the samples for a vote must be. */
  sample?: number;
}

/** Throws `CallError` if this prompt gets no reply, and `RunHalted` or `OutOfTime` if the handler must end. */
export type Ask = (role: Role, question: Question) => Promise<Reply>;

/** The one way to a model: stored reply, or else budget, rate limit, claim, request, stored reply, cost. */
export function openDoor(caller: Caller): Ask {
  const { worker, run } = caller;
  return async (role, { messages, replyTokens, temperature = 0, sample = 0 }) => {
    const model = run.models[role];
    if (!model) throw new Error(`Run ${run.runId} has no ${role}.`);
    const request = {
      messages,
      maxOutputTokens: outputCap(model, role, replyTokens),
      temperature,
      seed: (caller.repeat ?? 0) * SAMPLES_A_REPEAT + sample,
    };
    const key = slotKey(model, request, run.cache ? null : run.runId);
    const reply = await worker.inTurn(key.partition, () =>
      new Call(caller, role, model, request, key).reply(),
    );
    if (!run.cache) await share(caller, slotKey(model, request, null), reply);
    const { text, cutOff, usage, ms } = reply;
    const price = reply.batched ? halfPrice(model.price) : model.price;
    const worst = () => worstCost(price, mostTokens(sizeOf(messages)), request.maxOutputTokens);
    caller.onReply?.(key.partition, usage ? costOf(price, usage) : worst(), ms);
    return { text, cutOff };
  };
}

/** A run that reuses nothing still leaves its replies for runs that do, unless they already have one. */
async function share({ worker, run, onBuy }: Caller, key: Key, reply: StoredReply): Promise<void> {
  await onBuy?.(key);
  await update<Slot>(worker.store, key, (slot) =>
    slot?.state === 'replied' ? undefined : { state: 'replied', runId: run.runId, reply },
  );
}
