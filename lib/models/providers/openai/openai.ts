import OpenAI from 'openai';
import { ThinkstepsError } from '../../../errors.ts';
import type { ChatRequest } from '../../chat.ts';
import { RequestError } from '../../errors.ts';
import { type Backend, type Endpoint, type Model, type Profile, timeoutMs } from '../../model.ts';
import { openAiBatches } from './batches.ts';
import { readCompletion } from './completion.ts';
import { embeddingsBody, readEmbeddings } from './embeddings.ts';
import { explainFailure, rejectedParameter } from './errors.ts';
import { leanFetch } from './lean-fetch.ts';
import { apartFromOpenAi, hiding } from './secrets.ts';

/** Finds an endpoint's key when it is needed. Keys are never part of a run. */
export type KeyFor = (endpoint: Endpoint) => Promise<string | undefined>;

function bodyOf(
  id: string,
  profile: Profile,
  request: ChatRequest,
): OpenAI.ChatCompletionCreateParamsNonStreaming {
  return {
    model: id,
    messages: request.messages,
    [profile.capParameter]: request.maxOutputTokens,
    ...(profile.takesTemperature && { temperature: request.temperature }),
    ...(profile.reasoningEffort && { reasoning_effort: profile.reasoningEffort as OpenAI.ReasoningEffort }),
  };
}

/** The profile without a parameter that the provider rejected, if we can do without it. The cap always stays. */
function without(parameter: string | undefined, profile: Profile, first: Profile): Profile | undefined {
  if (parameter === 'temperature' && profile.takesTemperature) return { ...profile, takesTemperature: false };
  if (parameter === 'reasoning_effort' && profile.reasoningEffort)
    return { ...profile, reasoningEffort: undefined };
  if (parameter !== profile.capParameter || parameter !== first.capParameter) return undefined;
  return { ...profile, capParameter: parameter === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens' };
}

function asUnsent(error: unknown): never {
  if (error instanceof RequestError || !(error instanceof ThinkstepsError)) throw error;
  throw new RequestError(error.code, error.message, { reach: 'run', charge: 'nothing' });
}

/** Chat completions, embeddings and batches on any OpenAI-compatible endpoint. */
export function openAiBackend(keyFor: KeyFor): Backend {
  const clients = new Map<string, OpenAI>();
  const learned = new Map<string, Profile>();

  function clientFor({ name, baseUrl }: Endpoint, key: string | undefined, lean = false): OpenAI {
    const id = JSON.stringify([name, baseUrl, key, lean]);
    let client = clients.get(id);
    if (!client) {
      // The door retries, since only it can count what a retry costs.
      const options = {
        baseURL: baseUrl,
        apiKey: key ?? 'none',
        maxRetries: 0,
        logLevel: 'off',
        ...(lean && { fetch: leanFetch }),
      } as const;
      client = new OpenAI(name === 'default' ? options : { ...options, ...apartFromOpenAi(options.apiKey) });
      clients.set(id, client);
    }
    return client;
  }

  async function post(model: Model, profile: Profile, request: ChatRequest, key: string | undefined) {
    // The client's own timeout ends at the headers; this one also covers a body that never ends.
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), timeoutMs(model, request.maxOutputTokens));
    try {
      const { chat, embeddings } = clientFor(model.endpoint, key, true);
      const options = { signal: abort.signal };
      const call = profile.embeds
        ? embeddings.create(embeddingsBody(model.id, request), options)
        : chat.completions.create(bodyOf(model.id, profile, request), options);
      return await (await call.asResponse()).text();
    } finally {
      clearTimeout(timer);
    }
  }

  const backend: Backend = async (model, request, warn) => {
    const key = await keyFor(model.endpoint).catch(asUnsent);
    const hide = hiding(key);
    const name = JSON.stringify([model.endpoint.baseUrl, model.id, model.profile]);
    const profile = learned.get(name) ?? model.profile;
    let body: string;
    try {
      body = await post(model, profile, request, key);
    } catch (error) {
      const parameter = rejectedParameter(error);
      const next = without(parameter, profile, model.profile);
      if (!next) throw explainFailure(error, model, hide);
      // A call that set out earlier must not undo what others have learned since.
      if ((learned.get(name) ?? model.profile) === profile) learned.set(name, next);
      const instead = next.capParameter === profile.capParameter ? 'without it' : `with ${next.capParameter}`;
      const message = `${model.id} rejects the parameter ${parameter}, so its requests go ${instead}.`;
      await warn(message);
      // The door sends it again, within the rate limits and the handler's deadline.
      throw new RequestError('rejected_parameter', message, { reach: 'moment', charge: 'nothing' });
    }
    return profile.embeds ? readEmbeddings(body, model, request) : readCompletion(hide(body), model);
  };
  backend.batches = async (model) => {
    const key = await keyFor(model.endpoint).catch(asUnsent);
    return openAiBatches(model, {
      client: clientFor(model.endpoint, key),
      hide: hiding(key),
      bodyOf: (request) => bodyOf(model.id, model.profile, request),
    });
  };
  return backend;
}
