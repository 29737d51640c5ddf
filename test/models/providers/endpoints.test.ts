/** Where a name and a key go. These URLs are only compared: no request is sent. */
import { expect, test } from 'vitest';
import { awsSetup } from '../../../lib/hosts/aws/setup.ts';
import { describeEndpoints, describeSettings } from '../../../lib/hosts/cdk/settings.ts';
import { Config } from '../../../lib/models/config.ts';
import { FREE } from '../../../lib/models/prices.ts';
import { chooseModel } from '../../../lib/models/providers/choose.ts';
import { Endpoints } from '../../../lib/models/providers/endpoints.ts';

const KEYS = Object.fromEntries(
  ['OPENAI', 'AZURE_OPENAI', 'ANTHROPIC', 'GEMINI', 'OPENROUTER', 'DEEPSEEK', 'XAI', 'LAB'].map((name) => [
    `${name}_API_KEY`,
    name,
  ]),
);

async function resolve(name, env = {}, settings = {}) {
  const config = Config.parse(settings);
  const endpoints = new Endpoints(config, { ...KEYS, ...env });
  const wanted = { name, prices: new Map([[name, FREE]]) };
  const { model, warnings } = await chooseModel('student', wanted, { config, endpoints });
  return { where: [model.endpoint.baseUrl, model.id, endpoints.keyFor(model.endpoint)], warnings };
}
const whereIs = async (...choice) => (await resolve(...choice)).where;

test.each([
  ['openai/gpt-5', 'https://api.openai.com/v1', 'gpt-5', 'OPENAI'],
  ['anthropic/claude-haiku-4-5', 'https://api.anthropic.com/v1', 'claude-haiku-4-5', 'ANTHROPIC'],
  ['gemini/m', 'https://generativelanguage.googleapis.com/v1beta/openai', 'm', 'GEMINI'],
  ['openrouter/anthropic/m:free', 'https://openrouter.ai/api/v1', 'anthropic/m:free', 'OPENROUTER'],
  ['deepseek/m', 'https://api.deepseek.com', 'm', 'DEEPSEEK'],
  ['xai/m', 'https://api.x.ai/v1', 'm', 'XAI'],
  ['ollama/qwen3:4b', 'http://127.0.0.1:11434/v1', 'qwen3:4b', undefined],
  ['vllm/Qwen/Qwen3-4B', 'http://127.0.0.1:8000/v1', 'Qwen/Qwen3-4B', undefined],
  ['constructor/m', 'https://api.openai.com/v1', 'constructor/m', 'OPENAI'],
])('%s needs no config', async (name, ...where) => expect(await whereIs(name)).toEqual(where));

test.each([
  ['azure/m', 'AZURE_OPENAI_ENDPOINT', 'https://acme.example/', 'https://acme.example/openai/v1'],
  ['azure/m', 'AZURE_OPENAI_ENDPOINT', 'https://acme.example/openai/v1/', 'https://acme.example/openai/v1'],
  ['anthropic/m', 'ANTHROPIC_BASE_URL', 'https://proxy.example/claude', 'https://proxy.example/claude/v1'],
  ['ollama/m', 'OLLAMA_HOST', '0.0.0.0', 'http://127.0.0.1:11434/v1'],
  ['ollama/m', 'OLLAMA_HOST', 'box:1234', 'http://box:1234/v1'],
  ['ollama/m', 'OLLAMA_HOST', '[::1]', 'http://[::1]:11434/v1'],
  ['ollama/m', 'OLLAMA_HOST', 'https://box.example', 'https://box.example/v1'],
  ['vllm/m', 'VLLM_BASE_URL', 'http://box:9/v1', 'http://box:9/v1'],
])('%s with %s=%s', async (name, variable, value, url) =>
  expect((await whereIs(name, { [variable]: value }))[0]).toBe(url),
);

test.each([
  ['azure/m', {}, 'Set AZURE_OPENAI_ENDPOINT'],
  ['azure/m', { AZURE_OPENAI_ENDPOINT: 'acme' }, 'AZURE_OPENAI_ENDPOINT: expected an http(s) URL'],
  [
    'azure/m',
    { AZURE_OPENAI_ENDPOINT: 'https://a.example', AZURE_OPENAI_API_KEY: '' },
    'Set AZURE_OPENAI_API',
  ],
  ['anthropic/m', { ANTHROPIC_API_KEY: ' ' }, 'Set ANTHROPIC_API_KEY'],
])('%s with %j says what to set', (name, env, fix) => expect(resolve(name, env)).rejects.toThrow(fix));

test.each(['anthropic/claude', 'openai/gpt-5', 'deepseek/deepseek-chat', 'ollama/m', 'Qwen/Qwen3-4B'])(
  '%s still goes whole to a default endpoint with a URL of its own, and to one that the config gives it',
  async (name) => {
    const baseUrl = 'https://gateway.example/v1';
    // The first release could name an endpoint after a provider, and that drew no model to it.
    const endpoints = { anthropic: { baseUrl: 'https://other.example/v1' }, lab: { baseUrl } };
    const places = [
      await whereIs(name, { OPENAI_BASE_URL: baseUrl }, { endpoints }),
      await whereIs(name, {}, { endpoints: { default: { baseUrl } } }),
      await whereIs(name, {}, { endpoints, models: { [name]: { endpoint: 'lab' } } }),
    ];
    expect(places).toEqual(['OPENAI', 'OPENAI', undefined].map((key) => [baseUrl, name, key]));
  },
);

test('a name that may have been meant for its provider says where it goes, and listing the provider sends it there', async () => {
  const env = { OPENAI_BASE_URL: 'https://gateway.example/v1' };
  expect((await resolve('anthropic/m', env)).warnings).toEqual([expect.stringContaining('gateway.example')]);
  expect(
    (await resolve('anthropic/m', { OPENAI_BASE_URL: 'https://openrouter.ai/api/v1' })).warnings,
  ).toEqual([]);
  for (const endpoints of [{ anthropic: {} }, { claude: { provider: 'anthropic' } }]) {
    const where = ['https://api.anthropic.com/v1', 'm', 'ANTHROPIC'];
    expect(await resolve('anthropic/m', env, { endpoints })).toEqual({ where, warnings: [] });
  }
});

test("a provider's usual key goes only to its usual URL", async () => {
  const lab = { provider: 'anthropic', baseUrl: 'https://lab.example/v1' };
  expect(await whereIs('anthropic/m', {}, { endpoints: { lab } })).toEqual([lab.baseUrl, 'm', undefined]);
  const keyed = { lab: { ...lab, apiKeyEnv: 'LAB_API_KEY' } };
  expect(await whereIs('anthropic/m', {}, { endpoints: keyed })).toEqual([lab.baseUrl, 'm', 'LAB']);
  const asDefault = { endpoints: { default: { provider: 'xai' } } };
  expect(await whereIs('m', { OPENAI_BASE_URL: lab.baseUrl }, asDefault)).toEqual([
    'https://api.x.ai/v1',
    'm',
    'XAI',
  ]);
  const moved = new Endpoints(Config.parse({}), KEYS);
  expect(() => moved.keyFor({ name: 'xai', baseUrl: lab.baseUrl })).toThrow('XAI_BASE_URL now gives');
});

test('a deployment serves the providers that it lists, and no others', async () => {
  const endpoints = describeEndpoints(
    { claude: { provider: 'anthropic', secret: { secretName: 'key' } } },
    'eu-west-1',
  );
  expect(endpoints.claude).toEqual({
    provider: 'anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    secretId: 'key',
  });
  const { choices } = describeSettings(
    { models: { 'anthropic/claude-haiku-4-5': { maxOutputTokens: 9 } } },
    endpoints,
  );
  const setup = awsSetup({ endpoints, choices });
  const choose = (name) => chooseModel('student', { name, prices: new Map() }, setup);
  expect((await choose('anthropic/claude-haiku-4-5')).model).toMatchObject({
    id: 'claude-haiku-4-5',
    endpoint: { name: 'claude', provider: 'anthropic' },
    price: { input: 1, output: 5 },
  });
  await expect(choose('ollama/m')).rejects.toThrow('The deployment has no endpoint "ollama"');
});
