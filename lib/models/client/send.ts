/** The model client's first layer: send a request, and retry it. It needs no store. */
import { ThinkstepsError } from '../../errors.ts';
import { backoff, type Sleep } from '../../time.ts';
import type { Ask, ChatRequest, Question, StoredReply } from '../chat.ts';
import { CallError, type Charge, RequestError } from '../errors.ts';
import type { Model, Role } from '../model.ts';
import { replyOf } from '../plain-reply.ts';
import type { Connection, Warn } from '../provider.ts';
import { textByText } from '../vectors.ts';
import { inCallSpan } from './call-span.ts';
import { requestFor, unheldRequest } from './request.ts';

const TRIES = 6;
/** Being told to slow down is free and normal, so it gets more tries. */
const RATE_LIMITED_TRIES = 12;
const LONGEST_WAIT_MS = 10 * 60_000;

/** These are not one prompt's fault. If they last, the run ends instead of failing row after row. */
const ENDS_THE_RUN = new Set(['rate_limited', 'unreachable', 'not_an_api']);

/** One question to one model, over as many requests as it takes. */
export interface Call {
  role: Role;
  model: Model;
  request: ChatRequest;
  /** A reply that is stored for this request is used if the call has no record of its own. */
  unheld?: ChatRequest;
  /** So far. Each kind has its own number of tries. `replies` is how many the model had given by the last. */
  failures: { slowDowns: number; faults: number; replies?: number };
}

/** How one attempt ends. A `CallError` gives up on the call, and any other error ends the run. */
export type Outcome =
  { reply: StoredReply } | { waitMs: number; retryAfterMs?: number } | { error: ThinkstepsError };

/** `failure` is what the provider did, also when the call is to be tried again. */
export type Sent = Outcome & { charge: Charge; failure?: RequestError };

export function callFor(model: Model, role: Role, question: Question, repeat?: number): Call {
  const request = requestFor(model, role, question, repeat);
  return {
    role,
    model,
    request,
    unheld: unheldRequest(question, request),
    failures: { slowDowns: 0, faults: 0 },
  };
}

/** While other calls get replies, the provider is only slow, so a call that it refuses keeps half of its tries. */
export function forgiveSlowDowns({ failures }: Call, replies: number): void {
  if (replies !== (failures.replies ?? 0))
    failures.slowDowns = Math.min(failures.slowDowns, RATE_LIMITED_TRIES / 2);
  failures.replies = replies;
}

function afterFailure({ code, message, reach, retryAfterMs = 0 }: RequestError, failures: number): Outcome {
  if (reach === 'run') return { error: new ThinkstepsError(code, message) };
  if (reach === 'prompt') return { error: new CallError(code, message, false) };
  if (retryAfterMs > LONGEST_WAIT_MS) {
    const fix = `It asks for a wait of ${Math.ceil(retryAfterMs / 60_000)} minutes; resume then.`;
    return { error: new ThinkstepsError(code, `${message} ${fix}`) };
  }
  if (failures < (code === 'rate_limited' ? RATE_LIMITED_TRIES : TRIES)) {
    return { waitMs: retryAfterMs + backoff(failures, retryAfterMs > 0 ? 100 : 500, 30_000), retryAfterMs };
  }
  const last = `${message} Gave up after ${failures} tries.`;
  return {
    error: ENDS_THE_RUN.has(code) ? new ThinkstepsError(code, last) : new CallError(code, last, true),
  };
}

/** Sends one request. A failure is counted in the call, and decides whether there is another. */
export async function sendOnce(connection: Connection, call: Call, warn: Warn): Promise<Sent> {
  const sentAt = Date.now();
  try {
    const response = await inCallSpan(call, () => connection.send(call.model, call.request, warn));
    return { reply: { ...response, ms: Date.now() - sentAt }, charge: response.usage ?? 'unknown' };
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    const failures = ++call.failures[error.code === 'rate_limited' ? 'slowDowns' : 'faults'];
    return { ...afterFailure(error, failures), charge: error.charge, failure: error };
  }
}

export async function retry(attempt: () => Promise<Outcome>, wait: Sleep): Promise<StoredReply> {
  for (;;) {
    const outcome = await attempt();
    if ('reply' in outcome) return outcome.reply;
    if ('error' in outcome) throw outcome.error;
    await wait(outcome.waitMs);
  }
}

/** A model client of this layer alone: no reply is reused, no budget applies, and warnings go unheard. */
export function openDirectClient(connection: Connection, model: Model, sleep: Sleep): Ask {
  const ask: Ask = async (role, question) => {
    const call = callFor(model, role, question);
    return replyOf(await retry(() => sendOnce(connection, call, async () => {}), sleep), question);
  };
  return textByText(ask, () => model);
}
