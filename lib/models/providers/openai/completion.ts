import { z } from 'zod';
import type { ChatResponse, Reply, Usage } from '../../chat.ts';
import { type Reach, RequestError } from '../../errors.ts';
import type { Model } from '../../model.ts';

const count = z.number().int().nonnegative();
const detail = count.catch(0);

const ReportedUsage = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  total_tokens: detail,
  prompt_tokens_details: z.object({ cached_tokens: detail, cache_write_tokens: detail }).nullish(),
  completion_tokens_details: z.object({ reasoning_tokens: detail }).nullish(),
});

const Content = z.union([
  z.string(),
  z
    .array(z.object({ text: z.string().catch('') }))
    .transform((parts) => parts.map(({ text }) => text).join('')),
]);

const Tokens = z.array(z.object({ token: z.string(), logprob: z.number(), bytes: z.array(count).nullish() }));

const Completion = z.object({
  choices: z
    .array(
      z.object({
        finish_reason: z.string().nullish(),
        logprobs: z.object({ content: Tokens }).nullish().catch(undefined),
        message: z.object({ content: Content.nullish(), refusal: z.string().nullish() }).nullish(),
      }),
    )
    .nullish(),
  usage: ReportedUsage.optional().catch(undefined),
});

function usageOf(reported: z.infer<typeof ReportedUsage> | undefined): Usage | undefined {
  // No real request has no input, so zeros mean that the server does not count.
  if (!reported || reported.prompt_tokens === 0) return undefined;
  const input = reported.prompt_tokens;
  // Some providers count reasoning in the total alone.
  const output = Math.max(reported.completion_tokens, reported.total_tokens - input);
  const cachedInput = Math.min(input, reported.prompt_tokens_details?.cached_tokens ?? 0);
  const cacheWrite = Math.min(input - cachedInput, reported.prompt_tokens_details?.cache_write_tokens ?? 0);
  const reasoning = Math.min(output, reported.completion_tokens_details?.reasoning_tokens ?? 0);
  return { input, cachedInput, cacheWrite, output, reasoning };
}

/** The tokens that spell the text, or nothing if they spell something else. An end-of-turn token is left out. */
function logprobsOf(tokens: z.infer<typeof Tokens>, text: string): Reply['logprobs'] {
  // A character can span tokens, and then only their bytes are exact. It goes to the token that completes it.
  const decoder = new TextDecoder();
  const logprobs = [];
  let spelled = '';
  for (const { token: written, bytes, logprob } of tokens) {
    if (spelled.length >= text.length) break;
    const token = bytes ? decoder.decode(Uint8Array.from(bytes), { stream: true }) : written;
    logprobs.push({ token, logprob });
    spelled += token;
  }
  return spelled === text ? logprobs : undefined;
}

/** Reads the body of a 2xx response, which `what` names. */
export function parseBody<T>(body: string, schema: z.ZodType<T>, what: string, model: Model): T {
  try {
    return schema.parse(JSON.parse(body));
  } catch {
    const found = body.trimStart().startsWith('<') ? 'a web page' : `something other than ${what}`;
    const message = `${model.endpoint.baseUrl} answered with ${found}. Check the endpoint's URL (most end in /v1) and any proxy on the way.`;
    throw new RequestError('not_an_api', message, { reach: 'moment', charge: 'unknown' });
  }
}

/** Reads the body of a 2xx response. Whatever is not a reply is a `RequestError`. */
export function readCompletion(body: string, model: Model): ChatResponse {
  const completion = parseBody(body, Completion, 'a chat completion', model);
  const usage = usageOf(completion.usage);
  const failure = (code: string, what: string, reach: Reach) =>
    new RequestError(code, `${model.id} ${what}`, { reach, charge: usage ?? 'unknown' });

  const choice = completion.choices?.[0];
  const text = choice?.message?.content;
  const refusal = choice?.message?.refusal;
  if (refusal) throw failure('refused', `refused: ${refusal.slice(0, 300)}`, 'prompt');
  if (choice?.finish_reason === 'content_filter') throw failure('filtered', 'filtered its reply.', 'prompt');
  const cutOff = choice?.finish_reason === 'length';
  if (typeof text !== 'string' && !cutOff)
    throw failure('empty_reply', 'sent a completion with no content.', 'moment');
  const logprobs = choice?.logprobs ? logprobsOf(choice.logprobs.content, text ?? '') : undefined;
  return { text: text ?? '', cutOff, usage, ...(logprobs && { logprobs }) };
}
