/** Which part of a request a model refuses, and how to ask without it. */

import { APIError } from 'openai';
import { isAboutTheText, REJECTED } from './errors.ts';
import type { OpenAiProfile } from './profile.ts';

interface Part {
  /** Servers refuse a part in many wordings, so an error that names it is enough. */
  named: RegExp;
  without: Partial<OpenAiProfile>;
  /** Completes "so its requests go …". */
  instead?: string;
}

const SCHEMA = /response_?format|schema|structured[_ ]output|grammar|guided[_ ]|json[_ ](mode|object)/i;

const PARTS = {
  temperature: { named: /temperature/i, without: { takesTemperature: false } },
  reasoning_effort: {
    named: /reasoning[_. ]?effort|reasoning is mandatory|think(ing| value)|chat_template_kwargs/i,
    without: { reasoningEffort: undefined },
  },
  'response_format json_schema': {
    named: SCHEMA,
    without: { format: 'json_object' },
    instead: 'without it, or in JSON mode',
  },
  'response_format json_object': { named: SCHEMA, without: { format: 'text' } },
  logprobs: { named: /log[_ ]?prob/i, without: { rejectsLogprobs: true } },
  service_tier: {
    named: /service[_ ]tier|\bflex\b/i,
    without: { rejectsFlex: true },
    instead: 'at the full price',
  },
  'prompt caching': {
    named: /prompt_cache|cache_control|content.*\bstring/i,
    without: { cacheMark: undefined },
  },
  'a system message': {
    named:
      /(system|developer)['"`]?[ _](role|prompt|message|instruction)|(role|support)\W+system|roles must alternate|only user and assistant|messages\.0\.role/i,
    without: { rejectsSystem: true },
    instead: "with its text in the user's",
  },
  max_tokens: {
    named: /max_tokens/,
    without: { capParameter: 'max_completion_tokens' },
    instead: 'with max_completion_tokens',
  },
  max_completion_tokens: {
    named: /max_completion_tokens/,
    without: { capParameter: 'max_tokens' },
    instead: 'with max_tokens',
  },
} satisfies Record<string, Part>;

export type PartName = keyof typeof PARTS;

/** A server that builds a prompt or a grammar from the request may fail with a 500 when it cannot. */
const CAN_CRASH: PartName[] = ['response_format json_schema', 'a system message'];
/** A key may be denied these. */
const CAN_BE_DENIED: PartName[] = ['response_format json_schema', 'logprobs', 'service_tier'];

function couldRefuse(error: APIError, part: PartName): boolean {
  // A cap that is only too large is no reason to try its other name.
  if (part.startsWith('max_') && !REJECTED.test(`${error.code} ${error.message}`)) return false;
  if (error.status === 403) return CAN_BE_DENIED.includes(part);
  if (error.status === 500 || error.status === 501) return CAN_CRASH.includes(part);
  return error.status === 400 || error.status === 422;
}

/** The first of the parts that were sent that an error names, and what to do without it. */
export function rejectionOf(error: unknown, sent: PartName[]) {
  if (!(error instanceof APIError) || isAboutTheText(error)) return undefined;
  const said = `${error.param ?? ''} ${error.message}`;
  const [first] = sent
    .filter((name) => couldRefuse(error, name))
    .map((name) => ({ name, at: said.search(PARTS[name].named) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at);
  if (!first) return undefined;
  const { without, instead = 'without it' }: Part = PARTS[first.name];
  return { without, words: `rejects ${first.name}, so its requests go ${instead}.` };
}
