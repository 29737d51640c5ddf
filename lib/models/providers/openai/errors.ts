import { APIError } from 'openai';
import { type Reach, RequestError } from '../../errors.ts';
import { type Model, nameInConfig } from '../../model.ts';
import { explainSilence } from '../../silence.ts';
import { dialectOf } from './dialects.ts';

const QUOTA = new RegExp(
  [
    'insufficient[_ ](quota|balance|credit|funds)|(spend|usage)_limit_exceeded|billing[_ ]hard[_ ]limit',
    '(credits?|balance).{0,30}(too low|used up|exhausted|depleted|insufficient)',
    '(out of|used all|used up|not enough).{0,20}credit|reached.{0,30}(spending|api usage) limit|key limit exceeded',
  ].join('|'),
  'i',
);
const PAST_CONTEXT =
  /context[_ ](length|window|size)|maximum (prompt|model) length|input token count.{0,30}exceeds/i;
const TOO_LONG = /string_above_max_length|too (long|large)|too many tokens/i;
const BAD_KEY = /api[_ ]key.{0,20}(invalid|not valid)|(invalid|incorrect)[_ ]api[_ ]key/i;
const FILTERED =
  /content_filter|content[_ ](management )?policy|invalid_prompt|moderation|was flagged|guardrail|content exists risk/i;
const NO_MODEL =
  /model_not_found|(unknown|invalid|no such) model|not a valid model|model.{0,100}(not found|not exist)/i;
export const REJECTED = /unsupported|not support|unknown|unrecognized|not permitted|not allowed/i;
const PARAMETERS = ['max_tokens', 'max_completion_tokens', 'temperature', 'reasoning_effort'];

function retryAfterMs({ headers, message }: APIError): number | undefined {
  const seconds = headers?.get('retry-after') ?? '';
  const readings = [
    Number.parseFloat(headers?.get('retry-after-ms') ?? ''),
    seconds === '' ? Number.NaN : Number(seconds) * 1000,
    Date.parse(seconds) - Date.now(),
    // Gemini says it only in words.
    Number(/retry in ([\d.]+)s/.exec(message)?.[1]) * 1000,
  ];
  return readings.find((ms) => ms >= 0);
}

const signsOf = ({ type, code, message }: APIError) => `${type} ${code} ${message}`;

/** Such an error may quote the user's text, so none of its other words can be trusted. */
export const isAboutTheText = (error: APIError): boolean =>
  FILTERED.test(signsOf(error)) || PAST_CONTEXT.test(signsOf(error));

function keyVariable({ endpoint }: Model): string {
  const usual = endpoint.name === 'default' || endpoint.name === endpoint.provider;
  return (
    (usual && dialectOf(endpoint).keyVariables[0]) ||
    `the variable that endpoints.${endpoint.name}.apiKeyEnv names`
  );
}

/** Turns what a request threw into what it means for the call, the bill and the user. */
export function explainFailure(error: unknown, model: Model, hide: (text: string) => string): RequestError {
  if (!(error instanceof APIError) || error.status === undefined) return explainSilence(error, model, hide);
  const { status } = error;
  const { name, baseUrl } = model.endpoint;
  const said = /^\d+ \s*</.test(error.message)
    ? `${status} and a web page`
    : hide(error.message).slice(0, 300);
  const signs = signsOf(error);
  const failure = (code: string, reach: Reach, fix: string) =>
    new RequestError(code, `${baseUrl} answered "${said}". ${fix}`.trim(), {
      reach,
      // A gateway can fail after the model has done the work.
      charge: status >= 500 || status === 408 ? 'unknown' : 'nothing',
      retryAfterMs: retryAfterMs(error),
    });

  // OpenRouter answers 402 while the calls in flight could cost more than the balance, and that passes.
  const isPassing =
    status === 402 && error.type === 'openrouter_in_flight_budget' && error.headers?.has('retry-after');
  if (!isPassing && (status === 402 || (QUOTA.test(signs) && !isAboutTheText(error)))) {
    return failure(
      'quota_exhausted',
      'run',
      'Add credit or raise the spending limit with the provider, then resume.',
    );
  }
  if (status === 429 || isPassing) {
    if (model.flex && /resource[_ ]unavailable/i.test(signs))
      return failure(
        'rate_limited',
        'moment',
        'The flex tier is full. Resume later, or run again without --flex.',
      );
    if (/request too large/i.test(said)) return failure('prompt_too_long', 'prompt', 'Shorten the text.');
    return failure(
      'rate_limited',
      'moment',
      `Lower --concurrency, or set endpoints.${name}.requestsPerMinute.`,
    );
  }
  if (status >= 500 || status === 408 || status === 409) return failure('provider_error', 'moment', '');
  if (status !== 401 && status !== 404 && FILTERED.test(signs)) return failure('filtered', 'prompt', '');
  // Before the parameters: vLLM blames max_tokens for a prompt that leaves it no room.
  if (PAST_CONTEXT.test(signs)) return failure('prompt_too_long', 'prompt', 'Shorten the text.');
  if (status === 404 && /max.price/i.test(signs)) {
    const fix = `No host serves it at the price that the budget counts. Give a higher one: --price ${nameInConfig(model)}=IN/OUT.`;
    return failure('unknown_price', 'run', fix);
  }
  if (NO_MODEL.test(signs) || status === 404) {
    const fix = `Check that it serves a model named "${model.id}" (--teacher, --student), and that the URL is right (most end in /v1).`;
    return failure('unknown_model', 'run', fix);
  }
  if (status === 401 || status === 403 || BAD_KEY.test(signs)) {
    return failure(
      'bad_key',
      'run',
      `Put a key that may use ${model.id} in ${keyVariable(model)}, then resume.`,
    );
  }
  const refusesCap = /max_(completion_)?tokens/.test(signs) && REJECTED.test(signs);
  if (PARAMETERS.includes(error.param ?? '') || REJECTED.test(`${error.code}`) || refusesCap) {
    const fix = `Set maxOutputTokens or reasoningEffort for ${nameInConfig(model)} under models: in thinksteps.config.yaml.`;
    return failure('rejected_parameter', 'run', fix);
  }
  if (status === 413 || TOO_LONG.test(signs))
    return failure('prompt_too_long', 'prompt', 'Shorten the text.');
  return failure('bad_request', 'prompt', '');
}
