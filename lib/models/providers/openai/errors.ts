import { APIError } from 'openai';
import { messageOf } from '../../../errors.ts';
import { WITHOUT_BATCHES } from '../../batches.ts';
import type { ChatRequest } from '../../chat.ts';
import { type Reach, RequestError } from '../../errors.ts';
import { type Model, nameInConfig } from '../../model.ts';

const QUOTA = /insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_exceeded/;
const PAST_CONTEXT = /context[_ ](length|window|size)/i;
const TOO_LONG = /string_above_max_length|too (long|large)|too many tokens/i;
const BAD_KEY = /api[_ ]key.{0,20}(invalid|not valid)|(invalid|incorrect)[_ ]api[_ ]key/i;
const FILTERED = /content_filter|content_policy|invalid_prompt|content management policy/i;
const NO_MODEL = /model_not_found|(unknown|invalid|no such) model|model.{0,100}(not found|does not exist)/i;
const REJECTED = /unsupported|not support|unknown|unrecognized|not permitted|not allowed/i;
const PARAMETERS = ['max_tokens', 'max_completion_tokens', 'temperature', 'reasoning_effort'];
/** The connection was never made, so the provider has nothing to bill. */
const NEVER_SENT =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT|ERR_INVALID_URL|EPROTO|bad port)|CERT|ERR_SSL_WRONG/;

function causesOf(error: unknown): string[] {
  if (!(error instanceof Error)) return [];
  return [...causesOf(error.cause), (error as NodeJS.ErrnoException).code ?? error.message].map(String);
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const seconds = headers?.get('retry-after') ?? '';
  const readings = [
    Number.parseFloat(headers?.get('retry-after-ms') ?? ''),
    seconds === '' ? Number.NaN : Number(seconds) * 1000,
    Date.parse(seconds) - Date.now(),
  ];
  return readings.find((ms) => ms >= 0);
}

/** The error that the SDK would have thrown for this response. */
export function apiErrorOf({ status, headers, text }: { status: number; headers: object; text: string }) {
  const fields = new Headers(Object.entries(headers).map(([name, value]) => [name, `${value}`]));
  try {
    return APIError.generate(status, JSON.parse(text), undefined, fields);
  } catch {
    return APIError.generate(status, undefined, text, fields);
  }
}

/** The parameter of ours that an error says the model does not take. */
export function rejectedParameter(error: unknown, request?: ChatRequest): string | undefined {
  if (!(error instanceof APIError) || ![400, 403, 422].includes(error.status)) return undefined;
  const said = `${error.param} ${error.message}`;
  // Servers turn these two down in many wordings, and OpenAI answers 403 for logprobs. Naming one is enough.
  if (request?.schema && /response_format|json_schema/.test(said)) return 'response_format';
  if (request?.logprobs && /logprobs/i.test(said)) return 'logprobs';
  if (error.status === 403 || !REJECTED.test(`${error.code} ${error.message}`)) return undefined;
  return said.split(/\W+/).find((word) => PARAMETERS.includes(word));
}

function explainSilence(error: unknown, { endpoint }: Model, hide: (text: string) => string): RequestError {
  const causes = causesOf(error);
  const cause = causes.find((text) => NEVER_SENT.test(text));
  if (cause) {
    const message = `Cannot reach ${endpoint.baseUrl} (${cause}). Check the URL, and that the server is up.`;
    return new RequestError('unreachable', message, { reach: 'moment', charge: 'nothing' });
  }
  const facts = { reach: 'moment', charge: 'unknown' } as const;
  if (causes.some((text) => /abort|timeout|timed out|^20$/i.test(text))) {
    const message = `No reply from ${endpoint.baseUrl} in time; endpoints.${endpoint.name}.timeoutSeconds sets the wait.`;
    return new RequestError('timeout', message, facts);
  }
  const message = `The connection to ${endpoint.baseUrl} broke (${hide(causes[0] ?? messageOf(error))}).`;
  return new RequestError('connection_lost', message, facts);
}

/** Turns what a request threw into what it means for the call, the bill and the user. */
export function explainFailure(error: unknown, model: Model, hide: (text: string) => string): RequestError {
  if (!(error instanceof APIError) || error.status === undefined) return explainSilence(error, model, hide);
  const { status } = error;
  const { name, baseUrl } = model.endpoint;
  const said = /^\d+ \s*</.test(error.message)
    ? `${status} and a web page`
    : hide(error.message).slice(0, 300);
  const signs = `${error.type} ${error.code} ${said}`;
  const failure = (code: string, reach: Reach, fix: string) =>
    new RequestError(code, `${baseUrl} answered "${said}". ${fix}`.trim(), {
      reach,
      // A gateway can fail after the model has done the work.
      charge: status >= 500 || status === 408 ? 'unknown' : 'nothing',
      retryAfterMs: retryAfterMs(error.headers),
    });

  if (status === 402 || QUOTA.test(signs)) {
    return failure(
      'quota_exhausted',
      'run',
      'Add credit or raise the spending limit with the provider, then resume.',
    );
  }
  if (status === 429) {
    if (/request too large/i.test(said)) return failure('prompt_too_long', 'prompt', 'Shorten the text.');
    return failure(
      'rate_limited',
      'moment',
      `Lower --concurrency, or set endpoints.${name}.requestsPerMinute.`,
    );
  }
  if (status >= 500 || status === 408 || status === 409) return failure('provider_error', 'moment', '');
  if (status !== 401 && FILTERED.test(signs)) return failure('filtered', 'prompt', '');
  // Before the parameters: vLLM blames max_tokens for a prompt that leaves it no room.
  if (PAST_CONTEXT.test(signs)) return failure('prompt_too_long', 'prompt', 'Shorten the text.');
  if (NO_MODEL.test(signs) || status === 404) {
    const fix = `Check that it serves a model named "${model.id}" (--teacher, --student), and that the URL is right (most end in /v1).`;
    return failure('unknown_model', 'run', fix);
  }
  // An ordinary request is sent again without these. A batch's lines cannot be.
  if (/^(response_format|logprobs)$/.test(error.param ?? ''))
    return failure('rejected_parameter', 'run', WITHOUT_BATCHES);
  if (status === 401 || status === 403 || BAD_KEY.test(signs)) {
    const variable =
      name === 'default' ? 'OPENAI_API_KEY' : `the variable that endpoints.${name}.apiKeyEnv names`;
    return failure('bad_key', 'run', `Put a key that may use ${model.id} in ${variable}, then resume.`);
  }
  if (PARAMETERS.includes(error.param ?? '') || REJECTED.test(`${error.code}`) || rejectedParameter(error)) {
    const fix = `Set maxOutputTokens or reasoningEffort for ${nameInConfig(model)} under models: in thinksteps.config.yaml.`;
    return failure('rejected_parameter', 'run', fix);
  }
  if (status === 413 || TOO_LONG.test(signs))
    return failure('prompt_too_long', 'prompt', 'Shorten the text.');
  return failure('bad_request', 'prompt', '');
}
