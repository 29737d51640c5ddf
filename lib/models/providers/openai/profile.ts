import type { Profile, Role } from '../../model.ts';
import { type Dialect, THINKS_BEYOND_CAP } from './dialects.ts';

export const DEFAULT_MODELS = { teacher: 'gpt-6.2-sol', student: 'gpt-6-luna' };

/** What a gateway puts before the name of one of OpenAI's models. */
const PREFIX = /^.*\b(openai|azure)[./]/;
/** OpenAI's reasoning models, and those of them whose reasoning can be turned off. */
const REASONING = /^(gpt-[5-9]|o\d)/;
const CAN_STOP_REASONING = /^gpt-6(\.\d+)?-(luna|terra)/;
/** Those that charge for writing to the prompt cache, and let a request say what to write. */
const TAKES_BREAKPOINT = /^gpt-(5\.[6-9]|[6-9])/;

export interface OpenAiProfile extends Profile {
  capParameter?: 'max_tokens' | 'max_completion_tokens';
  /** What is asked for in place of a schema. */
  format?: Dialect['format'];
  rejectsSystem?: true;
  rejectsFlex?: true;
  /** How the part of a prompt that is to be cached is marked. */
  cacheMark?: 'breakpoint' | 'cache_control';
}

function cachingOf(bare: string, { takesCacheControl }: Partial<Dialect>): Partial<OpenAiProfile> {
  if (TAKES_BREAKPOINT.test(bare)) return { cacheMark: 'breakpoint', cachesFrom: 1024 };
  if (!takesCacheControl?.test(bare)) return {};
  return { cacheMark: 'cache_control', cachesFrom: /haiku|opus-4[.-][5-7]/.test(bare) ? 4096 : 1024 };
}

/**
 * A student answers without hidden reasoning where the model allows that: the steps are its reasoning.
 * A model that we know nothing about gets the plainest request, which every compatible server reads.
 */
export function profileOf(
  id: string,
  role: Role,
  effort?: string,
  dialect: Partial<Dialect> = {},
): OpenAiProfile {
  if (role === 'embedder')
    return { capParameter: 'max_tokens', takesTemperature: false, reasons: false, embeds: true };
  const [bare, lower] = [id.replace(PREFIX, ''), id.toLowerCase()];
  const known = REASONING.test(bare);
  const thinks = known || (dialect.thinks?.test(lower) ?? false);
  const least = CAN_STOP_REASONING.test(bare)
    ? 'none'
    : dialect.studentEffort?.find(([models]) => thinks && models.test(lower))?.[1];
  const reasoningEffort = effort ?? (role === 'student' ? least : undefined);
  const reasons = reasoningEffort === undefined ? thinks : reasoningEffort !== 'none';
  return {
    capParameter: dialect.capParameter ?? (known ? 'max_completion_tokens' : 'max_tokens'),
    takesTemperature: !(known && reasons) && !dialect.refusesTemperature?.test(lower),
    reasoningEffort,
    reasons,
    ...(reasoningEffort !== 'none' && THINKS_BEYOND_CAP.test(lower) && { reasonsBeyondCap: true }),
    ...(known && dialect.flex && { hasFlex: true }),
    ...cachingOf(bare, dialect),
    ...(dialect.format && { format: dialect.format }),
    ...(dialect.noLogprobs && { rejectsLogprobs: true }),
  };
}
