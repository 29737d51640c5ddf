import type { Config } from '../models/config.ts';
import type { Model, Role } from '../models/model.ts';
import { FREE, statedPrice } from '../models/prices.ts';
import { locate } from '../models/providers/choose.ts';
import { Endpoints } from '../models/providers/endpoints.ts';
import { addressOf, connectProviders, providerOf } from '../models/providers/index.ts';

interface Access {
  baseUrl?: string;
  apiKey?: string;
  prices?: Record<string, Config['models'][string]['price']>;
}

/** The named models, and a connection to them that needs no store. Throws at once if one of them lacks its key. */
export async function directModels(
  names: { student: string } & Partial<Record<Role, string>>,
  { baseUrl = process.env.OPENAI_BASE_URL, apiKey, prices = {} }: Access,
) {
  const env: NodeJS.ProcessEnv = { ...process.env, OPENAI_BASE_URL: baseUrl };
  const endpoints = new Endpoints({ endpoints: {} }, env);
  // The given key is the student's, so it stands in for the variable of that provider alone.
  const { provider = 'openai' } = endpoints.get(endpoints.route(names.student).endpoint);
  const [variable] = addressOf(provider)?.keyVariables ?? [];
  if (variable && apiKey !== undefined) env[variable] = apiKey;

  const models: Partial<Record<Role, Model>> = {};
  const unpriced = new Set<string>();
  for (const [role, name] of Object.entries(names) as [Role, string | undefined][]) {
    if (name === undefined) continue;
    // A server may serve a model under an embedded one's name, so a given URL wins.
    const goesToUrl = baseUrl && endpoints.route(name).id === name;
    const { id, endpoint } = locate(name, goesToUrl ? 'default' : undefined, endpoints);
    const { inProcess, profile, price: listPrice } = providerOf(endpoint);
    if (!inProcess) endpoints.keyFor(endpoint);
    const stated = Object.hasOwn(prices, name) ? prices[name] : undefined;
    const price = stated ? statedPrice(stated) : await listPrice(id, role, endpoint);
    if (!price && !inProcess) unpriced.add(role);
    models[role] = { id, endpoint, profile: profile(id, role), price: price ?? FREE };
  }
  const connection = connectProviders({ keyFor: async (endpoint) => endpoints.keyFor(endpoint) });
  return { models, connection, unpriced };
}
