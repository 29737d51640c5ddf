import type { ChatRequest, Message, Usage } from './chat.ts';
import type { Charge } from './errors.ts';
import type { Price, Rates } from './model.ts';

/** Money is counted in whole billionths of a dollar, so that sums are exact. */
export type Nanos = number;

export const toNanos = (usd: number): Nanos => Math.round(usd * 1e9);
export const toUsd = (nanos: Nanos): number => nanos / 1e9;

export function formatUsd(usd: number): string {
  if (usd === 0) return '$0';
  const digits =
    usd >= 1 ? { minimumFractionDigits: 2, maximumFractionDigits: 2 } : { maximumSignificantDigits: 3 };
  return `$${usd.toLocaleString('en-US', digits).replace(/\.\d$/, '$&0')}`;
}

function ratesAt(price: Price, inputTokens: number): Rates {
  return price.tiers?.findLast((tier) => inputTokens > tier.above) ?? price;
}

/** What the Batch API and the flex tier charge. */
export function halfPrice(price: Price): Price {
  const half = ({ input, cachedInput, cacheWrite, output, reasoning }: Rates): Rates => ({
    input: input / 2,
    cachedInput: cachedInput / 2,
    cacheWrite: cacheWrite / 2,
    output: output / 2,
    reasoning: reasoning / 2,
  });
  return { ...half(price), tiers: price.tiers?.map((tier) => ({ ...half(tier), above: tier.above })) };
}

/** Rounds up, ignoring floating-point error. */
const roundUp = (microUsd: number): Nanos => Math.max(0, Math.ceil(microUsd * 1000 - 1e-6));

export function costOf(price: Price, usage: Usage): Nanos {
  const rates = ratesAt(usage.flexCalls ? halfPrice(price) : price, usage.input);
  return roundUp(
    (usage.input - usage.cachedInput - usage.cacheWrite) * rates.input +
      usage.cachedInput * rates.cachedInput +
      usage.cacheWrite * rates.cacheWrite +
      (usage.output - usage.reasoning) * rates.output +
      usage.reasoning * rates.reasoning,
  );
}

/** What a request counts as. One whose bill we never saw counts at its `worst` case. */
export function chargedCost(price: Price, charge: Charge, worst: Nanos): Nanos {
  if (charge === 'nothing') return 0;
  return charge === 'unknown' ? worst : costOf(price, charge);
}

/** The most that so many tokens can cost: each at the dearest rate that could apply to it. */
export function worstCost(price: Price, inputTokens: number, outputTokens: number): Nanos {
  const rates = ratesAt(price, inputTokens);
  return roundUp(
    inputTokens * Math.max(rates.input, rates.cachedInput, rates.cacheWrite) +
      outputTokens * Math.max(rates.output, rates.reasoning),
  );
}

export interface Size {
  bytes: number;
  messages: number;
  /** Of the system message, which is the same in every such call. */
  fixedBytes?: number;
}

export function sizeOf(messages: Message[]): Size {
  const bytes = messages.reduce((sum, message) => sum + Buffer.byteLength(message.content), 0);
  const [first] = messages;
  return {
    bytes,
    messages: messages.length,
    ...(first?.role === 'system' && { fixedBytes: Buffer.byteLength(first.content) }),
  };
}

/** A provider shows a schema to the model, and bills it as input. */
export function requestSize({ messages, schema }: ChatRequest): Size {
  return sizeOf(schema ? [...messages, { role: 'system', content: JSON.stringify(schema) }] : messages);
}

export function worstCostOf(price: Price, request: ChatRequest): Nanos {
  return worstCost(price, mostTokens(requestSize(request)), request.maxOutputTokens);
}

/** A bound that needs no tokenizer: a token is at least a byte, and the rest is room for the chat template. */
export const mostTokens = (size: Size): number => size.bytes + 8 * size.messages + 64;

/** English runs at about four bytes a token. */
export const likelyTokens = (size: Size): number => Math.ceil(size.bytes / 4) + 4 * size.messages + 3;
