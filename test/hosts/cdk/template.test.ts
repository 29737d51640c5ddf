// @module-tag slow
import { readFileSync } from 'node:fs';
import validate from 'asl-validator';
import { App, Stack } from 'aws-cdk-lib';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { AwsSolutionsChecks } from 'cdk-nag';
import { describe, expect, test, vi } from 'vitest';
import { HANDLER_MEGABYTES } from '../../../lib/engine/aws-cost.ts';
import { HANDLERS } from '../../../lib/features/index.ts';
import { namesOf, readDeployment } from '../../../lib/hosts/aws/deployment.ts';
import { ThinkstepsStack } from '../../../lib/hosts/cdk/stack.ts';
import { Thinksteps } from '../../../lib/hosts/cdk/thinksteps.ts';
import { MACHINES } from '../../../statemachines/machines.ts';
import { DEPLOYMENT } from '../aws/fake-aws.ts';
import { resolved, synthesise } from './synth.ts';

vi.stubEnv('OPENAI_API_KEY', 'sk-from-the-shell');
const { app, stack, bundle, template } = synthesise({ name: 'acme' });
const { resources, all, roleArn, statementsOf } = resolved(template, DEPLOYMENT);
const names = namesOf(DEPLOYMENT);
const functions = all('Lambda::Function');
const machines = all('StepFunctions::StateMachine');

/** Who may do an action, and on what. */
const grantsOf = (action) =>
  all('IAM::Policy').flatMap(({ Roles: [role], PolicyDocument }) =>
    PolicyDocument.Statement.filter(({ Action }) => [Action].flat().includes(action)).map(({ Resource }) => [
      role,
      Resource,
    ]),
  );

test("the functions' bundle leaves out the embedded model's runtime", () => {
  const packages = readFileSync(`${bundle}/THIRD-PARTY.txt`, 'utf8').match(/^== .* ==$/gm);
  expect(packages).toContain('== openai ==');
  expect(packages).not.toContain('== node-llama-cpp ==');
});

test('there is a function for each role, which is told the deployment', () => {
  const roles = [
    ...Object.keys(HANDLERS),
    'mark-ended',
    'sweep',
    'announce',
    'api',
    'answers',
    'start-night',
    'report-night',
  ];
  expect(functions.map((f) => f.FunctionName)).toEqual(roles.map(names.own));
  for (const lambda of functions) {
    const sizes = { 'index.api': { MemorySize: 1769 }, 'index.answers': { MemorySize: 1024, Timeout: 30 } };
    const MemorySize = lambda.FunctionName === names.own('finish-run') ? 3008 : HANDLER_MEGABYTES;
    const size = { MemorySize, Timeout: 900, ...sizes[lambda.Handler] };
    expect(lambda).toMatchObject({
      Runtime: 'nodejs24.x',
      Architectures: ['arm64'],
      Code: functions[0].Code,
      ...size,
    });
    expect(lambda).not.toHaveProperty('ReservedConcurrentExecutions');
    expect(readDeployment(lambda.Environment.Variables)).toEqual({
      ...DEPLOYMENT,
      machineLogsArn: names.arn('logs', 'log-group:/aws/vendedlogs/states/acme:*'),
      endpoints: { default: { baseUrl: 'https://api.openai.com/v1', secretId: 'acme/openai-api-key' } },
    });
  }
});

test.each(Object.keys(MACHINES))(
  'the %s machine is deployed as defined, and passes asl-validator',
  (name) => {
    const machine = machines.find(({ StateMachineName }) => StateMachineName === names.own(name));
    const definition = JSON.parse(
      machine.DefinitionString.replaceAll(/\$\{(\w+)\}/g, (_, key) => machine.DefinitionSubstitutions[key]),
    );
    expect(definition).toEqual(MACHINES[name](names.resources));
    expect(validate(definition).errorsText()).toBe('');
    expect(machine.LoggingConfiguration).toMatchObject({ Level: 'ERROR', IncludeExecutionData: false });
  },
);

test('the data is recoverable and outlives the stack, and logs expire', () => {
  const kept = { DeletionPolicy: 'RetainExceptOnCreate', UpdateReplacePolicy: 'Retain' };
  expect(all('DynamoDB::Table')).toMatchObject([
    {
      ...kept,
      BillingMode: 'PAY_PER_REQUEST',
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
    },
  ]);
  const [bucket] = all('S3::Bucket');
  expect(bucket).toMatchObject({
    ...kept,
    BucketEncryption: {},
    VersioningConfiguration: { Status: 'Enabled' },
  });
  expect(bucket.LifecycleConfiguration.Rules).toMatchObject([
    { NoncurrentVersionExpiration: { NoncurrentDays: 35 } },
    { Prefix: 'uploads/', ExpirationInDays: 1, NoncurrentVersionExpiration: { NoncurrentDays: 1 } },
  ]);
  expect(all('Logs::LogGroup').map((group) => group.RetentionInDays)).toEqual([30, 30, 30]);
  for (const lambda of functions) expect(lambda.LoggingConfig.LogGroup).toBeDefined();
});

test('it holds no key, and no service that runs by the hour', () => {
  expect(JSON.stringify(template)).not.toMatch(/sk-from|\{\{resolve:/);
  const services = new Set(resources.map(({ Type }) => Type.split('::')[1]));
  expect([...services].sort().join(' ')).toBe(
    'ApiGatewayV2 CloudWatch DynamoDB Events IAM Lambda Logs S3 SNS SQS Scheduler StepFunctions',
  );
});

test('every alarm goes to the topic, which lets CloudWatch publish', () => {
  // A failed night sends a message of its own.
  const alarms = all('CloudWatch::Alarm').filter(({ MetricName }) => MetricName !== 'NightFailed');
  expect(alarms.map((alarm) => alarm.MetricName)).toEqual(
    expect.arrayContaining(['ExecutionsFailed', 'Throttles', 'SpentUsd']),
  );
  for (const alarm of alarms) expect(alarm.AlarmActions).toEqual([all('SNS::Topic')[0].id]);
  expect(all('SNS::TopicPolicy')[0].PolicyDocument.Statement).toContainEqual(
    expect.objectContaining({ Effect: 'Allow', Principal: { Service: 'cloudwatch.amazonaws.com' } }),
  );
});

test('every route needs IAM authorization, on a stage that is throttled and logged', () => {
  const [{ id }] = all('ApiGatewayV2::Api');
  expect(all('ApiGatewayV2::Route')).toMatchObject(
    ['$default', 'POST /v1/procedures/{name}/answers'].map((RouteKey) => ({
      RouteKey,
      AuthorizationType: 'AWS_IAM',
    })),
  );
  expect(all('ApiGatewayV2::Stage')).toMatchObject([
    {
      DefaultRouteSettings: { ThrottlingRateLimit: 20, ThrottlingBurstLimit: 40 },
      AccessLogSettings: { Format: expect.stringContaining('userArn') },
    },
  ]);
  expect(grantsOf('execute-api:Invoke')).toEqual([[roleArn('Caller'), names.arn('execute-api', `${id}/*`)]]);
  const permission = all('Lambda::Permission').find(({ Principal }) => Principal.startsWith('apigateway'));
  // A request that $default takes comes from this ARN, which has no method or path.
  const source = new RegExp(`^${permission.SourceArn.replaceAll('*', '.*')}$`);
  expect(names.arn('execute-api', `${id}/$default/$default`)).toMatch(source);
});

describe('IAM', () => {
  test('machines are created and deleted only under one prefix, and with one role', () => {
    const graphs = names.machineArn('acme_graph_*');
    expect(grantsOf('states:CreateStateMachine')).toEqual([[roleArn('CompilerRole'), graphs]]);
    expect(grantsOf('states:DeleteStateMachine')).toEqual([[roleArn('SweeperRole'), graphs]]);
    expect(grantsOf('iam:PassRole')).toEqual([
      [roleArn('CompilerRole'), DEPLOYMENT.graphRoleArn],
      [roleArn('ApiRole'), roleArn('TimerRole')],
    ]);
  });

  test('a graph can call the functions that run steps, and log', () => {
    expect(statementsOf(DEPLOYMENT.graphRoleArn)).toMatchObject([
      {
        Action: 'lambda:InvokeFunction',
        Resource: ['run-steps', 'run-slice', 'open-each'].map(names.resources.handler),
      },
      { Action: expect.arrayContaining(['logs:CreateLogDelivery']) },
    ]);
  });

  test('only the roles that call models read the key, and no action has a wildcard', () => {
    const secret = names.arn('secretsmanager', 'secret:acme/openai-api-key-??????');
    expect(grantsOf('secretsmanager:GetSecretValue')).toEqual([
      [roleArn('WorkerRole'), secret],
      [roleArn('AnswererRole'), secret],
    ]);
    const actions = all('IAM::Policy').flatMap(({ PolicyDocument }) =>
      PolicyDocument.Statement.flatMap((s) => s.Action),
    );
    expect(actions.filter((action) => action.includes('*'))).toEqual([]);
  });
});

test('cdk-nag finds nothing, and would find a wildcard that has no reason', () => {
  const findings = () =>
    new AwsSolutionsChecks().validateScope(app).violations.map(({ ruleName }) => ruleName);
  expect(findings()).toEqual([]);
  const worker = stack.node.findAll().find(({ node }) => node.id === 'WorkerRole');
  worker.addToPolicy(new PolicyStatement({ actions: ['sqs:SendMessage'], resources: ['*'] }));
  expect(findings()).toEqual(['AwsSolutions-IAM5[Resource::*]']);
});

test.each([
  [{ name: 'n'.repeat(33) }, /cannot name a deployment/],
  [{ apiKey: 'sk-1' }, /Unrecognized key: "apiKey"/],
  [{ inboxes: [{ procedure: 'a/*' }] }, /letters, digits/],
  [{ inboxes: [{ procedure: 'a', prefix: 'in/' }] }, /Unrecognized key: "prefix"/],
  [{ inboxes: [{ procedure: 'a', budget: 21 }] }, /inbox a is over maxRunUsd/],
  [{ inboxes: [{ procedure: 'a' }, { procedure: 'a' }] }, /two inboxes/],
  [{ budget: 21 }, /over maxRunUsd/],
  [{ models: { m: { endpoint: 'vllm' } } }, /Add it to endpoints/],
  ['{name: acme}', /context "thinksteps" is wrong/],
  [{ endpoints: { a: { baseUrl: 'https://example.com/v1', apiKey: 'sk-1' } } }, /Unrecognized key: "apiKey"/],
  [{ endpoints: { a: { baseUrl: 'https://example.com/v1?key=1' } } }, /cannot hold a password, or any query/],
  [{ endpoints: { a: { baseUrl: 'http://example.com/v1', secretName: 'key' } } }, /unencrypted/],
])('the settings %j are refused', (thinksteps, message) => {
  expect(() => new ThinkstepsStack(new App({ context: { thinksteps } }), bundle)).toThrow(message);
});

test("models that Lambda's environment cannot hold are refused", () => {
  const models = { m: { id: 'm'.repeat(3000) } };
  expect(() => new Thinksteps(new Stack(), 'T', { bundle, models })).toThrow(/environment cannot hold/);
});

test('a missing bundle names the command that makes it', () => {
  expect(() => new Thinksteps(new Stack(), 'T', { bundle: `${bundle}-gone` })).toThrow(/npm run build/);
});
