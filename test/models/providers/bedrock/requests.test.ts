import { expect, test } from 'vitest';
import { embed } from '../../../../lib/procedures/embeddings.ts';
import { bedrockError, converseReply, invalid } from '../../../support/fake-bedrock.ts';
import { inTurn } from '../../harness.ts';
import { bedrockHarness, HAIKU } from './harness.ts';

const instructed = (system) => ({
  messages: [
    { role: 'system', content: system },
    { role: 'user', content: 'Well?' },
  ],
});
const LONG = 'Mind the steps. '.repeat(1500);

test('a request is signed for Bedrock, and has the cap and the temperature', async () => {
  const { ask, requests, cost } = await bedrockHarness(() => 'yes');
  expect(await ask('', instructed('Agree.'))).toEqual({ text: 'yes', cutOff: false });
  expect(requests[0].headers.authorization).toMatch(
    /^AWS4-HMAC-SHA256 Credential=test\/\d+\/us-east-1\/bedrock\//,
  );
  expect([requests[0].model, requests[0].body]).toEqual([
    HAIKU,
    {
      system: [{ text: 'Agree.' }],
      messages: [{ role: 'user', content: [{ text: 'Well?' }] }],
      inferenceConfig: { maxTokens: 50, temperature: 0 },
    },
  ]);
  expect((await cost()).usd).toBeCloseTo((12 * 1.1 + 2 * 5.5) / 1e6, 12);
});

test('blank text and two turns of one role are made fit for Converse', async () => {
  const { ask } = await bedrockHarness(() => 'yes');
  const messages = [' ', 'b'].map((content) => ({ role: 'user', content }));
  expect((await ask('', { messages })).text).toBe('yes');
});

test.each([
  ['us.openai.gpt-6-luna', undefined, { reasoning: { effort: 'none' } }, undefined],
  ['openai.gpt-oss-120b-1:0', 'low', { reasoning_effort: 'low' }, 0],
  ['global.anthropic.claude-sonnet-5', 'none', { thinking: { type: 'disabled' } }, undefined],
  ['us.amazon.nova-micro-v1:0', undefined, undefined, 0],
])('%s with the effort %s is asked in its own terms', async (id, reasoningEffort, fields, temperature) => {
  const { ask, requests } = await bedrockHarness(() => 'yes', id, { settings: { reasoningEffort } });
  await ask('Well?');
  const { additionalModelRequestFields, inferenceConfig } = requests[0].body;
  expect([additionalModelRequestFields, inferenceConfig.temperature]).toEqual([fields, temperature]);
});

test.each([
  [[{ reasoningContent: { reasoningText: { text: 'No?' } } }, { text: 'yes' }]],
  [[{ text: '<reasoning>No?</reasoning>yes' }]],
])('reasoning is no part of the answer (%#)', async (content) => {
  const { ask } = await bedrockHarness(() => converseReply('', { output: { message: { content } } }));
  expect((await ask('Well?')).text).toBe('yes');
});

test('a schema goes without the bounds that Bedrock refuses', async () => {
  const { ask, requests } = await bedrockHarness(() => '{}');
  await ask('Well?', {
    schema: { type: 'object', properties: { minimum: { type: 'integer', minimum: 1 } } },
  });
  const { type, structure } = requests[0].body.outputConfig.textFormat;
  expect([type, JSON.parse(structure.jsonSchema.schema)]).toEqual([
    'json_schema',
    { type: 'object', properties: { minimum: { type: 'integer' } } },
  ]);
});

test('long instructions get a cache point, and the cache is billed at its own rates', async () => {
  const usage = { inputTokens: 5, outputTokens: 2, cacheReadInputTokens: 5000, cacheWriteInputTokens: 100 };
  const { ask, requests, cost } = await bedrockHarness(() => converseReply('yes', { usage }));
  await ask('', instructed(LONG));
  expect(requests[0].body.system).toEqual([{ text: LONG }, { cachePoint: { type: 'default' } }]);
  expect((await cost()).usd).toBeCloseTo((5 * 1.1 + 5000 * 0.11 + 100 * 1.375 + 2 * 5.5) / 1e6, 12);
});

test.each([
  ['a text that changes with each row', HAIKU, { messages: [{ role: 'user', content: LONG }] }],
  ['a model with no cache', 'us.meta.llama3-3-70b-instruct-v1:0', instructed(LONG)],
])('%s gets no cache point', async (_name, id, prompt) => {
  const { ask, requests } = await bedrockHarness(() => 'yes', id);
  await ask('', prompt);
  expect(requests[0].raw).not.toContain('cachePoint');
});

test('the flex tier is billed by the tier that the reply names', async () => {
  const served = ['flex', 'default'].map((type) => converseReply('yes', { serviceTier: { type } }));
  const { ask, requests, cost } = await bedrockHarness(inTurn(...served), 'openai.gpt-oss-120b-1:0', {
    settings: { flex: true },
  });
  await Promise.all([ask('a'), ask('b')]);
  expect(requests[0].body.serviceTier).toEqual({ type: 'flex' });
  expect((await cost()).usd).toBeCloseTo((1.5 * (12 * 0.15 + 2 * 0.6)) / 1e6, 12);
});

const NO_CACHE = 'You invoked an unsupported model or your request did not allow prompt caching.';

test.each([
  [
    '"temperature"',
    () => invalid("This model doesn't support the temperature field. Remove it and try again."),
  ],
  [
    '"system"',
    () => invalid("This model doesn't support system messages. Try again without a system message."),
  ],
  [
    'outputConfig',
    () =>
      invalid(
        'The model returned the following errors: output_config.format: Extra inputs are not permitted',
      ),
  ],
  ['cachePoint', () => bedrockError(403, 'AccessDeniedException', NO_CACHE)],
  ['"maxTokens":50', () => invalid('The maximum tokens you requested exceeds the model limit of 40.')],
])('a model that refuses %s is asked without it from then on', async (part, refuse) => {
  const { ask, requests, warnings } = await bedrockHarness(({ raw }) =>
    raw.includes(part) ? refuse() : 'yes',
  );
  for (const sample of [0, 1]) await ask('', { ...instructed(LONG), schema: { type: 'object' }, sample });
  expect(requests.map(({ raw }) => raw.includes(part))).toEqual([true, false, false]);
  expect(requests[2].raw).toContain(LONG);
  expect(warnings).toContainEqual(expect.stringContaining('so its requests go'));
});

test("Titan's texts are separate calls, so one that is throttled costs no other its reply", async () => {
  const throttled = () => bedrockError(429, 'ThrottlingException', 'Too many requests.');
  const vector = ({ body }) =>
    Response.json({ embedding: body.inputText === 'a' ? [2, 0] : [0, 3], inputTextTokenCount: 50 });
  const { client, requests, cost } = await bedrockHarness(
    inTurn(throttled, vector),
    'amazon.titan-embed-text-v2:0',
    {
      role: 'embedder',
    },
  );
  expect((await embed(client, ['a', 'b'])).map((floats) => [...floats])).toEqual([
    [1, 0],
    [0, 1],
  ]);
  expect([requests.length, requests[0].action, (await cost()).usd]).toEqual([
    3,
    'invoke',
    (100 * 0.02) / 1e6,
  ]);
});

test.each([[[[1], [-1]]], [{ float: [[1], [-1]] }]])(
  "Cohere's texts go together, and are counted (%#)",
  async (embeddings) => {
    const headers = { 'x-amzn-bedrock-input-token-count': '30' };
    const { client, requests, cost } = await bedrockHarness(
      () => Response.json({ embeddings }, { headers }),
      'cohere.embed-english-v3',
      {
        role: 'embedder',
        settings: { price: { input: 1, output: 0 } },
      },
    );
    expect((await embed(client, ['a', 'b'])).map(([first]) => first)).toEqual([1, -1]);
    expect([requests.map(({ body }) => body.texts), (await cost()).usd]).toEqual([[['a', 'b']], 30 / 1e6]);
  },
);
