import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { Config } from '../../../../lib/models/config.ts';
import { parsePrice } from '../../../../lib/models/prices.ts';
import { chooseModel } from '../../../../lib/models/providers/choose.ts';
import { Endpoints } from '../../../../lib/models/providers/endpoints.ts';
import { listenOnLoopback, stopServer } from '../../../support/aws-servers.ts';
import { clientsOf, inTurn } from '../../harness.ts';

const TEXTS = { messages: ['a', 'bb'].map((content) => ({ role: 'user', content })), replyTokens: 0 };
const VECTORS = {
  data: [
    { index: 1, embedding: [0.000123456789, -1] },
    { index: 0, embedding: [0.123456789, 0.5] },
  ],
  usage: { prompt_tokens: 3, total_tokens: 3 },
};

function choose(name, env, prices = []) {
  const config = Config.parse({});
  const wanted = { name, prices: new Map(prices.map(parsePrice)) };
  return chooseModel('embedder', wanted, { config, endpoints: new Endpoints(config, env) });
}

async function embedder(respond, settings = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push([request.url, await json(request)]);
    response.setHeader('content-type', 'application/json').end(JSON.stringify(respond()));
  });
  const url = `${await listenOnLoopback(server)}/v1`;
  onTestFinished(() => stopServer(server));
  const { model } = await choose('vectors', { OPENAI_BASE_URL: url }, ['vectors=2/1000']);
  const { client, cost } = await clientsOf(url).open({ models: { embedder: model }, ...settings });
  return { requests, cost, embed: async () => JSON.parse((await client('embedder', TEXTS)).text) };
}

test('texts go as one request, and their vectors come back in order, rounded, stored and billed as input', async () => {
  const { embed, requests, cost } = await embedder(() => VECTORS);
  const expected = [
    [0.12346, 0.5],
    [0.00012346, -1],
  ];
  expect([await embed(), await embed()]).toEqual([expected, expected]);
  expect(requests).toEqual([
    ['/v1/embeddings', { model: 'vectors', input: ['a', 'bb'], encoding_format: 'float' }],
  ]);
  expect((await cost()).models).toEqual([
    { role: 'embedder', model: 'vectors', calls: 1, inputTokens: 3, outputTokens: 0, usd: 6e-6 },
  ]);
});

test.each([
  ['a vector too few', { ...VECTORS, data: VECTORS.data.slice(1) }],
  ['vectors of two lengths', { data: [{ embedding: [1] }, { embedding: [1, 2] }] }],
  ['a chat completion', { choices: [] }],
])('a reply with %s is asked for again', async (_name, faulty) => {
  const { embed, requests } = await embedder(inTurn(faulty, VECTORS));
  expect(await embed()).toHaveLength(2);
  expect(requests).toHaveLength(2);
});

test('the budget holds for embeddings too', async () => {
  const { embed, requests } = await embedder(() => VECTORS, { budget: 1e-6 });
  await expect(embed()).rejects.toMatchObject({ code: 'budget_reached' });
  expect(requests).toEqual([]);
});

test('an embedder has no default, and its price is that of its input', async () => {
  const env = { OPENAI_API_KEY: 'unused' };
  expect((await choose('text-embedding-3-small', env)).model.price).toMatchObject({ input: 0.02, output: 0 });
  await expect(choose(undefined, env)).rejects.toMatchObject({ code: 'no_embedder' });
  await expect(choose('smollm2-360m', env)).rejects.toMatchObject({ code: 'no_embedder' });
  await expect(choose('vectors', env)).rejects.toThrow('--price vectors=IN/0');
});
