import type { ChatRequest } from '../../chat.ts';
import type { Model, Profile, Role } from '../../model.ts';

export const DEFAULT_MODELS = { teacher: 'gpt-6.2-sol', student: 'gpt-6-luna' };

/** OpenAI's reasoning models, and those of them whose reasoning can be turned off. */
const REASONING = /^(gpt-[5-9]|o\d)/;
const CAN_STOP_REASONING = /^gpt-6(\.\d+)?-(luna|terra)/;

export interface OpenAiProfile extends Profile {
  capParameter?: 'max_tokens' | 'max_completion_tokens';
  rejectsSchema?: true;
  rejectsLogprobs?: true;
}

/**
 * A student answers without hidden reasoning where the model allows that: the steps are its reasoning.
 * A model that we know nothing about gets the plainest request, which every compatible server reads.
 */
export function profileOf(id: string, role: Role, effort?: string): OpenAiProfile {
  if (role === 'embedder')
    return { capParameter: 'max_tokens', takesTemperature: false, reasons: false, embeds: true };
  const reasoningEffort = effort ?? (role === 'student' && CAN_STOP_REASONING.test(id) ? 'none' : undefined);
  const known = REASONING.test(id);
  const reasons = reasoningEffort === undefined ? known : reasoningEffort !== 'none';
  return {
    capParameter: known ? 'max_completion_tokens' : 'max_tokens',
    takesTemperature: !(known && reasons),
    reasoningEffort,
    reasons,
  };
}

/** The fields of a chat request other than the model and the messages. */
export function parametersOf(profile: OpenAiProfile, request: ChatRequest) {
  const format = {
    type: 'json_schema',
    json_schema: { name: 'reply', strict: true, schema: request.schema },
  };
  return {
    [profile.capParameter ?? 'max_tokens']: request.maxOutputTokens,
    ...(profile.takesTemperature && { temperature: request.temperature }),
    ...(profile.reasoningEffort && { reasoning_effort: profile.reasoningEffort }),
    ...(request.schema && !profile.rejectsSchema && { response_format: format }),
    ...(request.logprobs && !profile.rejectsLogprobs && { logprobs: true }),
  };
}

export function chatBody({ id, profile }: Model, request: ChatRequest) {
  return { model: id, messages: request.messages, ...parametersOf(profile, request) };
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
  if (parameter === 'response_format' && !profile.rejectsSchema) return { ...profile, rejectsSchema: true };
  if (parameter === 'logprobs' && !profile.rejectsLogprobs) return { ...profile, rejectsLogprobs: true };
  // The cap's other name is tried once.
  if (!parameter || parameter !== profile.capParameter || parameter !== first.capParameter) return undefined;
  return { ...profile, capParameter: parameter === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens' };
}
