import type { Config } from './config.ts';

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

/** What a model accepts. Its provider may keep more here. */
export interface Profile {
  takesTemperature: boolean;
  reasoningEffort?: string;
  /** It spends output tokens on hidden reasoning, so its cap needs room for that. */
  reasons: boolean;
  /** That reasoning is billed, and the cap does not bound it. */
  reasonsBeyondCap?: true;
  /** The provider caches a system message of at least so many tokens, so later calls pay less for it. */
  cachesFrom?: number;
  /** It gives no log probabilities. */
  rejectsLogprobs?: true;
  /** It can be asked at the flex tier: slower, and at half price. */
  hasFlex?: true;
  /** It gives a vector for each message, and writes no tokens. */
  embeds?: boolean;
  /** It takes only one message a request. */
  embedsOneText?: true;
  /** It can be held to a question's `choices`. */
  holdsChoices?: boolean;
  /** How many tokens a prompt and its reply may have together, if that is known. */
  contextTokens?: number;
}

/** Older runs stored no `provider`, so read it with `providerOf`. */
export interface Endpoint extends Omit<Config['endpoints'][string], 'apiKeyEnv'> {
  name: string;
  baseUrl: string;
}

/** Everything about a model but its key. A run stores this, so it asks and counts the same way when resumed. */
export interface Model {
  id: string;
  /** What the config calls it, if that is not its id. */
  alias?: string;
  endpoint: Endpoint;
  profile: Profile;
  price: Price;
  /** The user's own cap, for every request. */
  maxOutputTokens?: number;
  /** Its requests ask for the flex tier. */
  flex?: true;
}

/** How long a request may take: a minute, and more for a long reply or the flex tier, up to 5 minutes. */
export function timeoutMs(model: Model, maxOutputTokens: number): number {
  const usual = model.flex ? 300 : Math.min(300, 60 + Math.floor(maxOutputTokens / 30));
  return 1000 * (model.endpoint.timeoutSeconds ?? usual);
}

/** The name under `models:` at which a setting for this model takes effect. */
export const nameInConfig = ({ alias, id }: Model): string => alias ?? id;
