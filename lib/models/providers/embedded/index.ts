import type { Provider } from '../../provider.ts';
import { EMBEDDED_MODELS, isEmbeddedModel } from './catalog.ts';

/** Small models that llama.cpp runs in this process. Only replies that are held to choices have `logprobs`. */
export const embedded: Provider = {
  profile: (id, _role, reasoningEffort) => ({
    takesTemperature: true,
    reasoningEffort,
    reasons: (reasoningEffort ?? 'none') !== 'none',
    holdsChoices: true,
    contextTokens: isEmbeddedModel(id) ? EMBEDDED_MODELS[id].contextTokens : undefined,
  }),
  price: async () => undefined,
  connect: async (access) => (await import('./connection.ts')).connect(access),
  inProcess: {
    // Calls are answered one at a time, so one may wait long for its turn.
    endpoint: { name: 'embedded', provider: 'embedded', baseUrl: 'embedded', timeoutSeconds: 3600 },
    models: Object.keys(EMBEDDED_MODELS),
    // A small model that has not finished by then is repeating itself, at a few tokens a second.
    mostOutputTokens: 384,
  },
};
