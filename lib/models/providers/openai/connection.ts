import type { ChatRequest } from '../../chat.ts';
import { RequestError } from '../../errors.ts';
import { type Endpoint, type Model, timeoutMs } from '../../model.ts';
import type { Access, Connection } from '../../provider.ts';
import { openAiBatches } from './batches.ts';
import { type Client, clientOf } from './client.ts';
import { readCompletion } from './completion.ts';
import { embeddingsBody, readEmbeddings } from './embeddings.ts';
import { apiErrorOf, errorDespiteStatus } from './error-body.ts';
import { explainFailure } from './errors.ts';
import { post } from './http.ts';
import { chatBody, optionalParts } from './parameters.ts';
import type { OpenAiProfile } from './profile.ts';
import { rejectionOf } from './rejections.ts';
import { hiding } from './secrets.ts';

/** The SDK gives the URL and the headers, and undici sends. Gives the body of a response that is no error. */
async function exchange(
  client: Client,
  model: Model,
  request: ChatRequest,
  signal?: AbortSignal,
): Promise<string> {
  const [path, body] = model.profile.embeds
    ? ['/embeddings', embeddingsBody(model.id, request)]
    : ['/chat/completions', chatBody(model, request)];
  const { url, headers } = await client.targetOf(path);
  const timeout = timeoutMs(model, request.maxOutputTokens);
  const response = await post(url, headers, JSON.stringify(body), timeout, signal);
  const error = response.status >= 300 ? apiErrorOf(response) : errorDespiteStatus(response);
  if (error) throw error;
  return response.text;
}

/** Chat completions, embeddings and batches on any OpenAI-compatible endpoint. */
export function connect({ keyFor }: Access): Connection {
  const clients = new Map<string, Client>();
  /** By model: how its profile has changed, as it rejected parts of requests. */
  const learned = new Map<string, Partial<OpenAiProfile>>();

  function clientFor(endpoint: Endpoint, key: string | undefined): Client {
    const id = JSON.stringify([endpoint.name, endpoint.baseUrl, key]);
    const client = clients.get(id) ?? clientOf(endpoint, key);
    clients.set(id, client);
    return client;
  }

  /** What is known of a model for one kind of request. */
  function lessons(model: Model, kind: unknown) {
    const name = JSON.stringify([model.endpoint.baseUrl, model.id, model.profile, kind]);
    return {
      profile: (): OpenAiProfile => ({ ...model.profile, ...learned.get(name) }),
      learn: (change: Partial<OpenAiProfile>) => void learned.set(name, { ...learned.get(name), ...change }),
    };
  }

  return {
    async send(model, request, warn, signal) {
      const key = await keyFor(model.endpoint);
      const hide = hiding(key);
      // A model that rejects one schema may take another.
      const known = lessons(model, request.schema);
      const asked = { ...model, profile: known.profile() };
      let body: string;
      try {
        body = await exchange(clientFor(model.endpoint, key), asked, request, signal);
      } catch (error) {
        const rejection = rejectionOf(error, optionalParts(asked, request, model.profile));
        if (!rejection) throw explainFailure(error, model, hide);
        // A call that set out earlier must not undo what others have learned since.
        if (known.profile().format === asked.profile.format) known.learn(rejection.without);
        const message = `${model.id} ${rejection.words}`;
        await warn(message);
        // The model client sends it again, within the rate limits and the handler's deadline.
        throw new RequestError('rejected_parameter', message, { reach: 'moment', charge: 'nothing' });
      }
      return model.profile.embeds ? readEmbeddings(body, model, request) : readCompletion(hide(body), model);
    },
    async batches(model) {
      const key = await keyFor(model.endpoint);
      // A batch has the flex tier's price already.
      const batched = { ...model, flex: undefined };
      return openAiBatches(batched, clientFor(model.endpoint, key), hiding(key), lessons(model, 'batch'));
    },
  };
}
