import { expect, onTestFinished, test } from 'vitest';
import { connectProviders } from '../../../../lib/models/providers/index.ts';
import { startBatchProvider } from '../../../support/fake-batches.ts';
import { apiError } from '../../../support/fake-provider.ts';
import { fakeModel, KEY } from '../../../support/harness.ts';
import { clientHarness } from '../../harness.ts';

const schema = { type: 'object', properties: {}, additionalProperties: false };
const BOTH = { schema, logprobs: true };
const SENT = {
  response_format: { type: 'json_schema', json_schema: { name: 'reply', strict: true, schema } },
  logprobs: true,
};

const token = (token, bytes?) => ({ token, logprob: -0.25, bytes });
const completion = (content, tokens) => ({
  choices: [{ message: { content }, logprobs: { content: tokens } }],
});
const BRACES = { text: '{}', cutOff: false, logprobs: [token('{'), token('}')] };

test('both are sent, and the log probabilities are stored with the reply', async () => {
  const { open, meter } = await clientHarness(() => completion('{}', BRACES.logprobs));
  expect(await (await open()).ask('a', BOTH)).toEqual(BRACES);
  expect(await (await open({ runId: 'other' })).ask('a', BOTH)).toEqual(BRACES);
  expect(meter.requests).toMatchObject([SENT]);
});

test("a code fence that llama.cpp's server cuts from the text is cut from the tokens too", async () => {
  const tokens = [token('```'), token('json\n'), ...BRACES.logprobs, token('```')];
  const { open } = await clientHarness(() => completion('{}', tokens));
  expect(await (await open()).ask('a', BOTH)).toEqual(BRACES);
});

test('a batch sends and reads them too', async () => {
  const bodies = [];
  const respond = (body) => bodies.push(body) && completion('{}', BRACES.logprobs);
  const { url, stop } = await startBatchProvider(respond, { fate: () => ({ ms: 0 }) });
  onTestFinished(stop);
  const batches = await connectProviders({ keyFor: async () => KEY }).batches(fakeModel('student', url));
  const request = { messages: [], maxOutputTokens: 9, temperature: 0, seed: 0, ...BOTH };
  const { files } = await batches.retrieve(
    await batches.create(await batches.upload('a', [['one', request]])),
  );

  expect(bodies).toMatchObject([SENT]);
  expect(await batches.read(files[0])).toMatchObject([
    ['one', { text: '{}', logprobs: [{ token: '{' }, { token: '}' }] }],
  ]);
});

test.each([
  [
    'a character in two tokens',
    'é!',
    [token('\\xc3', [0xc3]), token('\\xa9', [0xa9]), token('!', [33])],
    ['', 'é', '!'],
  ],
  ['an end-of-turn token', 'yes', [token('yes'), token('<|im_end|>')], ['yes']],
  ['tokens that spell another text', 'yes', [token('no')], undefined],
  ['tokens that spell the key', KEY, [...KEY].map((character) => token(character)), undefined],
  ['tokens in an unknown form', 'yes', [{ text: 'yes' }], undefined],
])('with %s, the tokens join to the text or are left out', async (_name, text, tokens, expected) => {
  const { open } = await clientHarness(() => completion(text, tokens));
  const { logprobs } = await (await open()).ask('a', { logprobs: true });
  expect(logprobs?.map(({ token }) => token)).toEqual(expected);
});

test.each([
  ['logprobs', 400, { code: 'unsupported_parameter', param: 'logprobs' }],
  ['logprobs', 403, { message: 'You are not allowed to request logprobs from this model' }],
  ['response_format', 400, { message: 'This response_format type is unavailable now' }],
])('where %s is rejected with a %i, requests go without it', async (parameter, status, error) => {
  const { open, meter, warnings } = await clientHarness((body) =>
    parameter in body ? apiError(status, error) : 'yes',
  );
  const { ask, cost } = await open();
  expect([(await ask('a', BOTH)).text, (await ask('b', BOTH)).text]).toEqual(['yes', 'yes']);

  const { [parameter]: _, ...kept } = SENT;
  expect(meter.requests).toMatchObject([SENT, kept, kept]);
  expect(warnings).toEqual([expect.stringContaining(parameter)]);
  expect(await cost()).toMatchObject({ calls: 2, unknown: { calls: 0 } });
});

test('a schema that is rejected does not keep another from being sent', async () => {
  const { open, meter } = await clientHarness((body) =>
    body.response_format?.json_schema.schema.type === 'array'
      ? apiError(400, { param: 'response_format' })
      : 'yes',
  );
  const { ask } = await open();
  await ask('a', { schema: { type: 'array' } });
  await ask('a', BOTH);
  expect(meter.requests.at(-1)).toMatchObject(SENT);
});

test("the reservation covers the schema's tokens", async () => {
  const { open, meter } = await clientHarness(() => 'yes');
  // At $1 a million tokens, the budget is 2,000 tokens in.
  const { ask } = await open({ budget: 0.002 });
  await ask('a', { schema });
  await expect(ask('a', { schema: { description: 'x'.repeat(2000) } })).rejects.toMatchObject({
    code: 'budget_reached',
  });
  expect(meter.requests).toHaveLength(1);
});
