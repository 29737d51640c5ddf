/** What each provider is sent for its own models. The bodies are built, and not sent. */
import { expect, test } from 'vitest';
import { requestFor } from '../../../../lib/models/client/request.ts';
import { Config } from '../../../../lib/models/config.ts';
import { parsePrice } from '../../../../lib/models/prices.ts';
import { chooseModel } from '../../../../lib/models/providers/choose.ts';
import { Endpoints } from '../../../../lib/models/providers/endpoints.ts';
import { chatBody } from '../../../../lib/models/providers/openai/parameters.ts';
import { question } from '../../harness.ts';

function choose(name, { role = 'student', env = {}, flex } = {}) {
  const config = Config.parse({});
  const endpoints = new Endpoints(config, { AZURE_OPENAI_ENDPOINT: 'https://acme.example', ...env });
  return chooseModel(
    role,
    { name, prices: new Map([parsePrice(`${name}=1/4`)]), flex },
    { config, endpoints },
  );
}

async function bodyFor(name, asked = question('Well?'), options = {}) {
  const { model } = await choose(name, options);
  return chatBody(model, requestFor(model, options.role ?? 'student', asked));
}

const PLAIN = { max_tokens: 50, temperature: 0 };

test.each([
  ['azure/gpt-6-luna', { max_completion_tokens: 50, temperature: 0, reasoning_effort: 'none' }],
  ['azure/tickets-prod', { max_completion_tokens: 2048, temperature: 0 }],
  ['anthropic/claude-haiku-4-5', PLAIN],
  ['anthropic/claude-sonnet-5', { max_tokens: 2048 }],
  ['gemini/gemini-2.5-flash-lite', { ...PLAIN, reasoning_effort: 'none' }],
  ['gemini/gemini-3.5-flash', { max_tokens: 2048, temperature: 0, reasoning_effort: 'low' }],
  ['openrouter/openai/gpt-5', { max_tokens: 2048, provider: { max_price: { prompt: 1, completion: 4 } } }],
  ['deepseek/deepseek-v4-flash', { ...PLAIN, thinking: { type: 'disabled' } }],
  ['deepseek/deepseek-chat', PLAIN],
  ['xai/grok-4-fast-non-reasoning', { max_completion_tokens: 50, temperature: 0 }],
  ['ollama/qwen3:4b', { ...PLAIN, reasoning_effort: 'none' }],
  ['vllm/Qwen/Qwen3-4B', { ...PLAIN, chat_template_kwargs: { enable_thinking: false } }],
  ['vllm/meta-llama/Llama-3.1-8B', PLAIN],
])('the student %s is sent %j', async (name, expected) => {
  const { model, messages, ...parameters } = await bodyFor(name);
  expect(parameters).toEqual(expected);
});

test("a gateway's openai/gpt-5 is asked as gpt-5 is", async () => {
  const options = { role: 'teacher', env: { OPENAI_BASE_URL: 'https://gateway.example/v1' } };
  const [prefixed, bare] = [
    await bodyFor('openai/gpt-5', undefined, options),
    await bodyFor('gpt-5', undefined, options),
  ];
  expect(prefixed).toEqual({ ...bare, model: 'openai/gpt-5', max_completion_tokens: 8242 });
});

test.each([
  ['xai/m', 'Well?', 'json_schema'],
  ['deepseek/m', 'Reply with JSON.', 'json_object'],
  ['deepseek/m', 'Well?', undefined],
  ['anthropic/m', 'Reply with JSON.', undefined],
])('%s, asked %j with a schema, is sent the format %s', async (name, text, type) => {
  const body = await bodyFor(name, question(text, { schema: { type: 'object' } }));
  expect(body.response_format?.type).toBe(type);
});

test('a model whose reasoning has no bound is warned of before the run', async () => {
  for (const name of ['xai/grok-4.5', 'openrouter/x-ai/grok-4.5', 'grok-4.5'])
    expect((await choose(name)).warnings).toEqual([expect.stringContaining('can pass the budget')]);
  expect((await choose('xai/grok-4-fast-non-reasoning')).warnings).toEqual([]);
});

const LONG = 'A step. '.repeat(600);
const following = (steps, text) => ({
  messages: [
    { role: 'system', content: steps },
    { role: 'user', content: text },
  ],
  replyTokens: 50,
});
const EXPLICIT = { mode: 'explicit' };

test.each([
  ['gpt-6-luna', LONG, 'Hi', { prompt_cache_breakpoint: EXPLICIT }, EXPLICIT],
  ['gpt-6-luna', 'A step.', LONG, undefined, EXPLICIT],
  ['gpt-6-luna', 'A step.', 'Hi', undefined, undefined],
  ['gpt-5.4', LONG, 'Hi', undefined, undefined],
  ['openrouter/anthropic/claude-sonnet-5', LONG, 'Hi', { cache_control: { type: 'ephemeral' } }, undefined],
  ['anthropic/claude-sonnet-5', LONG, 'Hi', undefined, undefined],
])('%s caches only a long system message (%#)', async (name, steps, text, mark, options) => {
  const { messages, prompt_cache_options } = await bodyFor(name, following(steps, text));
  const system = mark ? [{ type: 'text', text: steps, ...mark }] : steps;
  expect([messages.map(({ content }) => content), prompt_cache_options]).toEqual([[system, text], options]);
});

test('the flex tier is asked of the models that have it, and the others say so', async () => {
  expect((await bodyFor('gpt-6-luna', undefined, { flex: true })).service_tier).toBe('flex');
  for (const name of ['gpt-4o', 'gemini/gemini-3.5-flash']) {
    expect((await bodyFor(name, undefined, { flex: true })).service_tier).toBeUndefined();
    expect((await choose(name, { flex: true })).warnings).toEqual([expect.stringContaining('no flex tier')]);
  }
});
