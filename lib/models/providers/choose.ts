import { InputError } from '../../errors.ts';
import { type Config, invalidConfig } from '../config.ts';
import type { Endpoints } from '../endpoints.ts';
import type { Endpoint, Model, Price, Role } from '../model.ts';
import { FREE, statedPrice } from '../prices.ts';
import { DEFAULT_EMBEDDED_MODEL } from './embedded/catalog.ts';
import { PROVIDERS, providerOf } from './index.ts';
import { DEFAULT_MODELS } from './openai/parameters.ts';

function isOnThisMachine({ baseUrl }: Endpoint): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(baseUrl).hostname);
}

/** The endpoint that the config gives a model. Without one, a model that can run in this process does. */
function endpointFor(id: string, name: string | undefined, endpoints: Endpoints): Endpoint {
  const own = Object.values(PROVIDERS).find(({ inProcess }) => inProcess?.models.includes(id))?.inProcess;
  if (own && name === undefined) return own.endpoint;
  const endpoint = { provider: 'openai', ...endpoints.get(name ?? 'default') };
  if (!providerOf(endpoint).inProcess) return endpoint;
  const message = `The provider "${endpoint.provider}" takes no endpoint. Remove endpoints.${endpoint.name}, and just name its model.`;
  throw invalidConfig(message);
}

function defaultModel(role: Role, config: Config, endpoints: Endpoints): string {
  if (role !== 'embedder')
    return config[role] ?? (endpoints.hasDefault ? DEFAULT_MODELS[role] : DEFAULT_EMBEDDED_MODEL);
  const message =
    'This needs an embedding model, and there is no default. Name one, such as text-embedding-3-small, as the embedder.';
  throw new InputError('no_embedder', message);
}

/** Settles which model plays a role, where it is served and what it costs. */
export async function chooseModel(
  role: Role,
  wanted: { name: string | undefined; prices: ReadonlyMap<string, Price> },
  { config, endpoints }: { config: Config; endpoints: Endpoints },
): Promise<{ model: Model; warnings: string[] }> {
  const name = wanted.name ?? defaultModel(role, config, endpoints);
  if (name.trim() === '') throw new InputError('invalid_option', `--${role} needs a model's name.`);
  const settings = (Object.hasOwn(config.models, name) && config.models[name]) || {};
  const { id = name, maxOutputTokens } = settings;
  const endpoint = endpointFor(id, settings.endpoint, endpoints);
  const provider = providerOf(endpoint);
  if (provider.inProcess && role === 'embedder') {
    const message = `${name} gives no embeddings. Name an embedding model that an endpoint serves.`;
    throw new InputError('no_embedder', message);
  }

  const stated =
    wanted.prices.get(name) ?? wanted.prices.get(id) ?? (settings.price && statedPrice(settings.price));
  const price = stated ?? (await provider.price(id, role, endpoint));
  if (!price && !provider.inProcess && !isOnThisMachine(endpoint)) {
    const message = `The price of ${name} is not known, so no budget could hold. Give it in dollars per million tokens: --price ${name}=IN/${role === 'embedder' ? 0 : 'OUT'}.`;
    throw new InputError('unknown_price', message);
  }

  const warnings: string[] = [];
  if (!price) warnings.push(`${name} runs on this machine and has no price, so it counts as $0.`);
  if (provider.inProcess && role === 'teacher') {
    warnings.push(
      `${name} is a small model, and a small teacher teaches little. Set OPENAI_API_KEY for a strong one.`,
    );
  }
  const profile = provider.profile(id, role, settings.reasoningEffort);
  return {
    model: {
      id,
      ...(name !== id && { alias: name }),
      endpoint,
      profile,
      price: price ?? FREE,
      maxOutputTokens,
    },
    warnings,
  };
}
