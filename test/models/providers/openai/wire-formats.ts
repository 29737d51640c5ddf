/**
 * A fake of each provider that speaks OpenAI's API, written from its documentation and from errors that its
 * users have published. It shares nothing with the product's table of them. Errors' wording is approximate.
 */
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { listenOnLoopback, stopServer } from '../../../support/aws-servers.ts';
import { promptOf } from '../../../support/fake-provider.ts';

export const GOOD_KEY = 'key-0123456789abcdef';

const openAi = (status, code, message, type = 'invalid_request_error') => [
  status,
  { error: { message, type, param: null, code } },
];
const google = (code, status, message) => [code, [{ error: { code, message, status } }]];
const router = (code, message, metadata?) => [code, { error: { code, message, metadata } }];
const xai = (status, code, error) => [status, { code, error }];
const vllm = (code, type, message) => [code, { object: 'error', message, type, param: null, code }];

/**
 * `root` is what a user puts in `variables[0]`, and `path` is where chat is served. `caps` are the names of the
 * cap that it reads, and `refuses` gives its answer to a request that it does not take.
 */
export const WIRE_FORMATS = {
  openai: {
    variables: ['OPENAI_BASE_URL', 'OPENAI_API_KEY'],
    root: '/v1',
    path: '/v1',
    logprobs: true,
    errors: {
      bad_key: openAi(401, 'invalid_api_key', 'Incorrect API key provided.'),
      unknown_model: openAi(404, 'model_not_found', 'The model `other` does not exist.'),
      prompt_too_long: openAi(400, 'context_length_exceeded', 'Your input exceeds the context window.'),
      rate_limited: openAi(429, 'rate_limit_exceeded', 'Rate limit reached on requests per min.', 'requests'),
      quota_exhausted: openAi(
        429,
        'insufficient_quota',
        'You exceeded your current quota.',
        'insufficient_quota',
      ),
      provider_error: openAi(500, null, 'The server had an error.', 'server_error'),
    },
  },
  azure: {
    variables: ['AZURE_OPENAI_ENDPOINT', 'AZURE_OPENAI_API_KEY'],
    root: '/',
    path: '/openai/v1',
    logprobs: true,
    refuses: (body) =>
      'max_tokens' in body && openAi(400, 'unsupported_parameter', "Unsupported parameter: 'max_tokens'."),
    errors: {
      bad_key: [401, { error: { code: '401', message: 'Access denied due to invalid subscription key.' } }],
      unknown_model: [
        404,
        {
          error: {
            code: 'DeploymentNotFound',
            message: 'The API deployment for this resource does not exist.',
          },
        },
      ],
      prompt_too_long: openAi(
        400,
        'context_length_exceeded',
        "This model's maximum context length is 250 tokens.",
      ),
      rate_limited: [
        429,
        { error: { code: '429', message: 'Requests have exceeded call rate limit of your tier.' } },
      ],
      filtered: openAi(400, 'content_filter', 'The response was filtered due to the prompt.', null),
    },
  },
  anthropic: {
    variables: ['ANTHROPIC_BASE_URL', 'ANTHROPIC_API_KEY'],
    path: '/v1',
    errors: {
      bad_key: openAi(401, 'authentication_error', 'Invalid Anthropic API Key'),
      unknown_model: openAi(404, 'not_found_error', 'model: other'),
      prompt_too_long: openAi(400, 'invalid_request_error', 'prompt is too long: 260 tokens > 250 maximum'),
      rate_limited: openAi(
        429,
        'rate_limit_error',
        'This request would exceed the rate limit for your organization.',
      ),
      quota_exhausted: openAi(
        400,
        'invalid_request_error',
        'Your credit balance is too low to access the Anthropic API.',
      ),
      provider_error: openAi(529, 'overloaded_error', 'Overloaded'),
    },
  },
  gemini: {
    variables: ['GOOGLE_GEMINI_BASE_URL', 'GEMINI_API_KEY'],
    path: '/v1beta/openai',
    refuses: (body) =>
      body.logprobs && google(400, 'INVALID_ARGUMENT', 'Logprobs is not enabled for this model'),
    errors: {
      bad_key: google(400, 'INVALID_ARGUMENT', 'API key not valid. Please pass a valid API key.'),
      unknown_model: google(404, 'NOT_FOUND', 'models/other is not found for API version v1main'),
      prompt_too_long: google(
        400,
        'INVALID_ARGUMENT',
        'The input token count (260) exceeds the maximum number of tokens allowed (250).',
      ),
      rate_limited: google(
        429,
        'RESOURCE_EXHAUSTED',
        'You exceeded your current quota, please check your plan and billing details. Please retry in 13.5s.',
      ),
      provider_error: google(503, 'UNAVAILABLE', 'The model is overloaded.'),
    },
  },
  openrouter: {
    variables: ['OPENROUTER_BASE_URL', 'OPENROUTER_API_KEY'],
    root: '/api/v1',
    path: '/api/v1',
    logprobs: true,
    errors: {
      bad_key: router(401, 'No auth credentials found'),
      unknown_model: router(400, 'other is not a valid model ID'),
      prompt_too_long: router(400, "This endpoint's maximum context length is 250 tokens."),
      rate_limited: [
        200,
        router(429, 'Provider returned error', { raw: 'It is temporarily rate-limited upstream.' })[1],
      ],
      quota_exhausted: router(402, 'Insufficient credits.'),
      filtered: router(403, 'Your input was rejected.', {
        reasons: ['violence'],
        flagged_input: 'my credit is used up',
      }),
      provider_error: [200, router(502, 'Provider returned error')[1]],
    },
  },
  deepseek: {
    variables: ['DEEPSEEK_BASE_URL', 'DEEPSEEK_API_KEY'],
    path: '',
    caps: ['max_tokens'],
    logprobs: true,
    refuses(body) {
      const refused = (message) => openAi(400, 'invalid_request_error', message);
      if (body.reasoning_effort === 'none') return refused('reasoning_effort: unknown variant `none`');
      if (body.response_format?.type === 'json_schema')
        return refused('This response_format type is unavailable now');
      return (
        body.response_format &&
        !/json/i.test(promptOf(body)) &&
        refused("Prompt must contain the word 'json'")
      );
    },
    errors: {
      bad_key: openAi(401, 'invalid_request_error', 'Authentication Fails', 'authentication_error'),
      unknown_model: openAi(400, 'invalid_request_error', 'Model Not Exist'),
      prompt_too_long: openAi(
        400,
        'invalid_request_error',
        "This model's maximum context length is 250 tokens.",
      ),
      quota_exhausted: openAi(402, 'invalid_request_error', 'Insufficient Balance', 'unknown_error'),
      filtered: openAi(400, 'invalid_request_error', 'Content Exists Risk'),
      provider_error: [
        200,
        { choices: [{ message: { content: 'ye' }, finish_reason: 'insufficient_system_resource' }] },
      ],
    },
  },
  xai: {
    variables: ['XAI_BASE_URL', 'XAI_API_KEY'],
    root: '/v1',
    path: '/v1',
    errors: {
      bad_key: xai(400, 'Client specified an invalid argument', 'Incorrect API key provided: ke***ef.'),
      unknown_model: xai(404, 'Some requested entity was not found', 'The model other does not exist.'),
      prompt_too_long: xai(
        400,
        'Client specified an invalid argument',
        "This model's maximum prompt length is 250 but the request contains 260 tokens.",
      ),
      rate_limited: xai(429, 'Some resource has been exhausted', 'Too many requests for your team.'),
      quota_exhausted: xai(
        429,
        'Some resource has been exhausted',
        'Your team has either used all available credits or reached its monthly spending limit.',
      ),
    },
  },
  ollama: {
    variables: ['OLLAMA_HOST'],
    path: '/v1',
    caps: ['max_tokens'],
    logprobs: true,
    refuses: ({ reasoning_effort = 'none' }) =>
      reasoning_effort !== 'none' && openAi(400, null, '"yes" does not support thinking'),
    errors: {
      unknown_model: openAi(404, null, "model 'other' not found", 'not_found_error'),
      prompt_too_long: openAi(400, null, 'the input length exceeds the context length'),
      provider_error: openAi(503, null, 'server busy, please try again.', 'api_error'),
    },
  },
  vllm: {
    variables: ['VLLM_BASE_URL', 'VLLM_API_KEY'],
    root: '/v1',
    path: '/v1',
    logprobs: true,
    errors: {
      bad_key: [401, { error: 'Unauthorized' }],
      unknown_model: vllm(404, 'NotFoundError', 'The model `other` does not exist.'),
      prompt_too_long: vllm(400, 'BadRequestError', "This model's maximum context length is 250 tokens."),
      provider_error: vllm(500, 'InternalServerError', 'EngineCore encountered an issue.'),
    },
  },
};

function answer(format, request, body) {
  const { path, variables, errors, refuses, caps = ['max_tokens', 'max_completion_tokens'] } = format;
  if (request.url !== `${path}/chat/completions`) return [404, { detail: 'Not Found' }];
  if (request.headers.authorization !== `Bearer ${variables[1] ? GOOD_KEY : 'none'}`) return errors.bad_key;
  if (body.model !== 'yes') return errors.unknown_model;
  const prompt = promptOf(body);
  const refusal = refuses?.(body) || errors[/Fail with (\w+)/.exec(prompt)?.[1]];
  if (refusal) return refusal;
  if (prompt.length >= 1000) return errors.prompt_too_long;

  const tokens = ['ye', 's'].slice(0, caps.map((name) => body[name]).find(Boolean));
  const given = format.logprobs && body.logprobs;
  const choice = {
    index: 0,
    message: { role: 'assistant', content: tokens.join('') },
    finish_reason: tokens.length < 2 ? 'length' : 'stop',
    logprobs: given ? { content: tokens.map((token) => ({ token, logprob: -0.5 })) } : null,
  };
  const usage = { prompt_tokens: 12, completion_tokens: tokens.length, total_tokens: 12 + tokens.length };
  return [200, { object: 'chat.completion', choices: [choice], usage }];
}

/** Serves the model `yes` on a loopback port, and gives the variables that a user would set to reach it. */
export async function startWireFormat(provider) {
  const format = WIRE_FORMATS[provider];
  const server = createServer(async (request, response) => {
    const [status, body] = answer(format, request, await json(request));
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  onTestFinished(() => stopServer(server));
  const [url, key] = format.variables;
  return { [url]: (await listenOnLoopback(server)) + (format.root ?? ''), ...(key && { [key]: GOOD_KEY }) };
}
