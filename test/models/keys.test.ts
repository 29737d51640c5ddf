import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { planScriptRows } from '../../lib/features/script/plan.ts';
import { Config } from '../../lib/models/config.ts';
import { Endpoints } from '../../lib/models/providers/endpoints.ts';
import { connectProviders } from '../../lib/models/providers/index.ts';
import { hiding } from '../../lib/models/providers/openai/secrets.ts';
import { SqliteStore } from '../../lib/store/sqlite.ts';
import { listenOnLoopback, stopServer } from '../support/aws-servers.ts';
import { apiError } from '../support/fake-provider.ts';
import { fakeModel, KEY, tempFolder, testHarness, writeJsonl } from '../support/harness.ts';
import { clientHarness, clientsOf } from './harness.ts';

const ECHO = `You sent ${KEY}.`;
/** Also finds a key that was cut short. */
const PART = KEY.slice(0, 12);

test.each([
  ['a reply', () => ECHO],
  ['a refusal', () => ({ refusal: ECHO })],
  ['a 400', () => apiError(400, { message: ECHO, code: ECHO, type: ECHO })],
  ['a 401', () => apiError(401, { message: ECHO }, { 'www-authenticate': ECHO })],
  ['a 401, where our quotation ends', () => apiError(401, { message: `${'.'.repeat(272)}${ECHO}` })],
  ['a 429', () => apiError(429, { message: ECHO })],
  ['a 500 in plain text', () => new Response(ECHO, { status: 500 })],
  ['a web page', () => new Response(`<p>${ECHO}</p>`)],
])('a key that comes back in %s is in no report, log, state or stored item', async (_name, respond) => {
  vi.stubEnv('OPENAI_LOG', 'debug');
  const logs = ['log', 'debug', 'info', 'warn', 'error'].map((level) => vi.spyOn(console, level));
  onTestFinished(() => void vi.unstubAllEnvs().restoreAllMocks());
  const [home, states] = [tempFolder(), []];
  const store = new SqliteStore(join(home, 'store.db'));
  onTestFinished(() => store.close());
  async function lambda(call, _role, payload) {
    const outcome = call(Infinity);
    states.push(payload, await outcome.catch((error) => error));
    return outcome;
  }
  const { run, meter } = await testHarness(respond, { store, lambda });
  const report = await run(planScriptRows('(0)=LLM("Say {(input)}")', writeJsonl([{ text: 'a' }])));

  expect([...meter.keys]).toEqual([`Bearer ${KEY}`]);
  const files = readdirSync(home).map((name) => readFileSync(join(home, name), 'latin1'));
  expect(files.join()).toContain(report.runId);
  const seen = [report, states, logs.map(({ mock }) => mock.calls)];
  const text = inspect(seen, { depth: null, maxStringLength: null, maxArrayLength: null });
  expect([text, ...files].filter((where) => where.includes(PART))).toHaveLength(0);
});

test.each(['ABSK12/3+45==', 'ABSK12\\/3\\u002B45\\u003d\\u003d', 'ABSK12%2F3%2B45%3D%3D'])(
  'a key is found when spelled %s',
  (spelled) => expect(hiding('ABSK12/3+45==')(`(${spelled})`)).toBe('([key])'),
);

test('a plain word that stands in for a key is left in replies', async () => {
  const { open } = await clientHarness(() => 'It could be anything.');
  const { ask } = await open({
    process: { connection: connectProviders({ keyFor: async () => 'anything' }) },
  });
  expect((await ask('Well?')).text).toBe('It could be anything.');
});

test('a key that is missing ends the run, and nothing is counted', async () => {
  const { open, url, meter } = await clientHarness(() => 'yes');
  const config = Config.parse({ endpoints: { default: { baseUrl: url, apiKeyEnv: 'MY_KEY' } } });
  const connection = connectProviders({
    keyFor: async (endpoint) => new Endpoints(config, {}).keyFor(endpoint),
  });
  const { ask, cost } = await open({ process: { connection } });

  await expect(ask('Well?')).rejects.toThrow('Set MY_KEY');
  expect([meter.requests.length, (await cost()).usd]).toEqual([0, 0]);
});

test("a further endpoint gets nothing that the environment holds for OpenAI's", async () => {
  vi.stubEnv('OPENAI_API_KEY', 'private-1');
  vi.stubEnv('OPENAI_ORG_ID', 'private-2');
  vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'Api-Key: private-3\nAuthorization: Bearer private-4');
  onTestFinished(() => void vi.unstubAllEnvs());
  const seen = [];
  const server = createServer(({ headers }, response) => {
    seen.push(headers);
    response.end('{"choices":[{"message":{"content":"yes"}}]}');
  });
  const url = await listenOnLoopback(server);
  onTestFinished(() => stopServer(server));
  for (const name of ['further', 'default']) {
    const models = { student: fakeModel('student', url, { name }) };
    await (await clientsOf(url).open({ models })).ask('Well?');
  }

  expect(seen[0].authorization).toBe(`Bearer ${KEY}`);
  expect(JSON.stringify(seen[0])).not.toContain('private');
  expect(seen[1]).toMatchObject({ 'openai-organization': 'private-2', 'api-key': 'private-3' });
});
