/** Outside opinions of Bedrock's use: botocore's signer, an IAM simulator and cdk-nag. */
import { AwsSolutionsChecks } from 'cdk-nag';
import { expect, test, vi } from 'vitest';
import { readDeployment } from '../../lib/hosts/aws/deployment.ts';
import { DEPLOYMENT } from '../hosts/aws/fake-aws.ts';
import { resolved, synthesise } from '../hosts/cdk/synth.ts';
import { bedrockHarness, HAIKU } from '../models/providers/bedrock/harness.ts';
import { isAllowed } from './aws-calls.ts';
import { botocoreSignature } from './botocore.ts';

const arn = (rest, region = 'us-east-1') => `arn:aws:bedrock:${region}:${rest}`;
const model = (id, region?) => arn(`:foundation-model/${id}`, region);
const profile = (id) => arn(`000000000000:inference-profile/${id}`);
const OWN_PROFILE = arn('000000000000:application-inference-profile/a1b2c3');
const [LUNA, TITAN] = ['global.openai.gpt-6-luna', 'amazon.titan-embed-text-v2:0'];

test("a request's signature is the one that botocore works out, with a model's ARN in the path", async () => {
  vi.stubEnv('AWS_SESSION_TOKEN', 'token');
  const { ask, requests } = await bedrockHarness(() => 'yes', OWN_PROFILE);
  await ask('Zoë 🐝?');
  const { path, headers, raw: body } = requests[0];
  const [, names, signature] = /SignedHeaders=(.*), Signature=(.*)/.exec(headers.authorization);
  const signed = Object.fromEntries(names.split(';').map((name) => [name, headers[name]]));
  expect(signed['x-amz-security-token']).toBe('token');
  const url = `http://${headers.host}${path}`;
  expect(await botocoreSignature({ url, headers: signed, body }, 'bedrock', 'us-east-1')).toBe(signature);
});

const { app, template } = synthesise({
  endpoints: { default: { provider: 'bedrock' } },
  teacher: HAIKU,
  student: `bedrock/${LUNA}`,
  models: { [TITAN]: {}, own: { id: OWN_PROFILE, price: { input: 1, output: 1 } } },
});
const { all, roleArn, statementsOf } = resolved(template, {
  ...DEPLOYMENT,
  region: 'us-east-1',
  account: '000000000000',
});

const mayCall = (name, resource, through?) => {
  const [role, context] = [roleArn(name), through && { 'bedrock:InferenceProfileArn': through }];
  return isAllowed({ role, action: 'bedrock:InvokeModel', resource, context }, statementsOf(role));
};

test.each([
  [true, profile(HAIKU)],
  [true, model(HAIKU.slice(3), 'us-west-2'), profile(HAIKU)],
  [true, profile(LUNA)],
  [true, model('openai.gpt-6-luna', 'eu-west-1'), profile(LUNA)],
  [true, model(TITAN)],
  [true, OWN_PROFILE],
  [true, model('amazon.nova-pro-v1:0'), OWN_PROFILE],
  [false, model('amazon.nova-pro-v1:0')],
  [false, model('amazon.nova-pro-v1:0'), profile(HAIKU)],
  [false, model(HAIKU.slice(3))],
  [false, profile(HAIKU.replace('us.', 'global.'))],
  [false, model(TITAN, 'us-west-2')],
])('it is %s that the handlers may call %s (%#)', async (allowed, resource, through?) => {
  expect(await mayCall('WorkerRole', resource, through)).toBe(allowed);
});

test('no other role may call a model, and no role reads a secret', async () => {
  for (const role of ['ApiRole', 'CompilerRole']) expect(await mayCall(role, profile(HAIKU))).toBe(false);
  expect(JSON.stringify(template)).not.toMatch(/secretsmanager/i);
  expect(readDeployment(all('Lambda::Function')[0].Environment.Variables).endpoints).toEqual({
    default: { provider: 'bedrock', baseUrl: 'https://bedrock-runtime.us-east-1.amazonaws.com' },
  });
});

test('cdk-nag finds nothing', () => {
  expect(new AwsSolutionsChecks().validateScope(app).violations).toEqual([]);
});
