// @module-tag slow
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { AccountRootPrincipal } from 'aws-cdk-lib/aws-iam';
import { SnsDestination } from 'aws-cdk-lib/aws-s3-notifications';
import { AwsSolutionsChecks } from 'cdk-nag';
import { afterAll, expect, test } from 'vitest';
import { readDeployment } from '../../../lib/hosts/aws/deployment.ts';
import { Thinksteps } from '../../../lib/hosts/cdk/index.ts';
import { DEPLOYMENT } from '../aws/fake-aws.ts';
import { fitted } from './fitted.ts';
import { resolved } from './synth.ts';

const [bundle, outdir] = [0, 1].map(() => mkdtempSync(join(tmpdir(), 'thinksteps-')));
afterAll(() => [bundle, outdir].map((folder) => rmSync(folder, { recursive: true })));
writeFileSync(join(bundle, 'index.mjs'), '');
const { app, thinksteps, template } = fitted(outdir, bundle);
const { all } = resolved(template, DEPLOYMENT);
const ours = (type) => all(type).filter(({ id }) => id.startsWith('Thinksteps'));
const key = expect.stringContaining(':key/');

test('cdk-nag finds nothing', () => {
  expect(new AwsSolutionsChecks().validateScope(app).violations).toEqual([]);
});

test.each([
  ['DynamoDB::Table', { SSESpecification: { KMSMasterKeyId: key } }],
  [
    'S3::Bucket',
    {
      BucketEncryption: {
        ServerSideEncryptionConfiguration: [{ ServerSideEncryptionByDefault: { KMSMasterKeyID: key } }],
      },
    },
  ],
  ['Logs::LogGroup', { KmsKeyId: key }],
  ['SNS::Topic', { KmsMasterKeyId: key }],
  ['StepFunctions::StateMachine', { EncryptionConfiguration: { KmsKeyId: key } }],
  ['ApiGatewayV2::Route', { AuthorizationType: 'JWT' }],
  [
    'Lambda::Function',
    {
      VpcConfig: {
        SecurityGroupIds: [expect.stringContaining('Ours')],
        SubnetIds: Array(2).fill(expect.stringContaining('PrivateSubnet')),
      },
      Environment: { Variables: { OTEL_SERVICE_NAME: 'acme' } },
    },
  ],
])('every %s takes the properties', (type, wanted) => {
  expect(ours(type)).not.toEqual([]);
  for (const resource of ours(type)) expect(resource).toMatchObject(wanted);
});

test('the functions are told the key for their graphs, and its policy admits logs and alarms', () => {
  const told = readDeployment(ours('Lambda::Function')[0].Environment.Variables);
  expect(told).toMatchObject({ keyArn: key, maxRunHandlers: 20 });
  const services = all('KMS::Key')[0].KeyPolicy.Statement.flatMap(({ Principal }) => Principal.Service ?? []);
  expect(new Set(services)).toEqual(
    new Set(['logs.us-east-1', 'cloudwatch', 'delivery.logs'].map((name) => `${name}.amazonaws.com`)),
  );
});

test('it exposes what it made', () => {
  expect(thinksteps.machines).toHaveLength(ours('StepFunctions::StateMachine').length);
  expect(thinksteps.connections.securityGroups.map(({ node }) => node.id)).toEqual(['Ours']);
  expect(ours('Events::Rule').map(({ EventPattern }) => EventPattern)).toContainEqual({
    source: ['thinksteps'],
    'detail-type': ['Gate Failed'],
    detail: { deployment: ['acme'] },
  });
});

test.each([
  [{ kmsKey: {} }, /no property "kmsKey". It takes .*encryptionKey/],
  [{ endpoints: { default: { provider: 'openai', secretName: 'key' } } }, /Unrecognized key: "secretName"/],
  [{ securityGroups: [] }, /need a vpc/],
])('%j is refused', (props, message) => {
  expect(() => new Thinksteps(new Stack(), 'T', { bundle, ...props })).toThrow(message);
});

test("on Bedrock the answers route may call the models, and the app's own notification leaves the inboxes on", () => {
  const stack = new Stack();
  const endpoints = { default: { provider: 'bedrock' } };
  const { bucket, alarms } = new Thinksteps(stack, 'T', { bundle, endpoints, inboxes: [{ procedure: 'a' }] });
  bucket.addObjectCreatedNotification(new SnsDestination(alarms), { prefix: 'outbox/' });
  const made = Template.fromStack(stack);
  made.hasResourceProperties('Custom::S3BucketNotifications', {
    NotificationConfiguration: { EventBridgeConfiguration: {} },
  });
  const policies = Object.entries(made.findResources('AWS::IAM::Policy'));
  const callers = policies.filter(([, policy]) => JSON.stringify(policy).includes('bedrock:InvokeModel'));
  expect(callers.map(([id]) => /Functions(\w+?)Role/.exec(id)[1])).toEqual(['Worker', 'Answerer']);
});

test('a grant that its authorizer would ignore is refused', () => {
  expect(() => thinksteps.grantInvoke(new AccountRootPrincipal())).toThrow(/IAM alone/);
});
