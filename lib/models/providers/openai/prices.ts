import type { Price } from '../../model.ts';
import { cataloguePrice, statedPrice } from '../../prices.ts';

/** Over 272,000 input tokens, OpenAI charges twice as much for input and half as much again for output. */
function openAiPrice(input: number, cachedInput: number, output: number): Price {
  const rates = (inputs: number, outputs: number) =>
    statedPrice({
      input: input * inputs,
      cachedInput: cachedInput * inputs,
      cacheWrite: input * 1.25 * inputs,
      output: output * outputs,
    });
  return { ...rates(1, 1), tiers: [{ ...rates(2, 1.5), above: 272_000 }] };
}

/** The default models, from OpenAI's model pages in December 2026. */
const SHIPPED = new Map([
  ['gpt-6-luna', openAiPrice(0.1, 0.01, 0.5)],
  ['gpt-6.2-sol', openAiPrice(2, 0.1, 10)],
]);

export async function knownPrice(
  model: string,
  baseUrl: string,
  seller: string | undefined,
  embeds: boolean,
) {
  // What one runs oneself has no list price.
  if (!seller) return undefined;
  const shipped = SHIPPED.get(model);
  if (shipped && baseUrl.startsWith('https://api.openai.com/')) return shipped;
  return (await cataloguePrice(model, baseUrl, seller, embeds)) ?? shipped;
}
