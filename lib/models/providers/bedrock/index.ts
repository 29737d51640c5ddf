import { cataloguePrice } from '../../prices.ts';
import type { Provider } from '../../provider.ts';
import { address } from './address.ts';
import { profileOf } from './profile.ts';

/** Amazon Bedrock, through Converse. Requests are signed with the ambient AWS credentials. */
export const bedrock: Provider = {
  address,
  // Only the global profiles have one name in every region.
  defaultModels: { teacher: 'global.openai.gpt-6.1-sol', student: 'global.openai.gpt-6-luna' },
  profile: profileOf,
  price: (id, role, { baseUrl }) => cataloguePrice(id, baseUrl, 'aws', role === 'embedder'),
  connect: async (access) => (await import('./connection.ts')).connect(access),
};
