/** The providers that speak OpenAI's API, and how each departs from it. */

import type { Endpoint } from '../../model.ts';

export interface Dialect {
  /** Its base URL, unless `urlVariable` gives another. */
  url?: string;
  urlVariable: string;
  /** Added to the variable's value where that names only a host, as the provider's own tools expect it to. */
  path?: string;
  keyVariables: string[];
  /** People run it themselves, so it needs no key. */
  selfHosted?: true;
  /** Its name in the price catalogue. */
  seller?: string;
  /** Default: `max_completion_tokens` for OpenAI's reasoning models, and `max_tokens` for all others. */
  capParameter?: 'max_tokens' | 'max_completion_tokens';
  /** The models that think unless they are told not to, besides OpenAI's. */
  thinks?: RegExp;
  /** The effort that a student is given, where its model would think. The first match counts. */
  studentEffort?: [RegExp, string][];
  /** Sent in place of `reasoning_effort: none`. */
  noThinking?: object;
  refusesTemperature?: RegExp;
  /** Its best kind of structured output. Default: `json_schema`. */
  format?: 'json_object' | 'text';
  noLogprobs?: true;
  /** It spreads requests over hosts with different prices, and takes a ceiling on them. */
  takesMaxPrice?: true;
  /** The models that cache a prompt only up to a `cache_control` mark. */
  takesCacheControl?: RegExp;
  /** It has OpenAI's Batch API, at half price. */
  batchApi?: true;
  /** It has the flex tier, at half price, for OpenAI's reasoning models. */
  flex?: true;
}

const CLAUDE_THINKS = /claude-[a-z]+-[5-9]/;
const CLAUDE_FIXED_TEMPERATURE = /claude-(opus-4[-.][7-9]|[a-z]+-[5-9])/;
const GEMINI_THINKS = /gemini-(2\.5|[3-9]|.*latest)/;
const GROK_THINKS = /grok-(?!2|3(-fast)?$|.*non-reasoning)/;
/** Their thinking is billed and the output cap does not bound it, whichever endpoint passes the request on. */
export const THINKS_BEYOND_CAP = GROK_THINKS;
const OPEN_THINKERS =
  /qwen3(?!.*(instruct|coder))|qwq|deepseek-(r1|v4)|gpt-oss|glm-(4\.[5-9]|[5-9])|magistral|minimax-m|smollm3|thinking|reason/;
const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'));

const OPENAI: Dialect = {
  url: 'https://api.openai.com/v1',
  urlVariable: 'OPENAI_BASE_URL',
  keyVariables: ['OPENAI_API_KEY'],
  seller: 'openai',
  batchApi: true,
  flex: true,
};

/** Patterns are matched against a model's name in lower case. */
export const DIALECTS: Record<string, Dialect> = {
  openai: OPENAI,
  azure: {
    urlVariable: 'AZURE_OPENAI_ENDPOINT',
    path: '/openai/v1',
    keyVariables: ['AZURE_OPENAI_API_KEY'],
    seller: 'azure',
    capParameter: 'max_completion_tokens',
    // A deployment can have any name, so all but the plainly older models get room to think.
    thinks: /^(?!gpt-[34])/,
    batchApi: true,
  },
  anthropic: {
    url: 'https://api.anthropic.com/v1',
    urlVariable: 'ANTHROPIC_BASE_URL',
    path: '/v1',
    keyVariables: ['ANTHROPIC_API_KEY'],
    seller: 'anthropic',
    thinks: CLAUDE_THINKS,
    refusesTemperature: CLAUDE_FIXED_TEMPERATURE,
    format: 'text',
    noLogprobs: true,
  },
  gemini: {
    url: 'https://generativelanguage.googleapis.com/v1beta/openai',
    urlVariable: 'GOOGLE_GEMINI_BASE_URL',
    path: '/v1beta/openai',
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    seller: 'google',
    thinks: GEMINI_THINKS,
    studentEffort: [
      [/2\.5-flash/, 'none'],
      [/./, 'low'],
    ],
    noLogprobs: true,
  },
  openrouter: {
    url: 'https://openrouter.ai/api/v1',
    urlVariable: 'OPENROUTER_BASE_URL',
    keyVariables: ['OPENROUTER_API_KEY'],
    seller: 'openrouter',
    capParameter: 'max_tokens',
    thinks: anyOf(CLAUDE_THINKS, GEMINI_THINKS, GROK_THINKS, OPEN_THINKERS),
    refusesTemperature: CLAUDE_FIXED_TEMPERATURE,
    takesMaxPrice: true,
    takesCacheControl: /^~?anthropic\//,
  },
  deepseek: {
    url: 'https://api.deepseek.com',
    urlVariable: 'DEEPSEEK_BASE_URL',
    keyVariables: ['DEEPSEEK_API_KEY'],
    seller: 'deepseek',
    thinks: /^(?!deepseek-chat)/,
    studentEffort: [[/^(?!deepseek-reasoner)/, 'none']],
    noThinking: { thinking: { type: 'disabled' } },
    format: 'json_object',
  },
  xai: {
    url: 'https://api.x.ai/v1',
    urlVariable: 'XAI_BASE_URL',
    keyVariables: ['XAI_API_KEY'],
    seller: 'x-ai',
    capParameter: 'max_completion_tokens',
    thinks: GROK_THINKS,
  },
  ollama: {
    url: 'http://127.0.0.1:11434/v1',
    urlVariable: 'OLLAMA_HOST',
    path: '/v1',
    keyVariables: ['OLLAMA_API_KEY'],
    selfHosted: true,
    // It ignores the other name, and would then have no cap.
    capParameter: 'max_tokens',
    thinks: /./,
    studentEffort: [
      [/gpt-oss/, 'low'],
      [/./, 'none'],
    ],
  },
  vllm: {
    url: 'http://127.0.0.1:8000/v1',
    urlVariable: 'VLLM_BASE_URL',
    path: '/v1',
    keyVariables: ['VLLM_API_KEY'],
    selfHosted: true,
    thinks: OPEN_THINKERS,
    studentEffort: [[/^(?!.*thinking).*(qwen3|glm|smollm3)/, 'none']],
    noThinking: { chat_template_kwargs: { enable_thinking: false } },
  },
};

export const dialectOf = ({ provider = 'openai' }: Endpoint): Dialect => DIALECTS[provider] ?? OPENAI;
