import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { callKey } from '../../../../lib/models/client/call-record.ts';
import { requestFor } from '../../../../lib/models/client/request.ts';
import { EndpointSettings } from '../../../../lib/models/config.ts';
import { listenOnLoopback, stopServer } from '../../../support/aws-servers.ts';
import { apiError } from '../../../support/fake-provider.ts';
import { fakeModel } from '../../../support/harness.ts';
import { clientHarness, clientsOf, inTurn, question } from '../../harness.ts';

const YES = { text: 'yes', cutOff: false };
const saying = (message, finish_reason = 'stop', more = {}) => ({
  choices: [{ message, finish_reason, ...more }],
});
const body =
  (status, json, headers = {}) =>
  () =>
    Response.json(json, { status, headers });

test.each([
  saying({ content: 'Half a' }, 'error'),
  saying({ content: 'Half a' }, 'aborted'),
  saying({ content: 'Half a' }, null, { error: { code: 502, message: 'Upstream closed.' } }),
])('half a reply is neither used nor stored (%#)', async (half) => {
  const { open, meter } = await clientHarness(inTurn(half, 'yes'));
  expect(await (await open()).ask('a')).toEqual(YES);
  expect(await (await open({ runId: 'other' })).ask('a')).toEqual(YES);
  expect(meter.requests).toHaveLength(2);
});

test.each([
  body(200, { error: { code: 429, message: 'Slow down, please.' } }),
  body(200, { error: { type: 'rate_limit_error', message: 'Slow down, please.' } }),
  body(
    402,
    { error: { message: 'Slow down, please.', metadata: { limit_source: 'openrouter_in_flight_budget' } } },
    { 'retry-after': '0' },
  ),
])("a rate limit under another status is one, in the provider's words, at no cost (%#)", async (limit) => {
  const { ask, cost } = await (await clientHarness(limit)).open();
  await expect(ask('a')).rejects.toMatchObject({
    code: 'rate_limited',
    message: expect.stringContaining('Slow down, please.'),
  });
  expect((await cost()).usd).toBe(0);
});

const WORDS = 'Your credit is used up.';

test.each([
  [{ object: 'error', message: WORDS }],
  [{ detail: WORDS }],
  [{ detail: { message: WORDS } }],
  [{ detail: [{ loc: ['body'], msg: WORDS }] }],
  [[{ error: { message: WORDS } }]],
  [{ error: WORDS }],
  [{ error: { message: 'Provider returned error', metadata: { raw: WORDS } } }],
  [{ reason: WORDS }],
])('the words of %j reach the user, and decide the code', async (json) => {
  const { ask } = await (await clientHarness(body(400, json))).open();
  await expect(ask('a')).rejects.toMatchObject({
    code: 'quota_exhausted',
    message: expect.stringContaining(WORDS),
  });
});

test('a text that moderation flags fails alone, whatever it says', async () => {
  const flagged = () => apiError(403, { message: `Input flagged by moderation: "temperature. ${WORDS}"` });
  const { ask } = await (await clientHarness(inTurn(flagged, 'yes'))).open();
  await expect(ask('a')).rejects.toMatchObject({ name: 'CallError', code: 'filtered' });
  expect(await ask('b')).toEqual(YES);
});

test.each([
  [400, 'System role not supported'],
  [400, 'Developer instruction is not enabled for models/gemma-3-4b-it'],
  [400, "Unsupported value: 'messages[0].role' does not support 'system' with this model."],
  [500, 'Conversation roles must alternate user/assistant/user/assistant/...'],
])('after %i %j, the system message goes in the first of the user', async (status, message) => {
  const { open, meter } = await clientHarness(({ messages }) =>
    messages[0].role === 'system' ? apiError(status, { message }) : 'yes',
  );
  const messages = [{ role: 'system', content: 'Agree.' }, ...question('Well?').messages];
  expect(await (await open()).ask('', { messages })).toEqual(YES);
  expect(meter.requests[1].messages).toEqual([{ role: 'user', content: 'Agree.\n\nWell?' }]);
});

test.each([
  '`temperature` is deprecated for this model.',
  'invalid temperature: only 1 is allowed',
  'Temperature must be > 0',
])('after %j, requests go without it', async (message) => {
  const { open } = await clientHarness((sent) =>
    'temperature' in sent ? apiError(400, { message }) : 'yes',
  );
  expect(await (await open()).ask('a')).toEqual(YES);
});

test.each([
  [400, 'Invalid schema: "additionalProperties" is required to be false', ['json_schema'], 2],
  [500, 'Failed to parse grammar', ['json_schema'], 2],
  [422, 'Structured outputs are not available', ['json_schema', 'json_object'], 3],
])('after %i %j, JSON mode is tried, and then plain text', async (status, message, refused, requests) => {
  const { open, meter } = await clientHarness((sent) =>
    refused.includes(sent.response_format?.type) ? apiError(status, { message }) : 'yes',
  );
  expect(await (await open()).ask('Reply with JSON.', { schema: { type: 'object' } })).toEqual(YES);
  const formats = meter.requests.map(({ response_format }) => response_format?.type);
  expect(formats).toEqual(['json_schema', 'json_object', undefined].slice(0, requests));
});

test.each([
  saying({ content: null, reasoning: 'Hm, let me' }, 'length'),
  saying({ content: '<think>Hm, let me' }, 'length'),
])(
  'a model that always thinks until its cap stops the run early, and the alias is named (%#)',
  async (reply) => {
    const { open, url, meter } = await clientHarness(() => reply);
    const { ask } = await open({ models: { student: { ...fakeModel('student', url), alias: 'small' } } });
    for (const text of 'abcdefg') expect(await ask(text)).toEqual({ text: '', cutOff: true });
    const message = expect.stringContaining('models.small.maxOutputTokens');
    for (const text of 'hi')
      await expect(ask(text)).rejects.toMatchObject({ code: 'thinks_past_cap', message });
    expect(meter.requests).toHaveLength(8);
  },
);

test('a model that does so only now and then goes on, with a warning', async () => {
  const { open, warnings } = await clientHarness(({ messages }) =>
    messages[0].content % 2 ? { finish: 'length' } : 'yes',
  );
  const { ask } = await open();
  for (let row = 0; row < 20; row++) await ask(`${row}`);
  expect([...new Set(warnings)]).toEqual([expect.stringContaining('thinks until its output cap')]);
});

test.each([
  { content: '', reasoning_content: 'yes' },
  { content: null, reasoning: 'yes' },
  { content: [{ type: 'thinking', text: 'yes' }] },
  { content: '<think>yes' },
])('%j is a fault that says where the answer went', async (message) => {
  const { ask, cost } = await (await clientHarness(() => saying(message))).open();
  await expect(ask('a')).rejects.toMatchObject({ name: 'CallError', code: 'only_reasoning' });
  expect(await cost()).toMatchObject({ calls: 1, unknown: { calls: 0 } });
});

test('JSON that is filed as reasoning is the answer', async () => {
  const { open } = await clientHarness(() => saying({ content: '', reasoning_content: '{"a": 1}' }));
  expect((await (await open()).ask('a')).text).toBe('{"a": 1}');
});

test.each([{ content: 'no</think>yes' }, { content: 'yes', reasoning: 'no' }])(
  "%j keeps only the answer's log probabilities",
  async (message) => {
    const content = ['no', '</think>', 'yes'].map((token, i) => ({ token, logprob: -i }));
    const { open } = await clientHarness(() => saying(message, 'stop', { logprobs: { content } }));
    expect(await (await open()).ask('a', { logprobs: true })).toEqual({ ...YES, logprobs: [content[2]] });
  },
);

test('a reply that was stored with its reasoning is reused without it', async () => {
  const { open, url, store, meter } = await clientHarness(() => 'no');
  const model = fakeModel('student', url);
  const reply = { text: 'Maybe no.</think>\nyes', cutOff: false, ms: 1 };
  await store.put(callKey(model, requestFor(model, 'student', question('a'))), {
    state: 'replied',
    runId: 'old',
    reply,
  });
  expect([await (await open()).ask('a'), meter.requests]).toEqual([YES, []]);
});

test.each([
  ['words', 'The card never came. '.repeat(2200), 2050, 1],
  ['Chinese', '卡片一直没有寄到'.repeat(2000), 2050, 1],
  ['words, all counted', 'The card never came. '.repeat(2200), 11_000, 0],
  ['rules and spaces', '-------        '.repeat(3000), 2050, 0],
])('a long prompt of %s is warned of only if it was cut', async (_name, text, prompt_tokens, count) => {
  const { open, warnings } = await clientHarness(() => ({
    text: 'yes',
    usage: { prompt_tokens, completion_tokens: 1 },
  }));
  await (await open()).ask(text);
  expect(warnings).toEqual(Array(count).fill(expect.stringContaining('probably cut the prompt')));
});

test("a URL's api-version follows the path", async () => {
  const paths = [];
  const server = createServer((request, response) => {
    paths.push(request.url);
    response.end(JSON.stringify(saying({ content: 'yes' })));
  });
  onTestFinished(() => stopServer(server));
  const { baseUrl } = EndpointSettings.parse({
    baseUrl: `${await listenOnLoopback(server)}/deployments/m/?api-version=2026-10-01`,
  });
  await (await clientsOf(baseUrl).open()).ask('a');
  expect(paths).toEqual(['/deployments/m/chat/completions?api-version=2026-10-01']);
  expect(EndpointSettings.safeParse({ baseUrl: `${baseUrl}&code=secret` }).success).toBe(false);
});
