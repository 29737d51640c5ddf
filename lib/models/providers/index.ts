import { InputError, ThinkstepsError } from '../../errors.ts';
import { batchesOf, WITHOUT_BATCHES } from '../batches.ts';
import { invalidConfig } from '../config.ts';
import { RequestError, refusal } from '../errors.ts';
import type { Endpoint, Model } from '../model.ts';
import { plainReplies } from '../plain-reply.ts';
import type { Access, Address, Connection, Provider } from '../provider.ts';
import { bedrock } from './bedrock/index.ts';
import { embedded } from './embedded/index.ts';
import { openAiProviders } from './openai/index.ts';

/** By the name that an endpoint gives as its `provider`, and that stands first in `PROVIDER/MODEL`. */
export const PROVIDERS: Record<string, Provider> = { ...openAiProviders, bedrock, embedded };

export const addressOf = (provider: string): Address | undefined =>
  Object.hasOwn(PROVIDERS, provider) ? PROVIDERS[provider]?.address : undefined;

export function providerOf({ name, baseUrl, provider }: Endpoint): Provider {
  // Runs that the first release stored name no provider.
  provider ??= baseUrl === 'embedded' ? 'embedded' : 'openai';
  const found = Object.hasOwn(PROVIDERS, provider) && PROVIDERS[provider];
  if (found) return found;
  const known = Object.keys(PROVIDERS).filter((key) => !PROVIDERS[key]?.inProcess);
  const message = `endpoints.${name}.provider is "${provider}", which is not known. Use ${known.join(', ')}.`;
  throw invalidConfig(message);
}

export const isInProcess = (model: Model): boolean => providerOf(model.endpoint).inProcess !== undefined;

/** The part of the check for a Batch API that needs no request, so that a dry run can make it. */
export function checkHosted(model: Model): void {
  if (providerOf(model.endpoint).batchApi) return;
  const where = isInProcess(model) ? 'embedded' : `on ${model.endpoint.provider}`;
  throw new InputError('no_batch_api', `${model.id} is ${where}, so it has no Batch API. ${WITHOUT_BATCHES}`);
}

/** A missing key ends the run, and has cost nothing. */
function asUnsent(error: unknown): never {
  if (error instanceof RequestError || !(error instanceof ThinkstepsError)) throw error;
  throw refusal(error.code, error.message);
}

/** One connection to every provider. Each is loaded when one of its models is first asked. */
export function connectProviders({ keyFor, onDownload }: Access): Required<Connection> {
  const access: Access = { onDownload, keyFor: (endpoint) => keyFor(endpoint).catch(asUnsent) };
  const connections = new Map<Provider, Promise<Connection>>();
  function connectionTo({ endpoint }: Model): Promise<Connection> {
    const provider = providerOf(endpoint);
    const connection = connections.get(provider) ?? provider.connect(access);
    connections.set(provider, connection);
    return connection;
  }
  return {
    send: plainReplies(async (model, request, warn, signal) =>
      (await connectionTo(model)).send(model, request, warn, signal),
    ),
    async batches(model) {
      checkHosted(model);
      return batchesOf((await connectionTo(model)).batches, model);
    },
    close: () => Promise.allSettled([...connections.values()].map(async (open) => (await open).close?.())),
  };
}
