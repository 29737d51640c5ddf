import OpenAI from 'openai';
import type { ChatRequest } from '../../chat.ts';
import { RequestError } from '../../errors.ts';
import { type Endpoint, type Model, timeoutMs } from '../../model.ts';
import type { Access, Connection } from '../../provider.ts';
import { openAiBatches } from './batches.ts';
import { readCompletion } from './completion.ts';
import { embeddingsBody, readEmbeddings } from './embeddings.ts';
import { apiErrorOf, explainFailure, rejectedParameter } from './errors.ts';
import { post } from './http.ts';
import { chatBody, without } from './parameters.ts';
import type { OpenAiProfile } from './profile.ts';
import { apartFromOpenAi, hiding } from './secrets.ts';

/** The SDK builds the request, and undici sends it. Gives the body of a 2xx response. */
async function exchange(client: OpenAI, model: Model, request: ChatRequest): Promise<string> {
  const [path, body] = model.profile.embeds
    ? ['/embeddings', embeddingsBody(model.id, request)]
    : ['/chat/completions', chatBody(model, request)];
  const { url, req } = await client.buildRequest({ method: 'post', path, body });
  const response = await post(
    url,
    req.headers,
    req.body as string,
    timeoutMs(model, request.maxOutputTokens),
  );
  if (response.status >= 300) throw apiErrorOf(response);
  return response.text;
}

/** Chat completions, embeddings and batches on any OpenAI-compatible endpoint. */
export function connect({ keyFor }: Access): Connection {
  const clients = new Map<string, OpenAI>();
  /** Profiles without the parameters that a model has rejected. */
  const learned = new Map<string, OpenAiProfile>();

  function clientFor({ name, baseUrl, provider = 'openai' }: Endpoint, apiKey = 'none'): OpenAI {
    const id = JSON.stringify([name, baseUrl, apiKey]);
    let client = clients.get(id);
    if (!client) {
      // The model client retries, since only it can count what a retry costs.
      const options = { baseURL: baseUrl, apiKey, maxRetries: 0, logLevel: 'off' } as const;
      const isOpenAi = name === 'default' && provider === 'openai';
      client = new OpenAI(isOpenAi ? options : { ...options, ...apartFromOpenAi(apiKey) });
      clients.set(id, client);
    }
    return client;
  }

  return {
    async send(model, request, warn) {
      const key = await keyFor(model.endpoint);
      const hide = hiding(key);
      // A model that rejects one schema may take another.
      const name = JSON.stringify([model.endpoint.baseUrl, model.id, model.profile, request.schema]);
      const profile: OpenAiProfile = learned.get(name) ?? model.profile;
      let body: string;
      try {
        body = await exchange(clientFor(model.endpoint, key), { ...model, profile }, request);
      } catch (error) {
        const parameter = rejectedParameter(error, request);
        const next = without(parameter, profile, model.profile);
        if (!next) throw explainFailure(error, model, hide);
        // A call that set out earlier must not undo what others have learned since.
        if ((learned.get(name) ?? model.profile) === profile) learned.set(name, next);
        const instead =
          next.capParameter === profile.capParameter ? 'without it' : `with ${next.capParameter}`;
        const message = `${model.id} rejects the parameter ${parameter}, so its requests go ${instead}.`;
        await warn(message);
        // The model client sends it again, within the rate limits and the handler's deadline.
        throw new RequestError('rejected_parameter', message, { reach: 'moment', charge: 'nothing' });
      }
      return profile.embeds ? readEmbeddings(body, model, request) : readCompletion(hide(body), model);
    },
    async batches(model) {
      const key = await keyFor(model.endpoint);
      return openAiBatches(model, clientFor(model.endpoint, key), hiding(key));
    },
  };
}
