import { InputError } from '../../../errors.ts';
import type { Json } from '../../../json.ts';
import type { Profile, Role } from '../../model.ts';
import { foundationModel } from './names.ts';

/** These reason unless told not to, and refuse a temperature. */
const REASONS_STRICTLY = /^(openai\.gpt-[5-9]|anthropic\.claude-[a-z]+-[5-9])/;
const REASONS = /^(openai\.gpt-oss|deepseek\.r1|mistral\.magistral|minimax\.)|thinking/;
const NO_TEMPERATURE = /^anthropic\.claude-opus-4-[7-9]/;
const CAN_STOP_REASONING = /^openai\.gpt-(5\.6|6(\.\d+)?)-(luna|terra)/;
const HAS_FLEX = /^(openai\.gpt-oss|qwen\.|deepseek\.v3|amazon\.nova-(pro|premier|2))/;

/** The fewest tokens that a cache point needs before it. The first that fits decides, and other models have no cache. */
const CACHES_FROM: [RegExp, number | undefined][] = [
  [/^anthropic\.claude-(instant|v2|3-(haiku|sonnet|opus)|3-5-sonnet-202406)/, undefined],
  [/^anthropic\.claude-(haiku-|opus-(4-[5-9]|[5-9]))/, 4096],
  [/^anthropic\.claude-(3-5-haiku|sonnet-4-6)/, 2048],
  [/^amazon\.nova-(micro|lite)/, 1536],
  [/^(anthropic\.claude|amazon\.nova)/, 1024],
];

export const isTitan = (id: string): boolean => foundationModel(id).startsWith('amazon.titan-embed-text');

function embedderProfile(id: string): Profile {
  const profile = { takesTemperature: false, reasons: false, embeds: true };
  if (isTitan(id)) return { ...profile, embedsOneText: true };
  if (foundationModel(id).startsWith('cohere.embed')) return profile;
  const message = `${id} is not one of Titan's or Cohere's embedding models. Use one of those, such as amazon.titan-embed-text-v2:0.`;
  throw new InputError('no_embedder', message);
}

/** A student answers without hidden reasoning where the model allows that: the steps are its reasoning. */
export function profileOf(id: string, role: Role, effort?: string): Profile {
  if (role === 'embedder') return embedderProfile(id);
  const model = foundationModel(id);
  const reasoningEffort =
    effort ?? (role === 'student' && CAN_STOP_REASONING.test(model) ? 'none' : undefined);
  const strict = REASONS_STRICTLY.test(model);
  return {
    takesTemperature: !strict && !NO_TEMPERATURE.test(model),
    reasoningEffort,
    reasons: reasoningEffort === undefined ? strict || REASONS.test(model) : reasoningEffort !== 'none',
    rejectsLogprobs: true,
    cachesFrom: CACHES_FROM.find(([models]) => models.test(model))?.[1],
    ...(HAS_FLEX.test(model) && { hasFlex: true }),
  };
}

/** Converse has no one field for the effort, so each family gets its own. */
export function effortFields(id: string, effort: string): Json {
  const model = foundationModel(id);
  const off = effort === 'none';
  if (/^openai\.gpt-\d/.test(model)) return { reasoning: { effort } };
  if (model.startsWith('anthropic.'))
    return off
      ? { thinking: { type: 'disabled' } }
      : { thinking: { type: 'adaptive' }, output_config: { effort } };
  if (model.startsWith('amazon.nova'))
    return { reasoningConfig: off ? { type: 'disabled' } : { type: 'enabled', maxReasoningEffort: effort } };
  return { reasoning_effort: effort };
}
