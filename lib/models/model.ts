import type { BatchApi } from './batches.ts';
import type { ChatRequest, ChatResponse } from './chat.ts';

export type Role = 'teacher' | 'student' | 'embedder';

/** US dollars per million tokens. */
export interface Rates {
  input: number;
  cachedInput: number;
  cacheWrite: number;
  output: number;
  reasoning: number;
}

export interface Price extends Rates {
  /** The rates of a whole request whose input is over so many tokens, in ascending order. */
  tiers?: (Rates & { above: number })[];
}

/** What a model's chat requests may hold. */
export interface Profile {
  capParameter: 'max_tokens' | 'max_completion_tokens';
  takesTemperature: boolean;
  reasoningEffort?: string;
  /** It spends output tokens on hidden reasoning, so its cap needs room for that. */
  reasons: boolean;
  /** It gives a vector for each message, and writes no tokens. */
  embeds?: boolean;
}

export interface Endpoint {
  name: string;
  /** `embedded` for the model that runs in the process. */
  baseUrl: string;
  requestsPerMinute?: number;
  tokensPerMinute?: number;
  timeoutSeconds?: number;
}

/** Everything about a model but its key. A run stores this, so it asks and counts the same way when resumed. */
export interface Model {
  id: string;
  endpoint: Endpoint;
  profile: Profile;
  price: Price;
  /** The user's own cap, for every request. */
  maxOutputTokens?: number;
}

export const EMBEDDED = 'embedded';

/** Sends one request, once. A failure is a `RequestError`. */
export interface Backend {
  (model: Model, request: ChatRequest, warn: (message: string) => Promise<void>): Promise<ChatResponse>;
  /** Whatever wraps a backend must pass this on. */
  batches?: BatchApi;
}

const REASONING_TOKENS = 8192;
const MOST_TOKENS: Record<Role, number> = { teacher: 16_384, student: 2048, embedder: 0 };
/** A small model that has not finished by now is repeating itself, at a few tokens a second. */
const MOST_EMBEDDED_TOKENS = 384;

/** The output cap of a request whose visible reply needs at most `replyTokens`. */
export function outputCap(model: Model, role: Role, replyTokens: number): number {
  if (model.profile.embeds) return 0;
  if (model.maxOutputTokens !== undefined) return model.maxOutputTokens;
  const most = model.endpoint.baseUrl === EMBEDDED ? MOST_EMBEDDED_TOKENS : MOST_TOKENS[role];
  return Math.min(most, replyTokens + (model.profile.reasons ? REASONING_TOKENS : 0));
}

/** How long a request may take: a minute, and more for a long reply, up to the 5 minutes that fetch waits. */
export function timeoutMs(model: Model, maxOutputTokens: number): number {
  return 1000 * (model.endpoint.timeoutSeconds ?? Math.min(300, 60 + Math.floor(maxOutputTokens / 30)));
}
