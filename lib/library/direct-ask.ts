import type { Ask } from '../models/chat.ts';
import { openDirectClient } from '../models/client/send.ts';
import type { Role } from '../models/model.ts';
import { FREE } from '../models/prices.ts';
import { Endpoints } from '../models/providers/endpoints.ts';
import { addressOf, connectProviders, providerOf } from '../models/providers/index.ts';
import { sleep } from '../time.ts';

/** Asks the named models, with no store and no budget. Throws at once if one of them lacks its key. */
export function directAsk(
  names: { student: string } & Partial<Record<Role, string>>,
  { baseUrl = process.env.OPENAI_BASE_URL, apiKey }: { baseUrl?: string; apiKey?: string },
): Ask {
  const env: NodeJS.ProcessEnv = { ...process.env, OPENAI_BASE_URL: baseUrl };
  const endpoints = new Endpoints({ endpoints: {} }, env);
  // The given key is the student's, so it stands in for the variable of that provider alone.
  const { provider = 'openai' } = endpoints.get(endpoints.route(names.student).endpoint);
  const [variable] = addressOf(provider)?.keyVariables ?? [];
  if (variable && apiKey !== undefined) env[variable] = apiKey;

  const connection = connectProviders({ keyFor: async (endpoint) => endpoints.keyFor(endpoint) });
  function clientFor(role: Role, name: string): Ask {
    const { id, endpoint: at } = endpoints.route(name);
    const endpoint = endpoints.get(at);
    endpoints.keyFor(endpoint);
    const model = { id, endpoint, profile: providerOf(endpoint).profile(id, role), price: FREE };
    return openDirectClient(connection, model, sleep);
  }
  const clients = new Map(
    Object.entries(names).map(([role, name]) => [role, name && clientFor(role as Role, name)]),
  );
  return (role, question) => {
    const client = clients.get(role);
    if (!client) throw new Error(`No ${role} was named.`);
    return client(role, question);
  };
}
