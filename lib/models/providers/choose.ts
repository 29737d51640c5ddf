import { InputError } from '../../errors.ts';
import type { Config } from '../config.ts';
import type { Endpoint, Model, Price, Role } from '../model.ts';
import { FREE, statedPrice } from '../prices.ts';
import { DEFAULT_EMBEDDED_MODEL } from './embedded/catalog.ts';
import type { Endpoints } from './endpoints.ts';
import { addressOf, PROVIDERS, providerOf } from './index.ts';

function isOnThisMachine({ baseUrl }: Endpoint): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(baseUrl).hostname);
}

/** The endpoint that the config gives a model. Without one, the model's name decides. */
export function locate(name: string, listed: string | undefined, endpoints: Endpoints) {
  const own = Object.values(PROVIDERS).find(({ inProcess }) => inProcess?.models.includes(name))?.inProcess;
  if (own && listed === undefined) return { id: name, endpoint: own.endpoint };
  const route = listed === undefined ? endpoints.route(name) : { endpoint: listed, id: name };
  return { id: route.id, endpoint: { provider: 'openai', ...endpoints.get(route.endpoint) } };
}

function defaultModel(role: Role, config: Config, endpoints: Endpoints): string {
  if (role === 'embedder') {
    const message =
      'This needs an embedding model, and there is no default. Name one, such as text-embedding-3-small, as the embedder.';
    throw new InputError('no_embedder', message);
  }
  if (config[role]) return config[role];
  if (!endpoints.hasDefault) return DEFAULT_EMBEDDED_MODEL;
  const { endpoint } = locate('', 'default', endpoints);
  const name = providerOf(endpoint).defaultModels?.[role];
  if (name) return name;
  throw new InputError('no_model', `${endpoint.provider} has no default ${role}. Name one with --${role}.`);
}

/** Says so if a name starts with a provider's, and yet goes to a default endpoint that may not be a gateway. */
function detourNote(name: string, { name: endpoint, baseUrl, provider }: Endpoint): string | undefined {
  const [meant = '', model] = name.split('/');
  if (!model || !addressOf(meant) || meant === 'openai' || endpoint !== 'default') return undefined;
  if (provider === 'openrouter' || baseUrl.startsWith('https://openrouter.ai/')) return undefined;
  return `${name} goes to the default endpoint, ${baseUrl}. To call ${meant} itself, unset OPENAI_BASE_URL or add endpoints.${meant}.provider: ${meant} to thinksteps.config.yaml.`;
}

/** `lab/qwen` looks as if it named the config's endpoint `lab`, but only a provider's name is a prefix. */
function endpointNote(
  name: string,
  { name: endpoint, baseUrl }: Endpoint,
  config: Config,
): string | undefined {
  const [, meant = '', id] = /^([^/]+)\/(.+)$/.exec(name) ?? [];
  if (endpoint !== 'default' || meant === endpoint || !Object.hasOwn(config.endpoints, meant))
    return undefined;
  return `${name} would go to ${baseUrl}, and not to the endpoint "${meant}". Name the model ${id}, and add "${id}: { endpoint: ${meant} }" under models in thinksteps.config.yaml.`;
}

/** Settles which model plays a role, where it is served and what it costs. */
export async function chooseModel(
  role: Role,
  wanted: { name: string | undefined; prices: ReadonlyMap<string, Price>; flex?: boolean },
  { config, endpoints }: { config: Config; endpoints: Endpoints },
): Promise<{ model: Model; warnings: string[] }> {
  const name = wanted.name ?? defaultModel(role, config, endpoints);
  if (name.trim() === '') throw new InputError('invalid_option', `--${role} needs a model's name.`);
  const settings = (Object.hasOwn(config.models, name) && config.models[name]) || {};
  const { id, endpoint } = locate(settings.id ?? name, settings.endpoint, endpoints);
  const misnamed = settings.endpoint === undefined ? endpointNote(id, endpoint, config) : undefined;
  // A gateway may serve such a name, but OpenAI has none with a slash.
  if (misnamed && endpoint.baseUrl.startsWith('https://api.openai.com/'))
    throw new InputError('unknown_endpoint', misnamed);
  const detour = misnamed ?? (settings.endpoint === undefined ? detourNote(id, endpoint) : undefined);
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
    throw new InputError('unknown_price', detour ? `${detour} ${message}` : message);
  }

  const warnings = detour ? [detour] : [];
  if (!price) warnings.push(`${name} runs on this machine and has no price, so it counts as $0.`);
  if (provider.inProcess && role === 'teacher') {
    warnings.push(
      `${name} is a small model, and a small teacher teaches little. Set OPENAI_API_KEY for a strong one.`,
    );
  }
  const profile = provider.profile(id, role, settings.reasoningEffort);
  const flex = role !== 'embedder' && (wanted.flex ?? settings.flex);
  if (flex && !profile.hasFlex) warnings.push(`${name} has no flex tier, so it is asked at the full price.`);
  if (profile.reasonsBeyondCap) {
    warnings.push(
      `${name} is billed for reasoning that no output cap bounds, so the calls in flight can pass the budget. Lower --concurrency, or choose a model that does not reason.`,
    );
  }
  return {
    model: {
      id,
      ...(name !== id && { alias: name }),
      endpoint,
      profile,
      price: price ?? FREE,
      maxOutputTokens: settings.maxOutputTokens,
      ...(flex && profile.hasFlex && { flex }),
    },
    warnings,
  };
}
