import { SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { expect, onTestFinished, test } from 'vitest';
import { awsConnection } from '../../../lib/hosts/aws/connection.ts';
import { metered } from '../../../lib/hosts/aws/spending.ts';
import { apiError, startProvider } from '../../support/fake-provider.ts';
import { fakeModel, KEY } from '../../support/harness.ts';
import { fakeAws, refuse } from './fake-aws.ts';

const REQUEST = {
  messages: [{ role: 'user', content: 'Hi' }],
  maxOutputTokens: 100,
  temperature: 0,
  seed: 0,
};

async function open(respond = () => 'Hello') {
  const [provider, other] = [await startProvider(respond), await startProvider(respond)];
  onTestFinished(() => Promise.all([provider.stop(), other.stop()]).then());
  const state = { secret: `${KEY}\n`, now: 0 };
  const aws = await fakeAws({
    GetSecretValue: ({ SecretId }) =>
      SecretId === 'acme/key' ? { SecretString: state.secret } : refuse('ResourceNotFoundException'),
  });
  const endpoints = {
    default: { baseUrl: provider.url, secretId: 'acme/key' },
    open: { baseUrl: other.url },
  };
  const reported = [];
  const connection = metered(
    awsConnection(endpoints, new SecretsManagerClient(aws.config), () => state.now),
    (...metric) => reported.push(metric),
  );
  const ask = (name = 'default', url = provider.url) =>
    connection.send(fakeModel('student', url, { name }), REQUEST, async () => {});
  return { provider, other, aws, state, ask, reported, connection };
}

test('a key is read once for many calls, and again a minute later', async () => {
  const { provider, aws, state, ask } = await open();
  await Promise.all([ask(), ask(), ask()]);
  expect(aws.calls).toHaveLength(1);
  Object.assign(state, { secret: 'sk-rotated-0123', now: 60_000 });
  await ask();
  expect([...provider.meter.keys]).toEqual([`Bearer ${KEY}`, 'Bearer sk-rotated-0123']);
});

test("another provider's key comes from its secret too", async () => {
  const { provider, aws } = await open();
  const claude = { provider: 'anthropic', baseUrl: provider.url };
  const connection = awsConnection(
    { claude: { ...claude, secretId: 'acme/key' } },
    new SecretsManagerClient(aws.config),
  );
  await connection.send(
    fakeModel('student', provider.url, { name: 'claude', ...claude }),
    REQUEST,
    async () => {},
  );
  expect([...provider.meter.keys]).toEqual([`Bearer ${KEY}`]);
});

test('a key goes only to the URL that the deployment pairs it with', async () => {
  const { other, aws, ask } = await open();
  const refused = { reach: 'run', charge: 'nothing' };
  await expect(ask('default', other.url)).rejects.toMatchObject({ code: 'endpoint_moved', ...refused });
  for (const name of ['stranger', 'constructor'])
    await expect(ask(name, other.url)).rejects.toMatchObject({ code: 'unknown_endpoint', ...refused });
  expect(other.meter.requests).toEqual([]);
  await ask('open', other.url);
  expect([...other.meter.keys]).toEqual(['Bearer none']);
  expect(aws.calls).toEqual([]);
});

test.each([
  ['ResourceNotFoundException', 'missing_key', 'run'],
  ['AccessDeniedException', 'missing_key', 'run'],
  ['ThrottlingException', 'secret_unavailable', 'moment'],
])('%s costs nothing, names the secret and is not cached', async (fault, code, reach) => {
  const { aws, ask } = await open();
  aws.faults.GetSecretValue = [fault];
  const message = expect.stringContaining('acme/key');
  await expect(ask()).rejects.toMatchObject({
    name: 'RequestError',
    code,
    reach,
    charge: 'nothing',
    message,
  });
  expect((await ask()).text).toBe('Hello');
});

test.each([`{"key":"${KEY}"}`, `${KEY}\n${KEY}`, ''])(
  'the secret %j is neither sent nor shown',
  async (secret) => {
    const { provider, state, ask } = await open();
    state.secret = secret;
    const error = await ask().catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'missing_key', reach: 'run' });
    expect(error.message).not.toContain(KEY);
    expect(provider.meter.requests).toEqual([]);
  },
);

test('a key that is refused names its secret, and is read afresh', async () => {
  const { aws, ask } = await open(() => apiError(401, { message: `Incorrect key ${KEY}` }));
  const error = await ask().catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'bad_key', message: expect.stringContaining('secret acme/key') });
  expect(error.message).not.toContain(KEY);
  await ask().catch(() => {});
  expect(aws.calls).toHaveLength(2);
});

test("the spending metric is the provider's bill, or the worst case where that is unknown", async () => {
  const replies = ['Hello', apiError(429, {}), { fault: 'reset' }];
  const { provider, ask, reported } = await open(() => replies.shift());
  await ask();
  expect(reported.splice(0)).toEqual([['SpentUsd', provider.meter.usd]]);
  await ask().catch(() => {});
  expect(reported.splice(0)).toEqual([['FailedRequests', 1]]);
  await ask().catch(() => {});
  // 74 tokens in at $1 a million, and the cap of 100 out at $4.
  expect(reported).toEqual([
    ['FailedRequests', 1],
    ['SpentUsd', 0.000474],
  ]);
});

test('metering leaves the Batch API within reach', async () => {
  expect((await open()).connection.batches).toBeDefined();
});
