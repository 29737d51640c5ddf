import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { bedrockError, converseReply, invalid } from '../../../support/fake-bedrock.ts';
import { tempFolder } from '../../../support/harness.ts';
import { inTurn } from '../../harness.ts';
import { bedrockHarness, HAIKU } from './harness.ts';

const denied = (message) => bedrockError(403, 'AccessDeniedException', message);
const throttled = (message) => bedrockError(429, 'ThrottlingException', message);
const NOT_ALLOWED = `User: arn:aws:sts::1:assumed-role/thinking is not authorized to perform: bedrock:InvokeModel on resource: ${HAIKU}`;

test.each([
  ['throttling', throttled('Too many tokens, please wait before trying again.'), 0],
  ['a model that is starting', bedrockError(429, 'ModelNotReadyException', 'Model is not ready.'), 0],
  ['a 503', bedrockError(503, 'ServiceUnavailableException', 'Unable to process your request.'), 1],
  ["the model's error", bedrockError(424, 'ModelErrorException', 'The system encountered an error.'), 1],
  ["a gateway's page", new Response('<html>', { status: 502 }), 1],
  ["a proxy's page", new Response('<html>'), 1],
  ['a reset', { fault: 'reset' }, 1],
  ['a reply that broke off', converseReply('n', { stopReason: 'malformed_model_output' }), 0],
  ['no content', converseReply('', { output: {} }), 0],
])('%s is tried again by the model client, which counts it', async (_name, fault, unknown) => {
  const { ask, requests, cost } = await bedrockHarness(inTurn(fault, 'yes'));
  expect((await ask('Well?')).text).toBe('yes');
  expect(requests.map(({ headers }) => headers['amz-sdk-request'])).toEqual(
    Array(2).fill('attempt=1; max=1'),
  );
  expect((await cost()).unknown.calls).toBe(unknown);
});

test.each(['hang', 'stall'])('a %s is timed out', async (fault) => {
  const { ask } = await bedrockHarness(() => ({ fault }), HAIKU, { endpoint: { timeoutSeconds: 0.05 } });
  await expect(ask('Well?')).rejects.toMatchObject({ code: 'timeout', transient: true });
});

test.each([
  ['access_denied', () => denied(NOT_ALLOWED), /Allow bedrock:InvokeModel on us.anthropic/],
  [
    'access_denied',
    () => denied(`${NOT_ALLOWED} with an explicit deny in a service control policy`),
    /organisation/,
  ],
  [
    'access_denied',
    () => denied('Not authorized to perform the required AWS Marketplace actions.'),
    /Subscribe/,
  ],
  [
    'access_denied',
    () => denied("You don't have access to the model with the specified model ID."),
    /console/,
  ],
  [
    'access_denied',
    () => bedrockError(404, 'ResourceNotFoundException', 'Model use case details have not been submitted.'),
    /use case form/,
  ],
  [
    'no_credentials',
    () => bedrockError(403, 'ExpiredTokenException', 'The security token is expired'),
    /aws sso login/,
  ],
  ['quota_exhausted', () => throttled('Too many tokens per day, please wait.'), /Service Quotas/],
  ['rate_limited', () => throttled('Too many requests.'), /Service Quotas.*12 tries/],
  [
    'unknown_model',
    () => invalid('Invocation with on-demand throughput isn’t supported.'),
    /such as bedrock\/us.anthropic/,
  ],
  ['unknown_model', () => invalid('The provided model identifier is invalid.'), /list-inference-profiles/],
])('%s ends the run at no cost, and names the fix (%#)', async (code, fault, fix) => {
  const { ask, ledger, cost } = await bedrockHarness(fault);
  await expect(ask('Well?')).rejects.toMatchObject({ code, message: expect.stringMatching(fix) });
  expect([(await ledger()).halt.code, (await cost()).usd]).toEqual([code, 0]);
});

test.each([
  ['prompt_too_long', invalid('Input is too long for requested model.')],
  ['filtered', converseReply('Half a', { stopReason: 'content_filtered' })],
  ['bad_request', invalid('Malformed input request.')],
])('%s fails one call, and the run goes on', async (code, fault) => {
  const { ask } = await bedrockHarness(inTurn(fault, 'yes'));
  await expect(ask('bad')).rejects.toMatchObject({ name: 'CallError', code, transient: false });
  expect((await ask('good')).text).toBe('yes');
});

test('with no credentials nothing is sent, and the error says how to get some', async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  const nowhere = join(tempFolder(), 'none');
  vi.stubEnv('AWS_EC2_METADATA_DISABLED', 'true');
  for (const name of ['AWS_CONFIG_FILE', 'AWS_SHARED_CREDENTIALS_FILE']) vi.stubEnv(name, nowhere);
  for (const name of Object.keys(process.env))
    if (/^AWS_(ACCESS|SECRET|PROFILE|CONTAINER|WEB_IDENTITY|BEARER)/.test(name)) vi.stubEnv(name, undefined);
  const { ask, requests } = await bedrockHarness(() => 'yes');
  await expect(ask('Well?')).rejects.toMatchObject({
    code: 'no_credentials',
    message: expect.stringContaining('AWS_PROFILE'),
  });
  expect(requests).toEqual([]);
});
