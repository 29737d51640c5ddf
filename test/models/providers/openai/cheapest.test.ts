import { expect, test } from 'vitest';
import { costView } from '../../../../lib/cli/views/cost.ts';
import { estimate } from '../../../../lib/engine/estimate.ts';
import { sizeOf } from '../../../../lib/models/cost.ts';
import { statedPrice } from '../../../../lib/models/prices.ts';
import { profileOf } from '../../../../lib/models/providers/openai/profile.ts';
import { apiError } from '../../../support/fake-provider.ts';
import { fakeModel } from '../../../support/harness.ts';
import { clientHarness, inTurn } from '../../harness.ts';

const price = statedPrice({ input: 1, cachedInput: 0.1, cacheWrite: 1.25, output: 4 });
const luna = (url, more = {}) => ({
  ...fakeModel('student', url),
  profile: profileOf('gpt-6-luna', 'student'),
  price,
  ...more,
});
const messagesFor = (text) => [
  { role: 'system', content: 'x'.repeat(8000) },
  { role: 'user', content: text },
];
const billed =
  (service_tier, prompt_tokens_details = {}) =>
  () =>
    Response.json({
      choices: [{ message: { content: 'yes' } }],
      service_tier,
      usage: { prompt_tokens: 2012, completion_tokens: 1, prompt_tokens_details },
    });

test('a call is billed by the tier that its reply names', async () => {
  const { open, url } = await clientHarness(
    inTurn(billed('default'), billed('flex'), billed('flex'), billed('default')),
  );
  const { ask, cost } = await open({ models: { student: luna(url, { flex: true }) } });
  for (const text of 'abcd') await ask('', { messages: messagesFor(text) });
  expect((await cost()).models).toMatchObject([{ calls: 4, flexCalls: 2, usd: (3 * 2016) / 1e6 }]);
});

test('the dry run counts the cache and the flex tier as the report does', async () => {
  const [write, read] = [{ cache_write_tokens: 2000 }, { cached_tokens: 2000 }];
  const { open, url } = await clientHarness(inTurn(billed('flex', write), billed('flex', read)));
  const models = { student: luna(url, { flex: true }) };
  const { ask, cost } = await open({ models });
  for (const text of 'abcde') await ask('', { messages: messagesFor(text) });
  const calls = {
    role: 'student',
    likely: 5,
    most: 5,
    size: sizeOf(messagesFor('a')),
    replyTokens: 50,
    likelyReplyTokens: 1,
  };
  const { likely, worst } = estimate(
    { calls: [calls], invocations: { likely: 1, most: 1 } },
    { models, concurrency: 1 },
  );

  expect(likely.models).toEqual((await cost()).models);
  expect(likely.usd).toBeCloseTo((2000 * 1.25 + 8000 * 0.1 + 5 * 16) / 2e6, 12);
  expect(worst.usd).toBeGreaterThan((5 * 8000 * 1.25) / 1e6);
  expect(costView(await cost())).toContain(
    '8,000 tokens read from the prompt cache, and 2,000 written to it; 5 calls at the flex tier.',
  );
});

test.each([
  ['prompt_cache_options', "Unknown parameter: 'prompt_cache_options'."],
  ['prompt_cache_options', 'messages.0.content: Input should be a valid string'],
  ['service_tier', 'Flex is not available for this model.'],
])('a server that refuses %s with %j is asked without it', async (parameter, message) => {
  const { open, url, meter } = await clientHarness((body) =>
    parameter in body ? apiError(400, { message }) : 'yes',
  );
  const { ask } = await open({ models: { student: luna(url, { flex: true }) } });
  expect([(await ask('', { messages: messagesFor('a') })).text, meter.requests.length]).toEqual(['yes', 2]);
});

test('a flex tier that stays full costs nothing, and the way out is named', async () => {
  const { open, url } = await clientHarness(() => apiError(429, { code: 'resource_unavailable' }));
  const { ask, cost } = await open({ models: { student: luna(url, { flex: true }) } });
  await expect(ask('a')).rejects.toThrow('without --flex');
  expect((await cost()).usd).toBe(0);
});
