import { z } from 'zod';
import type { ChatResponse, Reply } from '../../chat.ts';
import { type Reach, RequestError } from '../../errors.ts';
import type { Model } from '../../model.ts';
import { isJsonObject, tokensIn } from '../../reasoning.ts';
import { errorFields } from './error-body.ts';
import { ReportedUsage, usageOf } from './usage.ts';

/** Reasons for which a server broke a reply off, a filter stopped it, or it met a limit on its length. */
const BROKEN = /error|abort|insufficient_system_resource|overloaded/i;
const FILTERED = /content_filter|safety|sensitive|recitation|prohibited|refusal/i;
const CUT_OFF = /length|max_tokens|context_window/i;

const Part = z.object({ type: z.string().catch('text'), text: z.string().catch('') });
const Content = z.union([z.string().transform((text) => [{ type: 'text', text }]), z.array(Part)]);
const Reasoning = z.string().nullish().catch(undefined);
const Tokens = z.array(
  z.object({ token: z.string(), logprob: z.number(), bytes: z.array(z.number()).nullish() }),
);

const Message = z.object({
  content: Content.nullish(),
  refusal: z.string().nullish(),
  reasoning: Reasoning,
  reasoning_content: Reasoning,
});
const Choice = z.object({
  finish_reason: z.string().nullish(),
  error: z.unknown().optional(),
  logprobs: z.object({ content: Tokens }).nullish().catch(undefined),
  message: Message.nullish(),
});
const Completion = z.object({
  choices: z.array(Choice).nullish(),
  error: z.unknown().optional(),
  service_tier: z.unknown().optional(),
  usage: ReportedUsage.optional().catch(undefined),
});

/** The tokens that spell the text, without those of reasoning, of a code fence that the server cut, or of the turn's end. */
function logprobsOf(tokens: z.infer<typeof Tokens>, text: string, thought: boolean): Reply['logprobs'] {
  // A character can span tokens, and then only their bytes are exact. It goes to the token that completes it.
  const decoder = new TextDecoder();
  const all = tokens.map(({ token, bytes, logprob }) => ({
    token: bytes ? decoder.decode(Uint8Array.from(bytes), { stream: true }) : token,
    logprob,
  }));
  const spelled = all.map(({ token }) => token).join('');
  const start = thought ? spelled.lastIndexOf(text) : spelled.indexOf(text);
  return start >= 0 ? tokensIn(all, [start, start + text.length]) : undefined;
}

/** A message's text, and whether reasoning came apart from it. */
function readMessage(message: z.infer<typeof Message> | null | undefined) {
  const parts = message?.content?.filter(({ type }) => !/think|reason/.test(type));
  const text = parts?.map((part) => part.text).join('');
  const reasoning = (message?.reasoning_content || message?.reasoning)?.trim();
  // A model that is held to a schema cannot close its reasoning, so a server may file the answer there.
  if (reasoning && !text?.trim() && isJsonObject(reasoning)) return { text: reasoning, thought: false };
  return { text, thought: Boolean(reasoning) || parts?.length !== message?.content?.length };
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
  const counted = usageOf(completion.usage);
  const usage =
    counted && model.flex && completion.service_tier === 'flex' ? { ...counted, flexCalls: 1 } : counted;
  const failure = (code: string, what: string, reach: Reach) =>
    new RequestError(code, `${model.id} ${what}`, { reach, charge: usage ?? 'unknown' });

  const choice = completion.choices?.[0];
  const [ending, error] = [choice?.finish_reason ?? '', choice?.error ?? completion.error];
  const refusal = choice?.message?.refusal;
  if (refusal) throw failure('refused', `refused: ${refusal.slice(0, 300)}`, 'prompt');
  if (FILTERED.test(ending)) throw failure('filtered', 'filtered its reply.', 'prompt');
  if (error || BROKEN.test(ending)) {
    const cause = error ? errorFields(error).message.slice(0, 300) : ending;
    throw failure('provider_error', `broke off its reply: "${cause}".`, 'moment');
  }
  const { text, thought } = readMessage(choice?.message);
  const cutOff = CUT_OFF.test(ending);
  if (text === undefined && !cutOff && !thought)
    throw failure('empty_reply', 'sent a completion with no content.', 'moment');
  const logprobs = choice?.logprobs ? logprobsOf(choice.logprobs.content, text ?? '', thought) : undefined;
  return { text: text ?? '', cutOff, usage, ...(logprobs && { logprobs }), ...(thought && { thought }) };
}
