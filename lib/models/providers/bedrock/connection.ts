import { BedrockRuntimeClient, ConverseCommand } from '@aws-sdk/client-bedrock-runtime';
import { NodeHttpHandler } from '@smithy/node-http-handler';
import { messageOf } from '../../../errors.ts';
import type { ChatRequest } from '../../chat.ts';
import { RequestError } from '../../errors.ts';
import { type Model, timeoutMs } from '../../model.ts';
import type { Access, Connection, Warn } from '../../provider.ts';
import { embed } from './embeddings.ts';
import { explainFailure, statusOf } from './errors.ts';
import { foundationModel, regionOf, usualUrl } from './names.ts';
import { readReply } from './reply.ts';
import { converseInput, learn, type Refused } from './request.ts';

function openClient(baseUrl: string): BedrockRuntimeClient {
  const region = regionOf(baseUrl);
  // The run's concurrency limits the sockets. A request that waited for one would use up its time.
  const agent = { maxSockets: Infinity };
  return new BedrockRuntimeClient({
    // For the usual URL the SDK picks the host, so that its own settings, such as FIPS, apply.
    ...(region && { region }),
    ...(baseUrl !== usualUrl(region ?? '') && { endpoint: baseUrl }),
    // The model client retries, since only it can count what a retry costs.
    maxAttempts: 1,
    retryMode: 'standard',
    // The default, HTTP/2, opens a new connection for each request.
    requestHandler: new NodeHttpHandler({ httpAgent: agent, httpsAgent: agent, socketTimeout: 0 }),
  });
}

export function connect({ keyFor }: Access): Connection {
  const clients = new Map<string, BedrockRuntimeClient>();
  const learned = new Map<string, Refused>();

  async function converse(
    client: BedrockRuntimeClient,
    model: Model,
    request: ChatRequest,
    warn: Warn,
    abortSignal: AbortSignal,
  ) {
    // A model that refuses one schema may take another.
    const name = JSON.stringify([model.endpoint.baseUrl, model.id, model.profile, request.schema]);
    const refused = learned.get(name) ?? { parts: new Set() };
    learned.set(name, refused);
    const sent = converseInput(model, request, refused);
    try {
      return readReply(await client.send(new ConverseCommand(sent.input), { abortSignal }), model);
    } catch (error) {
      // A name such as kimi-k2-thinking must not pass for a part of the request.
      const said = messageOf(error).replaceAll(foundationModel(model.id), '');
      const isRefusal = statusOf(error) === 400 || (statusOf(error) === 403 && /prompt caching/i.test(said));
      const change = isRefusal && learn(refused, sent, said);
      if (!change) throw error;
      await warn(`${model.id} ${change}`);
      // The model client sends it again, within the rate limits and the handler's deadline.
      throw new RequestError('rejected_parameter', `${model.id} ${change}`, {
        reach: 'moment',
        charge: 'nothing',
      });
    }
  }

  return {
    async send(model, request, warn, signal) {
      const { baseUrl } = model.endpoint;
      // There is no key, but this also checks that the endpoint is still where the run started.
      await keyFor(model.endpoint);
      const client = clients.get(baseUrl) ?? openClient(baseUrl);
      clients.set(baseUrl, client);
      signal?.throwIfAborted();
      const abort = new AbortController();
      const stop = () => abort.abort();
      const timer = setTimeout(stop, timeoutMs(model, request.maxOutputTokens));
      signal?.addEventListener('abort', stop);
      try {
        if (model.profile.embeds) return await embed(client, model, request, abort.signal);
        return await converse(client, model, request, warn, abort.signal);
      } catch (error) {
        throw error instanceof RequestError ? error : explainFailure(abort.signal.reason ?? error, model);
      } finally {
        clearTimeout(timer);
        signal?.removeEventListener('abort', stop);
      }
    },
    async close() {
      for (const client of clients.values()) client.destroy();
    },
  };
}
