import type { Provider } from '../../provider.ts';
import { addressFor } from './address.ts';
import { DIALECTS, type Dialect } from './dialects.ts';
import { knownPrice } from './prices.ts';
import { DEFAULT_MODELS, profileOf } from './profile.ts';

function providerFor(dialect: Dialect): Provider {
  return {
    address: addressFor(dialect),
    defaultModels: dialect === DIALECTS.openai ? DEFAULT_MODELS : undefined,
    batchApi: dialect.batchApi,
    profile: (id, role, effort) => profileOf(id, role, effort, dialect),
    price: (id, role, { baseUrl }) => knownPrice(id, baseUrl, dialect.seller, role === 'embedder'),
    connect: async (access) => (await import('./connection.ts')).connect(access),
  };
}

/** OpenAI, and the providers that speak its API. `openai` also serves for any other such server. */
export const openAiProviders: Record<string, Provider> = Object.fromEntries(
  Object.entries(DIALECTS).map(([name, dialect]) => [name, providerFor(dialect)]),
);
