import { expect, onTestFinished, test } from 'vitest';
import { outputCap } from '../../../lib/models/client/request.ts';
import { Config } from '../../../lib/models/config.ts';
import { costOf, worstCost } from '../../../lib/models/cost.ts';
import { parsePrice } from '../../../lib/models/prices.ts';
import { chooseModel } from '../../../lib/models/providers/choose.ts';
import { Endpoints } from '../../../lib/models/providers/endpoints.ts';
import { connectProviders, PROVIDERS, providerOf } from '../../../lib/models/providers/index.ts';
import { startProvider } from '../../support/fake-provider.ts';
import { clientHarness, question } from '../harness.ts';

const HOSTED = { OPENAI_API_KEY: 'sk-unused-0123456789' };

function choose(role, { name, env = HOSTED, prices = [], settings = {} } = {}) {
  const config = Config.parse(settings);
  const wanted = { name, prices: new Map(prices.map(parsePrice)) };
  return chooseModel(role, wanted, { config, endpoints: new Endpoints(config, env) });
}
const modelOf = async (...choice) => (await choose(...choice)).model;

test('a flag beats the config, which beats the default, which with no key is the embedded model', async () => {
  const settings = { student: 'gpt-4o' };
  expect((await modelOf('student', { name: 'o3', settings })).id).toBe('o3');
  expect((await modelOf('student', { settings })).id).toBe('gpt-4o');
  expect(await choose('teacher', { env: {} })).toMatchObject({
    model: { id: 'smollm2-1.7b', endpoint: { baseUrl: 'embedded' }, price: { input: 0, output: 0 } },
    warnings: [expect.stringContaining('$0'), expect.stringContaining('small teacher')],
  });
});

test("the default models' prices ship with us, with the dearer tier for long prompts", async () => {
  const [student, teacher] = [await modelOf('student'), await modelOf('teacher')];
  expect(student.price).toMatchObject({ input: 0.1, cachedInput: 0.01, cacheWrite: 0.125, output: 0.5 });
  expect(teacher.price).toMatchObject({ input: 2, cachedInput: 0.1, cacheWrite: 2.5, output: 10 });
  const cost = (input) =>
    costOf(teacher.price, { input, cachedInput: 0, cacheWrite: 0, output: 100, reasoning: 0 }) / 1000;
  expect([cost(272_000), cost(272_001)]).toEqual([272_000 * 2 + 1000, 272_001 * 4 + 1500]);
  expect(worstCost(teacher.price, 1000, 100) / 1000).toBe(1000 * 2.5 + 1000);
});

test('--price beats the config, which beats the catalogue', async () => {
  const name = 'gpt-4o';
  const settings = { models: { [name]: { price: { input: 7, output: 8 } } } };
  expect((await modelOf('student', { name })).price).toMatchObject({ input: 2.5, cachedInput: 1.25 });
  expect((await modelOf('student', { name, settings })).price).toMatchObject({ input: 7, reasoning: 8 });
  const { price } = await modelOf('student', { name, settings, prices: ['gpt-4o=$1/2/.5'] });
  expect(price).toEqual({ input: 1, cachedInput: 0.5, cacheWrite: 1, output: 2, reasoning: 2 });
});

test.each(['m', 'm=1', 'm=-1/2', '=1/2', 'm=1/two', 'm=1,5/2'])('--price %s is refused', (text) =>
  expect(() => parsePrice(text)).toThrow('MODEL=IN/OUT'),
);

test('a model with no price is refused, but on this machine is free with a warning', async () => {
  const at = (host, name = 'mystery') =>
    choose('student', { name, env: { OPENAI_BASE_URL: `http://${host}/v1` } });
  for (const host of ['models.example', 'localhost.example', '127.0.0.1.example']) {
    await expect(at(host)).rejects.toMatchObject({ name: 'InputError', code: 'unknown_price' });
  }
  for (const name of ['text-embedding-3-small', 'constructor']) {
    await expect(at('models.example', name)).rejects.toThrow(`--price ${name}=IN/OUT`);
  }
  for (const host of ['localhost:11434', '127.0.0.1:8080', '[::1]:8080']) {
    expect(await at(host)).toMatchObject({ model: { price: { output: 0 } }, warnings: [expect.any(String)] });
  }
  expect((await at('localhost:4000', 'gpt-6.2-sol')).model.price.output).toBe(10);
});

test("every request has a cap, and the student's default is at most 2,048 tokens", async () => {
  const cap = async (role, choice, tokens) => outputCap(await modelOf(role, choice), role, tokens);
  expect(await cap('student', {}, 100)).toBe(100);
  expect(await cap('student', { name: 'gpt-6.2-sol' }, 100)).toBe(2048);
  expect(await cap('teacher', {}, 100_000)).toBe(16_384);
  expect(await cap('student', { env: {} }, 1000)).toBe(384);
  expect(await cap('student', { settings: { models: { 'gpt-6-luna': { maxOutputTokens: 9 } } } }, 100)).toBe(
    9,
  );
});

test.each([
  [
    'student',
    undefined,
    { model: 'gpt-6-luna', max_completion_tokens: 50, temperature: 0, reasoning_effort: 'none' },
  ],
  ['teacher', undefined, { model: 'gpt-6.2-sol', max_completion_tokens: 8242 }],
  ['teacher', 'gpt-6-luna', { model: 'gpt-6-luna', max_completion_tokens: 8242 }],
  ['student', 'llama3', { model: 'llama3', max_tokens: 50, temperature: 0 }],
])('the %s %s is sent only what it takes', async (role, name, body) => {
  const { open, url, meter } = await clientHarness(() => 'yes');
  const model = await modelOf(role, { name, env: { OPENAI_BASE_URL: url } });
  await (await open({ models: { [role]: model } })).client(role, question('Well?'));
  expect(meter.requests).toEqual([{ ...body, messages: [{ role: 'user', content: 'Well?' }] }]);
});

test('teacher and student may be on two endpoints, each with its own key', async () => {
  const { open, url, meter } = await clientHarness(() => 'strong');
  const lab = await startProvider(() => 'cheap');
  onTestFinished(lab.stop);
  const env = { OPENAI_BASE_URL: url, OPENAI_API_KEY: 'first-key-1', LAB_KEY: 'second-key-2' };
  const settings = {
    student: 'small',
    endpoints: { lab: { baseUrl: `${lab.url}/`, apiKeyEnv: 'LAB_KEY' } },
    models: { small: { endpoint: 'lab', id: 'qwen3:4b' } },
  };
  const models = {};
  for (const role of ['teacher', 'student']) models[role] = await modelOf(role, { env, settings });
  const endpoints = new Endpoints(Config.parse(settings), env);
  const connection = connectProviders({ keyFor: async (endpoint) => endpoints.keyFor(endpoint) });
  const { client, ask } = await open({ models, process: { connection } });

  expect([(await client('teacher', question('a'))).text, (await ask('a')).text]).toEqual(['strong', 'cheap']);
  expect([...meter.keys, ...lab.meter.keys]).toEqual(['Bearer first-key-1', 'Bearer second-key-2']);
  expect(lab.meter.requests[0].model).toBe('qwen3:4b');
  expect(JSON.stringify(models)).not.toContain('-key-');
});

test('a key is never sent to a URL other than its own', async () => {
  const { endpoint } = await modelOf('student', { env: { OPENAI_BASE_URL: 'http://127.0.0.1:9/v1' } });
  expect(() => new Endpoints(Config.parse({}), HOSTED).keyFor(endpoint)).toThrow('OPENAI_BASE_URL now gives');
});

test.each([
  { baseUrl: 'https://me:sk-secret@models.example/v1' },
  { baseUrl: 'https://models.example/v1?key=sk-secret' },
  { baseUrl: 'sk-secret' },
  { apiKeyEnv: 'sk-secret' },
  { apiKey: 'sk-secret' },
])('the endpoint %j is refused, without quoting the key', (lab) => {
  expect(Config.safeParse({ endpoints: { lab } }).error.message).not.toContain('sk-secret');
});

test('an endpoint that the config lacks, or that has no URL, is named', async () => {
  const models = { m: { endpoint: 'lab' } };
  await expect(choose('student', { name: 'm', settings: { models } })).rejects.toThrow('no endpoint "lab"');
  const settings = { models, endpoints: { lab: {} } };
  await expect(choose('student', { name: 'm', settings })).rejects.toThrow('lab needs a baseUrl');
});

test("an endpoint's name is no prefix: OpenAI is never sent such a model's texts, and a gateway only with a warning", async () => {
  const lab = {
    name: 'lab/qwen',
    prices: ['lab/qwen=1/2'],
    settings: { endpoints: { lab: { baseUrl: 'https://lab.example/v1' } } },
  };
  await expect(choose('student', lab)).rejects.toThrow('add "qwen: { endpoint: lab }" under models');
  const { model, warnings } = await choose('student', {
    ...lab,
    env: { OPENAI_BASE_URL: 'https://gateway.example/v1' },
  });
  expect([model.id, model.endpoint.name]).toEqual(['lab/qwen', 'default']);
  expect(warnings).toEqual([expect.stringContaining('not to the endpoint "lab"')]);
});

test("an endpoint names its provider, and an older run's is derived", async () => {
  const chosen = [await modelOf('student'), await modelOf('student', { env: {} })];
  expect(chosen.map(({ endpoint }) => endpoint.provider)).toEqual(['openai', 'embedded']);
  for (const { provider, ...stored } of chosen.map(({ endpoint }) => endpoint))
    expect(providerOf(stored)).toBe(PROVIDERS[provider]);
});

test.each([
  ['constructor', 'Use openai'],
  ['embedded', 'takes no endpoint'],
])('an endpoint with the provider %s is refused', async (provider, fix) => {
  await expect(choose('student', { settings: { endpoints: { default: { provider } } } })).rejects.toThrow(
    fix,
  );
});
