import { InputError } from '../../errors.ts';
import type { Config } from '../config.ts';
import type { Endpoints } from '../endpoints.ts';
import { EMBEDDED, type Endpoint, type Model, type Price, type Role } from '../model.ts';
import { FREE, knownPrice, statedPrice } from '../prices.ts';
import { DEFAULT_MODELS, profileOf } from '../profiles.ts';
import { DEFAULT_EMBEDDED_MODEL, EMBEDDED_MODELS } from './embedded/catalog.ts';

/** The embedded model takes calls one after another, so a call may wait long for its turn. */
const IN_PROCESS: Endpoint = { name: EMBEDDED, baseUrl: EMBEDDED, timeoutSeconds: 3600 };

function isOnThisMachine({ baseUrl }: Endpoint): boolean {
  return baseUrl === EMBEDDED || /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(baseUrl).hostname);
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
  const embedded = settings.endpoint === undefined && Object.hasOwn(EMBEDDED_MODELS, id);
  if (embedded && role === 'embedder') {
    const message = `${name} gives no embeddings. Name an embedding model that an endpoint serves.`;
    throw new InputError('no_embedder', message);
  }
  const endpoint = embedded ? IN_PROCESS : endpoints.get(settings.endpoint ?? 'default');

  const stated =
    wanted.prices.get(name) ?? wanted.prices.get(id) ?? (settings.price && statedPrice(settings.price));
  const price =
    stated ?? (embedded ? undefined : await knownPrice(id, endpoint.baseUrl, role === 'embedder'));
  if (!price && !isOnThisMachine(endpoint)) {
    const message = `The price of ${name} is not known, so no budget could hold. Give it in dollars per million tokens: --price ${name}=IN/${role === 'embedder' ? 0 : 'OUT'}.`;
    throw new InputError('unknown_price', message);
  }

  const warnings: string[] = [];
  if (!price) warnings.push(`${name} runs on this machine and has no price, so it counts as $0.`);
  if (embedded && role === 'teacher') {
    warnings.push(
      `${name} is a small model, and a small teacher teaches little. Set OPENAI_API_KEY for a strong one.`,
    );
  }
  const profile = profileOf(id, role, settings.reasoningEffort);
  return { model: { id, endpoint, profile, price: price ?? FREE, maxOutputTokens }, warnings };
}
