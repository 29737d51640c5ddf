import type { ChatRequest, Message } from '../../chat.ts';
import type { Model, Price } from '../../model.ts';
import { type Dialect, dialectOf } from './dialects.ts';
import type { OpenAiProfile } from './profile.ts';

/** JSON mode shows the model no schema, and is refused unless the prompt itself asks for JSON. */
const suitsJsonMode = ({ schema, messages }: ChatRequest) =>
  schema?.type === 'object' && messages.some(({ content }) => /json/i.test(content));

function responseFormat({ format }: OpenAiProfile, request: ChatRequest) {
  const { schema } = request;
  if (!schema) return undefined;
  if (!format) return { type: 'json_schema', json_schema: { name: 'reply', strict: true, schema } };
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

export function chatBody(model: Model & { profile: OpenAiProfile }, request: ChatRequest) {
  const { id, profile, price, endpoint } = model;
  const dialect = dialectOf(endpoint);
  return {
    model: id,
    messages: profile.rejectsSystem ? withoutSystem(request.messages) : request.messages,
    ...parametersOf(profile, request, dialect),
    ...(dialect.takesMaxPrice && priceCeiling(price)),
  };
}

/** The profile without a parameter that the model rejected, if we can do without it. The cap always stays. */
export function without(
  parameter: string | undefined,
  profile: OpenAiProfile,
  first: OpenAiProfile,
): OpenAiProfile | undefined {
  if (parameter === 'temperature' && profile.takesTemperature) return { ...profile, takesTemperature: false };
  if (parameter === 'reasoning_effort' && profile.reasoningEffort)
    return { ...profile, reasoningEffort: undefined };
  if (parameter === 'response_format' && profile.format !== 'text') return { ...profile, format: 'text' };
  if (parameter === 'logprobs' && !profile.rejectsLogprobs) return { ...profile, rejectsLogprobs: true };
  // The cap's other name is tried once.
  if (!parameter || parameter !== profile.capParameter || parameter !== first.capParameter) return undefined;
  return { ...profile, capParameter: parameter === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens' };
}
