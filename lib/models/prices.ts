import type { ModelPrice } from '@pydantic/genai-prices';
import { InputError } from '../errors.ts';
import type { Price, Rates } from './model.ts';

/** A price as a user states it. What is left out costs the same as plain input or output. */
export function statedPrice(rates: Pick<Rates, 'input' | 'output'> & Partial<Rates>): Rates {
  const { input, output, cachedInput = input, cacheWrite = input, reasoning = output } = rates;
  return { input, cachedInput, cacheWrite, output, reasoning };
}

export const FREE = statedPrice({ input: 0, output: 0 });

function fromCatalogue(listed: ModelPrice, embeds: boolean): Price | undefined {
  const rate = (name: string, tokens: number) => {
    const value = listed[name];
    return typeof value === 'object'
      ? (value.tiers.findLast((t) => t.start < tokens)?.price ?? value.base)
      : value;
  };
  const ratesAt = (tokens: number) =>
    statedPrice({
      input: rate('input_mtok', tokens) ?? 0,
      cachedInput: rate('cache_read_mtok', tokens),
      cacheWrite: rate('cache_write_mtok', tokens),
      output: rate('output_mtok', tokens) ?? 0,
      reasoning: rate('output_reasoning_mtok', tokens),
    });
  if (listed.input_mtok === undefined || (listed.output_mtok === undefined && !embeds)) return undefined;
  const starts = Object.values(listed).flatMap((value) => (typeof value === 'object' ? value.tiers : []));
  const bounds = [...new Set(starts.map((tier) => tier.start))].sort((a, b) => a - b);
  return { ...ratesAt(0), tiers: bounds.map((above) => ({ ...ratesAt(above + 1), above })) };
}

/**
 * A model's price in the offline catalogue: at the seller that `baseUrl` belongs to, or else at `seller`.
 * A price that changes with the hour is taken at its dearest.
 */
export async function cataloguePrice(model: string, baseUrl: string, seller: string, embeds: boolean) {
  const { calcPrice, findProvider } = await import('@pydantic/genai-prices');
  const providerId = findProvider({ providerApiUrl: baseUrl })?.id ?? seller;
  const prices = Array.from({ length: 24 }, (_, hour) => {
    const timestamp = new Date(Date.now() + hour * 3_600_000);
    const listed = calcPrice({ input_tokens: 1 }, model, { providerId, timestamp });
    return listed && fromCatalogue(listed.model_price, embeds);
  });
  const dearestFirst = prices
    .filter((price) => !!price)
    .sort((a, b) => b.input + b.output - a.input - a.output);
  return dearestFirst[0];
}

/** Reads `MODEL=IN/OUT`, or `MODEL=IN/OUT/CACHED`. */
export function parsePrice(text: string): [string, Price] {
  const number = String.raw`\$?(\d+\.?\d*|\.\d+)`;
  const [, model, input, output, cached] =
    new RegExp(`^(.+)=${number}/${number}(?:/${number})?$`).exec(text) ?? [];
  if (!model) {
    const message = `Cannot read --price ${text}. Write MODEL=IN/OUT in dollars per million tokens, as in my-model=0.10/0.50.`;
    throw new InputError('invalid_price', message);
  }
  return [
    model,
    statedPrice({ input: Number(input), output: Number(output), cachedInput: Number(cached ?? input) }),
  ];
}
