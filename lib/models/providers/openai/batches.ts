import { APIError, type OpenAI, toFile } from 'openai';
import { z } from 'zod';
import { type Batches, NOT_FOUND, WITHOUT_BATCHES } from '../../batches.ts';
import type { ChatResponse } from '../../chat.ts';
import { RequestError, refusal } from '../../errors.ts';
import type { Model } from '../../model.ts';
import { parseBody, readCompletion } from './completion.ts';
import { errorFields } from './error-body.ts';
import { explainFailure } from './errors.ts';
import { chatBody } from './parameters.ts';
import type { OpenAiProfile } from './profile.ts';
import { rejectionOf } from './rejections.ts';

const ENDPOINT = '/v1/chat/completions';
const TIMEOUT_MS = 60_000;
/** How far the provider's clock may be behind ours. */
const SKEW_MS = 24 * 3_600_000;

const Named = z.object({ id: z.string() });
const Fault = z.object({ code: z.string().catch(''), message: z.string().catch('') });
const Batch = Named.extend({
  status: z.string(),
  output_file_id: z.string().nullish(),
  error_file_id: z.string().nullish(),
  request_counts: z.object({ completed: z.number() }).nullish(),
  errors: z.object({ data: z.array(Fault).nullish() }).nullish(),
});
const Page = z.object({
  data: z.array(Named.extend({ input_file_id: z.string(), created_at: z.number() })),
  has_more: z.boolean().nullish(),
});
const Line = z.object({
  custom_id: z.string(),
  response: z.object({ status_code: z.number(), body: z.looseObject({}).catch({}) }).nullish(),
  error: Fault.nullish(),
});
const ENDS = ['completed', 'failed', 'expired', 'cancelled'] as const;

/** What earlier batches have shown of a model. */
interface Lessons {
  profile(): OpenAiProfile;
  learn(change: Partial<OpenAiProfile>): void;
}

export function openAiBatches(
  model: Model,
  client: OpenAI,
  hide: (text: string) => string,
  known: Lessons,
): Batches {
  const { baseUrl } = model.endpoint;
  const absent = refusal('no_batch_api', `${baseUrl} has no Batch API. ${WITHOUT_BATCHES}`);
  const lost = (id: string) =>
    refusal(
      NOT_FOUND,
      `${baseUrl} does not know ${id}. Use a key of the project that submitted it, then resume.`,
    );

  async function send(
    request: (options: { signal: AbortSignal }) => { asResponse(): Promise<Response> },
    ifMissing: RequestError,
  ): Promise<string> {
    try {
      return hide(await (await request({ signal: AbortSignal.timeout(TIMEOUT_MS) }).asResponse()).text());
    } catch (error) {
      if (error instanceof APIError && [404, 405, 501].includes(error.status)) throw ifMissing;
      throw explainFailure(error, model, hide);
    }
  }

  async function list(query: OpenAI.BatchListParams) {
    const body = await send((options) => client.batches.list(query, options), absent);
    return parseBody(body, Page, 'a list of batches', model);
  }

  /** A try can take a day, so a refused schema is not followed by a try of JSON mode. */
  function failureOf(error: APIError): RequestError {
    const rejection = rejectionOf(error, ['response_format json_object', 'logprobs', 'prompt caching']);
    if (!rejection) return explainFailure(error, model, hide);
    known.learn(rejection.without);
    const message = `${model.id} rejects a part of its requests: "${hide(error.message).slice(0, 300)}".`;
    return new RequestError('rejected_parameter', message, { reach: 'moment', charge: 'nothing' });
  }

  function outcomeOf({ response, error }: z.infer<typeof Line>): ChatResponse | RequestError {
    if (!response) {
      const unsent = /^batch_(expired|cancelled)$/.test(error?.code ?? '');
      const message = `The batch gave no reply: ${error?.message.slice(0, 300) ?? 'it does not say why.'}`;
      const facts = { reach: 'moment', charge: unsent ? 'nothing' : 'unknown' } as const;
      return new RequestError(unsent && error ? error.code : 'provider_error', message, facts);
    }
    const { status_code: status, body } = response;
    if (status >= 300)
      return failureOf(APIError.generate(status, { error: errorFields(body) }, '', new Headers()));
    try {
      return readCompletion(JSON.stringify(body), model);
    } catch (failure) {
      if (failure instanceof RequestError) return failure;
      throw failure;
    }
  }

  return {
    probe: async () => void (await list({ limit: 1 })),
    async upload(name, requests) {
      const asked = { ...model, profile: known.profile() };
      const lines = requests.map(([custom_id, request]) =>
        JSON.stringify({ custom_id, method: 'POST', url: ENDPOINT, body: chatBody(asked, request) }),
      );
      const file = await toFile(Buffer.from(`${lines.join('\n')}\n`), name);
      const body = await send((options) => client.files.create({ file, purpose: 'batch' }, options), absent);
      return parseBody(body, Named, 'a file', model).id;
    },
    async create(input_file_id) {
      const batch = { input_file_id, endpoint: ENDPOINT, completion_window: '24h' } as const;
      const body = await send((options) => client.batches.create(batch, options), absent);
      return parseBody(body, Named, 'a batch', model).id;
    },
    async find(file, since) {
      for (let after: string | undefined; ; ) {
        const { data, has_more } = await list({ limit: 100, after });
        const [found, oldest] = [data.find((batch) => batch.input_file_id === file), data.at(-1)];
        if (found || !has_more || !oldest || oldest.created_at * 1000 < since - SKEW_MS) return found?.id;
        after = oldest.id;
      }
    },
    async retrieve(id) {
      const body = await send((options) => client.batches.retrieve(id, options), lost(id));
      const batch = parseBody(body, Batch, 'a batch', model);
      return {
        id,
        status: ENDS.find((end) => end === batch.status) ?? 'open',
        files: [batch.output_file_id, batch.error_file_id].flatMap((file) => file || []),
        answered: batch.request_counts?.completed ?? 0,
        error: batch.errors?.data?.[0],
      };
    },
    cancel: async (id) => void (await send((options) => client.batches.cancel(id, options), lost(id))),
    async read(file) {
      const body = await send((options) => client.files.content(file, options), lost(file));
      const texts = body.split('\n').filter((text) => text.trim());
      const lines = texts.flatMap((text) => {
        try {
          return [Line.parse(JSON.parse(text))];
        } catch {
          return [];
        }
      });
      // A bad line loses one call. If every line is bad, this is something else, such as a proxy's error page.
      if (lines.length === 0 && texts.length > 0) parseBody(body, Line, "a batch's results", model);
      return lines.map((line) => [line.custom_id, outcomeOf(line)]);
    },
    async remove(file) {
      const gone = lost(file);
      await send((options) => client.files.delete(file, options), gone).catch((error) => {
        if (error !== gone) throw error;
      });
    },
  };
}
