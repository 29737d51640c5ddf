import type { Provider } from '../../provider.ts';
import { profileOf } from './parameters.ts';
import { knownPrice } from './prices.ts';

/** OpenAI, and any server that speaks its API. */
export const openai: Provider = {
  profile: profileOf,
  price: (id, role, { baseUrl }) => knownPrice(id, baseUrl, role === 'embedder'),
  connect: async (access) => (await import('./connection.ts')).connect(access),
};
