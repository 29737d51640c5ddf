import { digest } from '../../digest.ts';
import type { Key, Store } from '../../store/store.ts';
import type { ChatRequest, Question, StoredReply } from '../chat.ts';
import type { Model, Role } from '../model.ts';
import { requestFor, unheldRequest } from './request.ts';
import type { Call } from './send.ts';

/** A call that gave no reply, and the execution in which it did so. */
export interface Failure {
  code: string;
  message: string;
  transient: boolean;
  epoch: number;
}

/** What is stored of a call: first a worker's claim to make it, then what came of it. */
export type CallRecord = { runId: string } & (
  | { state: 'claimed'; worker: string; until: number }
  // Claimed for a provider's batch, for as long as the run's ledger has a hold under the token.
  | { state: 'batched'; token: string }
  | { state: 'replied'; reply: StoredReply }
  | { state: 'failed'; failure: Failure }
  // `retry` tells the handler that takes the call over how far its retries have got.
  | { state: 'free'; retry?: { epoch: number; failures: Call['failures']; notBefore: number } }
);

/** What the model client needs to know of a run. */
export interface RunModels {
  runId: string;
  cache: boolean;
  models: Partial<Record<Role, Model>>;
}

/** A run with no cache keeps its calls under keys of its own. */
export const scopeOf = (run: RunModels) => (run.cache ? null : run.runId);

/** The fields that are set, in a fixed order. One that is not set leaves a key as it was before the field existed. */
const present = (fields: object) =>
  Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1));

/**
 * Names a call by all that decides its reply. A field that is added to a request or a message is covered with
 * no change here. Any other change makes users pay again for every reply that they have stored.
 */
export function callKey(model: Model, request: ChatRequest, scope: string | null = null): Key {
  const { takesTemperature, reasoningEffort = null } = model.profile;
  const { messages, maxOutputTokens, temperature, seed, ...others } = request;
  const name = digest([
    model.endpoint.baseUrl,
    model.id,
    [maxOutputTokens, takesTemperature ? temperature : null, reasoningEffort],
    messages.map(({ role, content, ...more }) => [role, content, ...present(more)]),
    seed,
    scope,
    ...present(others),
  ]);
  return { partition: `call#${name}`, id: 'v1' };
}

/** The record of a question that a run has put to one of its models, if there is one. */
export async function findCall(store: Store, run: RunModels, role: Role, question: Question) {
  const model = run.models[role];
  if (!model) return undefined;
  const request = requestFor(model, role, question);
  const own = await store.get<CallRecord>(callKey(model, request, scopeOf(run)));
  return own?.value ?? findUnheld(store, run, { model, unheld: unheldRequest(question, request) });
}

/** The partitions in which `findCall` looks. */
export function callPartitions(run: RunModels, role: Role, question: Question): string[] {
  const model = run.models[role];
  if (!model) return [];
  const request = requestFor(model, role, question);
  return [request, unheldRequest(question, request) ?? request].map(
    (one) => callKey(model, one, scopeOf(run)).partition,
  );
}

/** The record of a reply that was stored without `choices`, if the call may use one. */
export async function findUnheld(store: Store, run: RunModels, call: Pick<Call, 'model' | 'unheld'>) {
  if (!call.unheld) return undefined;
  const item = await store.get<CallRecord>(callKey(call.model, call.unheld, scopeOf(run)));
  return item?.value.state === 'replied' ? item.value : undefined;
}

/**
 * Whether a run takes a stored failure as the call's outcome. Any resume tries again after a provider's fault.
 * A prompt's fault may have been billed, so only `resume --failed` tries that again.
 */
export function stands(failure: Failure, run: { epoch: number; retryFrom: number }): boolean {
  return failure.epoch >= (failure.transient ? run.epoch : run.retryFrom);
}

/** A run notes each call record before it writes there, so that deleting the run can find its replies. */
export const BOUGHT = 'bought#';
export const boughtId = (key: Key): string => BOUGHT + key.partition;
export const boughtKey = (id: string): Key => ({ partition: id.slice(BOUGHT.length), id: 'v1' });
