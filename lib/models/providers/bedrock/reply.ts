import type { ConverseResponse } from '@aws-sdk/client-bedrock-runtime';
import type { ChatResponse, Usage } from '../../chat.ts';
import { type Reach, RequestError } from '../../errors.ts';
import type { Model } from '../../model.ts';

/** Bedrock counts the cache's tokens apart from the input, and reasoning within the output. */
function usageOf({ usage, serviceTier }: ConverseResponse): Usage | undefined {
  const { cacheReadInputTokens: cachedInput = 0, cacheWriteInputTokens: cacheWrite = 0 } = usage ?? {};
  const [input, output] = [(usage?.inputTokens ?? 0) + cachedInput + cacheWrite, usage?.outputTokens];
  if (input === 0 || output === undefined) return undefined;
  const tier = serviceTier?.type === 'flex' && { flexCalls: 1 };
  return { input, cachedInput, cacheWrite, output, reasoning: 0, ...tier };
}

/** Whatever is not a reply is a `RequestError`. */
export function readReply(response: ConverseResponse, { id }: Model): ChatResponse {
  const usage = usageOf(response);
  const failure = (code: string, what: string, reach: Reach) =>
    new RequestError(code, `${id} ${what}`, { reach, charge: usage ?? 'unknown' });

  const stop: string = response.stopReason ?? '';
  if (stop === 'content_filtered' || stop === 'guardrail_intervened')
    throw failure('filtered', 'filtered its reply.', 'prompt');
  if (stop === 'refusal') throw failure('refused', 'refused to answer.', 'prompt');
  if (stop.startsWith('malformed'))
    throw failure('provider_error', `broke off its reply (${stop}).`, 'moment');

  const blocks = response.output?.message?.content ?? [];
  const texts = blocks.flatMap(({ text }) => text ?? []);
  const thought = blocks.some(({ reasoningContent }) => reasoningContent);
  const cutOff = stop === 'max_tokens' || stop === 'model_context_window_exceeded';
  if (texts.length === 0 && !thought && !cutOff)
    throw failure('empty_reply', 'sent a reply with no content.', 'moment');
  return { text: texts.join(''), cutOff, usage, ...(thought && { thought }) };
}
