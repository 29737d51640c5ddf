import { digest } from '../../digest.ts';
import type { Key } from '../../store/store.ts';
import type { ChatRequest, StoredReply } from '../chat.ts';
import type { Model } from '../model.ts';

/** A call that gave no reply, and the execution in which it did so. */
export interface Failure {
  code: string;
  message: string;
  transient: boolean;
  epoch: number;
}

/** How far a call's retries have got, for the handler that takes it over. */
export interface Retry {
  epoch: number;
  /** Counted apart, since being told to slow down gets more patience than a fault. */
  failures: { slowDowns: number; faults: number };
  notBefore: number;
}

/** The one item of a call: first a worker's claim to make it, then what came of it. */
export type Slot = { runId: string } & (
  | { state: 'claimed'; worker: string; until: number }
  // A claim by a provider's batch. It lasts as long as the run's ledger has a hold under the token.
  | { state: 'batched'; token: string }
  | { state: 'replied'; reply: StoredReply }
  | { state: 'failed'; failure: Failure }
  | { state: 'free'; retry?: Retry }
);

/**
 * Names a call by all that decides its reply, and by nothing else. `scope` confines it to one run.
 * Changing what goes in here makes users pay again for every reply they have stored.
 */
export function slotKey(model: Model, request: ChatRequest, scope: string | null): Key {
  const { takesTemperature, reasoningEffort = null } = model.profile;
  const name = digest([
    model.endpoint.baseUrl,
    model.id,
    [request.maxOutputTokens, takesTemperature ? request.temperature : null, reasoningEffort],
    request.messages.map(({ role, content }) => [role, content]),
    request.seed,
    scope,
  ]);
  return { partition: `call#${name}`, id: 'v1' };
}

/**
 * Whether a failure is still a run's answer. One that was the provider's fault is tried again by any resume;
 * one that was the prompt's, which may have been billed, only by a resume that asks for it.
 */
export function stands(failure: Failure, run: { epoch: number; retryFrom: number }): boolean {
  return failure.epoch >= (failure.transient ? run.epoch : run.retryFrom);
}

/** A run notes each slot before it writes there, so that deleting the run can find its replies. */
export const BOUGHT = 'bought#';
export const boughtId = (slot: Key): string => BOUGHT + slot.partition;
export const boughtSlot = (id: string): Key => ({ partition: id.slice(BOUGHT.length), id: 'v1' });
