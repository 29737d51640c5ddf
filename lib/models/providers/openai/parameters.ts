import type { ChatRequest, Message } from '../../chat.ts';
import type { Model, Price } from '../../model.ts';
import { withCacheMarks } from './cache-marks.ts';
import { type Dialect, dialectOf } from './dialects.ts';
import type { OpenAiProfile } from './profile.ts';
import type { PartName } from './rejections.ts';

/** JSON mode shows the model no schema, and is refused unless the prompt itself asks for JSON. */
const suitsJsonMode = ({ schema, messages }: ChatRequest) =>
  schema?.type === 'object' && messages.some(({ content }) => /json/i.test(content));

function responseFormat({ format }: OpenAiProfile, request: ChatRequest) {
  const { schema } = request;
  if (!schema) return undefined;
  if (!format) return { type: 'json_schema', json_schema: { name: 'reply', strict: true, schema } } as const;
  return format === 'json_object' && suitsJsonMode(request) ? { type: format } : undefined;
}

/** The fields of a chat request other than the model and the messages. */
export function parametersOf(
  profile: OpenAiProfile,
  request: ChatRequest,
  { noThinking }: Partial<Dialect> = {},
) {
  const { reasoningEffort: effort } = profile;
  const format = responseFormat(profile, request);
  return {
    [profile.capParameter ?? 'max_tokens']: request.maxOutputTokens,
    ...(profile.takesTemperature && { temperature: request.temperature }),
    ...(effort && ((effort === 'none' && noThinking) || { reasoning_effort: effort })),
    ...(format && { response_format: format }),
    ...(request.logprobs && !profile.rejectsLogprobs && { logprobs: true }),
  };
}

/** For a model with no system role, the system's text opens the first message of the user. */
function withoutSystem(messages: Message[]): Message[] {
  const [first, second, ...rest] = messages;
  if (first?.role !== 'system') return messages;
  if (second?.role !== 'user') return [{ ...first, role: 'user' }, ...messages.slice(1)];
  return [{ role: 'user', content: `${first.content}\n\n${second.content}` }, ...rest];
}

/** Keeps a request from hosts that charge more than the budget counts. */
function priceCeiling(price: Price) {
  const { input, output } = price.tiers?.at(-1) ?? price;
  return input + output > 0 && { provider: { max_price: { prompt: input, completion: output } } };
}

type OpenAiModel = Model & { profile: OpenAiProfile };

export function chatBody({ id, profile, price, endpoint, flex }: OpenAiModel, request: ChatRequest) {
  const dialect = dialectOf(endpoint);
  return {
    model: id,
    ...withCacheMarks(profile.rejectsSystem ? withoutSystem(request.messages) : request.messages, profile),
    ...parametersOf(profile, request, dialect),
    ...(flex && !profile.rejectsFlex && { service_tier: 'flex' }),
    ...(dialect.takesMaxPrice && priceCeiling(price)),
  };
}

/** The parts of a request that it can do without. The cap stays, but its other name is tried once. */
export function optionalParts(model: OpenAiModel, request: ChatRequest, first: OpenAiProfile): PartName[] {
  const { profile } = model;
  if (profile.embeds) return [];
  const body = chatBody(model, request);
  const isMarked = 'prompt_cache_options' in body || Array.isArray(body.messages[0]?.content);
  const parts: (PartName | false | undefined)[] = [
    profile.takesTemperature && 'temperature',
    profile.reasoningEffort !== undefined && 'reasoning_effort',
    body.response_format && `response_format ${body.response_format.type}`,
    body.logprobs && 'logprobs',
    'service_tier' in body && 'service_tier',
    isMarked && 'prompt caching',
    body.messages[0]?.role === 'system' && 'a system message',
    profile.capParameter === first.capParameter && profile.capParameter,
  ];
  return parts.filter((part) => !!part);
}
