/** The stack, deployed by the CDK's own CLI to MiniStack, whose Step Functions and Lambda then do the runs that its API Gateway is asked for. */

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GetObjectCommand, ListObjectsV2Command, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { CreateScheduleCommand, GetScheduleCommand, SchedulerClient } from '@aws-sdk/client-scheduler';
import { CreateSecretCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import {
  CreateStateMachineCommand,
  DescribeStateMachineCommand,
  GetExecutionHistoryCommand,
  ListExecutionsCommand,
  ListStateMachinesCommand,
  SFNClient,
  UpdateStateMachineCommand,
} from '@aws-sdk/client-sfn';
import { SqsQueue } from 'aws-cdk-lib/aws-events-targets';
import { Queue } from 'aws-cdk-lib/aws-sqs';
import { afterAll, expect, test, vi } from 'vitest';
import { connect } from '../../lib/client/index.ts';
import { MAIN_JOB } from '../../lib/engine/jobs.ts';
import { getRun } from '../../lib/engine/run.ts';
import { Deployment, namesOf } from '../../lib/hosts/aws/deployment.ts';
import { awsHost } from '../../lib/hosts/aws/host.ts';
import { nightlyNames } from '../../lib/hosts/aws/nightly-names.ts';
import { STEPS } from '../features/serving/harness.ts';
import { fitted } from '../hosts/cdk/fitted.ts';
import { resolved, synthesise } from '../hosts/cdk/synth.ts';
import { cli } from '../support/cli.ts';
import { TOY_SCRIPT, toyModels, toyRows } from '../support/fake-models.ts';
import { FAKE_PRICE, promptOf, startProvider } from '../support/fake-provider.ts';
import { KEY, testHarness, writeJsonl } from '../support/harness.ts';
import { isAllowed, machineCalls, startRecorder } from './aws-calls.ts';
import { freePort, run, startMiniStack, tool, until } from './ministack.ts';

const held = [];
const provider = await startProvider(async (body) => {
  if (promptOf(body).includes('Hold on')) await new Promise((release) => held.push(release));
  return toyModels(body);
});
afterAll(provider.stop);
const choices = {
  teacher: 'fake-teacher',
  student: 'fake-student',
  models: { 'fake-teacher': { price: FAKE_PRICE }, 'fake-student': { price: FAKE_PRICE } },
};
const settings = {
  endpoints: { default: { baseUrl: provider.url, secretName: 'model-key' } },
  alarmEmail: 'team@example.com',
  maxDayUsd: 10,
  inboxes: [{ procedure: 'animals', budget: 1 }],
  ...choices,
};
const { folder, bundle, template, templateFullPath } = synthesise(settings, (stack) => {
  const target = new SqsQueue(new Queue(stack, 'Heard', { queueName: 'heard' }));
  stack.thinksteps.onRunEnded('OnEnd', { target });
  stack.thinksteps.onGateFailed('OnGate', { target });
});
const everyProperty = fitted(join(folder, 'fitted.out'), bundle);
const port = await freePort();
const recorder = await startRecorder(port);
afterAll(recorder.stop);
const emulator = await startMiniStack(folder, port, recorder.endpoint);
afterAll(emulator.stop);

const outputs = await emulator.deploy();
const deployment = Deployment.parse(JSON.parse(outputs.Deployment));
const names = namesOf(deployment);
const direct = { endpoint: emulator.endpoint };
const sfn = new SFNClient(direct);
await new SecretsManagerClient(direct).send(
  new CreateSecretCommand({ Name: 'model-key', SecretString: KEY }),
);

// MiniStack's Distributed Map takes no JSONata, so it gets the same Maps inline.
for (const { stateMachineArn, definition: deployed } of await machines()) {
  const definition = deployed.replaceAll(
    '"Mode":"DISTRIBUTED","ExecutionType":"STANDARD"',
    '"Mode":"INLINE"',
  );
  if (definition !== deployed) await sfn.send(new UpdateStateMachineCommand({ stateMachineArn, definition }));
}

// MiniStack also serves an API under this path, for which no name has to resolve.
const apiId = new URL(outputs.ApiUrl).hostname.split('.')[0];
const url = `${emulator.endpoint}/_aws/execute-api/${apiId}`;
const client = await connect({ url });
const CREDENTIALS = { AWS_ACCESS_KEY_ID: 'test', AWS_SECRET_ACCESS_KEY: 'test', AWS_REGION: 'us-east-1' };

vi.stubEnv('AWS_ENDPOINT_URL', emulator.endpoint);
const host = awsHost(deployment);
/** Reads the record alone: the API would mark an ended run itself. */
const ended = (runId) => until('the run', async () => (await getRun(host.store, runId)).status !== 'running');
const oneCall = (script, more = {}) => ({
  command: 'script run',
  script,
  inputs: { input: 'more' },
  ...more,
});

const invoke = (role, event) =>
  fetch(`${emulator.endpoint}/2015-03-31/functions/${names.own(role)}/invocations`, {
    method: 'POST',
    body: JSON.stringify(event),
  });

const heard = [];
/** The event of this type that the account's bus delivered for a run. */
const eventOf = (runId, type) =>
  until(`the event "${type}"`, async () => {
    const reply = await fetch(emulator.endpoint, {
      method: 'POST',
      headers: { 'x-amz-target': 'AmazonSQS.ReceiveMessage', 'content-type': 'application/x-amz-json-1.0' },
      body: JSON.stringify({ QueueUrl: `${emulator.endpoint}/000000000000/heard`, MaxNumberOfMessages: 10 }),
    });
    heard.push(...((await reply.json()).Messages ?? []).map(({ Body }) => JSON.parse(Body)));
    return heard.find((event) => event.detail.runId === runId && event['detail-type'] === type)?.detail;
  });

async function machines() {
  const { stateMachines } = await sfn.send(new ListStateMachinesCommand({}));
  return Promise.all(
    stateMachines.map(({ stateMachineArn }) =>
      sfn.send(new DescribeStateMachineCommand({ stateMachineArn })),
    ),
  );
}
const graphArns = async () =>
  (await machines()).filter(({ name }) => name.startsWith(names.graphPrefix)).map((m) => m.stateMachineArn);

const labels = ['cat', 'dog'];
const words = Array.from({ length: 20 }, (_, i) => `private${i}`).join(' ');
const animals = (perClass, name = 'private') => writeJsonl(toyRows(labels, perClass, name));
function file(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}
const COMMANDS = {
  teach: () => ['teach', animals(12, 'row'), '--test', animals(3)],
  'solve, with an EACH': () => ['solve', words],
  // Two chunks that live in the bucket, from a file that goes by presigned URL. Equal rows are one call.
  classify: () => {
    const rows = toyRows(labels, 3, 'private').map((row) => ({ ...row, note: 'private '.repeat(1000) }));
    const data = writeJsonl(Array(45).fill(rows).flat());
    return ['classify', data, '--labels', 'cat,dog', '--text-column', 'text', '--out', 'out.jsonl'];
  },
  pick: () => [
    'pick',
    animals(2),
    '--labels',
    'cat,dog',
    '--count',
    '2',
    '--samples',
    '2',
    '--out',
    'out.jsonl',
  ],
  'a script on one input': () => [
    'script',
    'run',
    file('toy.lwt', TOY_SCRIPT),
    '--input',
    'private {% $states.input %}',
  ],
  'a script on rows': () => {
    const rows = writeJsonl([{ input: 'a b' }, { input: 'private c' }]);
    return ['script', 'run', file('toy.lwt', TOY_SCRIPT), '--rows', rows, '--out', 'out.jsonl'];
  },
};

test('cfn-lint finds nothing', async () => {
  // W3005: the CDK gives every function and machine a DependsOn for its role, which a reference already implies.
  const { stdout } = await run(tool('cfn-lint'), [
    templateFullPath,
    everyProperty.templateFullPath,
    '--ignore-checks',
    'W3005',
  ]).catch((e) => ({
    stdout: `${e.message}${e.stdout}`,
  }));
  expect(stdout).toBe('');
});

test.each(Object.keys(COMMANDS))(
  '%s gives the same result and bill with --remote as locally',
  async (name) => {
    const args = [...COMMANDS[name](), '--no-cache', '--json'];
    async function outcome({ run, cwd }, ...more) {
      const { json, stderr } = await run(...args, ...more);
      expect(json?.status, stderr).toBe('succeeded');
      const written = args.includes('--out') && readFileSync(join(cwd, 'out.jsonl'), 'utf8');
      return { result: json.result, written, calls: json.cost.calls, usd: json.cost.usd };
    }
    const THINKSTEPS_CONFIG = file('config.yaml', JSON.stringify(choices));
    const [local, remote] = await Promise.all([
      outcome(cli({ THINKSTEPS_CONFIG, OPENAI_BASE_URL: provider.url, OPENAI_API_KEY: KEY })),
      outcome(cli(CREDENTIALS), '--remote', url),
    ]);
    expect(remote).toEqual(local);
  },
);

test('a scheduled evaluation fires, and gives the same cells as locally', async () => {
  const experiment = {
    datasets: [{ train: animals(3, 'row'), test: animals(3) }],
    methods: ['default', 'prts'],
    repeats: 1,
    // So that the night has something to send word of.
    gate: { floor: 0.99 },
    schedule: { cron: '0 3 1 1 *' },
  };
  const { run } = cli(CREDENTIALS);
  const add = ['schedules', 'add', file('nightly.yaml', JSON.stringify(experiment)), '--name', 'animals'];
  expect(await run(...add, '--remote', url)).toMatchObject({ status: 0 });
  await client.putSchedule('animals', { command: 'experiment', experiment });

  // A copy that is due now, since MiniStack never fires an at() that it has seen as a cron.
  // It does not fill in the time either, so that is done for it.
  const scheduler = new SchedulerClient(direct);
  const schedule = await scheduler.send(
    new GetScheduleCommand({ Name: 'animals', GroupName: nightlyNames(deployment).group }),
  );
  const now = new Date().toISOString().slice(0, 19);
  const Input = schedule.Target.Input.replace('<aws.scheduler.scheduled-time>', `${now}Z`);
  await scheduler.send(
    new CreateScheduleCommand({
      ...schedule,
      Name: 'animals-now',
      ScheduleExpression: `at(${now})`,
      Target: { ...schedule.Target, Input },
    }),
  );

  const local = await (await testHarness()).request({ command: 'experiment', experiment });
  await until('the alert', () => recorder.calls.some(({ action }) => action === 'sns:Publish'));
  const { nights } = await client.getSchedule('animals');
  expect(nights).toMatchObject([{ status: 'succeeded', gate: { passed: false } }]);
  const { result, cost } = await client.get(nights[0].runId);
  const scores = ({ cells }) => cells.map(({ id, score, interval }) => ({ id, score, interval }));
  expect([scores(result), cost.usd]).toEqual([scores(local.result), local.cost.usd]);
  expect(await eventOf(nights[0].runId, 'Gate Failed')).toMatchObject({
    schedule: 'animals',
    usd: cost.usd,
    gate: { passed: false },
  });
  await client.deleteSchedule('animals');
});

test('the smoke test passes, and a request that is not signed is refused', async () => {
  const { json, stderr } = await cli(CREDENTIALS).run('smoke', '--remote', url, '--json');
  expect(json.passed, stderr).toContain('delete the run');
  const unsigned = await cli().run('runs', 'list', '--remote', url, '--json');
  expect(unsigned.json.error.code).toBe('forbidden');
  expect((await fetch(`${url}/openapi.json`)).status).toBe(403);
});

test("a run stops at its budget, and a resume within the day's ceiling finishes it", async () => {
  const { runId } = await client.start(oneCall('(0)=LLM("Shout: {(input)}")', { budget: 0 }));
  await ended(runId);
  expect(await client.status(runId)).toMatchObject({ status: 'stopped', cost: { calls: 0 } });
  await expect(client.resume(runId, { budget: 10 })).rejects.toMatchObject({ code: 'daily_ceiling_reached' });
  await client.resume(runId, { budget: 1 });
  await ended(runId);
  expect(await client.get(runId)).toMatchObject({ status: 'succeeded', result: { answer: 'MORE' } });
});

test('the route answers from a function of its own, and a script that is too slow becomes a run', async () => {
  await client.putProcedure('animals', { steps: STEPS, confidence: false, dailyBudget: 1 });
  await client.putProcedure('shout', { script: '(0)=LLM("Shout: {(input)}")', dailyBudget: 1 });
  const billed = provider.meter.usd;
  const { answer, version, cost } = await client.answer('animals', { input: 'bee easy private' });
  expect([answer, version, cost.usd]).toEqual(['bee', 1, expect.closeTo(provider.meter.usd - billed, 9)]);
  expect((await client.getProcedure('animals')).spentToday).toBe(cost.usd);
  const path = `${url}/v1/procedures/animals/answers`;
  expect((await fetch(path, { method: 'POST', body: '{"input":"bee"}' })).status).toBe(403);

  const { runId } = await client.answer('shout', { input: 'private', timeoutMs: 1 });
  await ended(runId);
  expect(await client.get(runId)).toMatchObject({ status: 'succeeded', result: { answer: 'PRIVATE' } });
});

test('a file that is dropped in an inbox is answered once, and its results start nothing', async () => {
  const [s3, Bucket] = [new S3Client(direct), deployment.bucket];
  const read = async (Key) => (await s3.send(new GetObjectCommand({ Bucket, Key }))).Body.transformToString();
  const outbox = async () =>
    (await s3.send(new ListObjectsV2Command({ Bucket, Prefix: 'outbox/' }))).Contents?.map(({ Key }) => Key);
  await client.putProcedure('animals', { steps: STEPS, confidence: false });
  const before = (await client.list()).runs.length;
  const key = 'inbox/animals/day 1+2.csv';
  const Body = 'text\nbee easy private\nant easy private\n';
  const { VersionId } = await s3.send(new PutObjectCommand({ Bucket, Key: key, Body }));
  const report = await until('the report', async () =>
    (await outbox())?.find((name) => name.endsWith('.json')),
  );
  const { status, rows } = JSON.parse(await read(report));
  expect(status).toBe('succeeded');
  expect(await read(`outbox/animals/day 1+2.csv/${rows}`)).toMatch(/private,bee.*\n.*private,ant/);

  // The same event again, with the version that AWS gives and MiniStack leaves out.
  const event = { source: 'aws.s3', detail: { object: { key, 'version-id': VersionId } } };
  const again = await invoke('inbox', { Records: [{ messageId: 'again', body: JSON.stringify(event) }] });
  expect(await again.json()).toEqual({ batchItemFailures: [] });
  expect([(await client.list()).runs.length - before, (await outbox()).length]).toEqual([1, 2]);
});

test('a cancel stops the execution', async () => {
  const { runId } = await client.start(oneCall('(0)=LLM("Hold on for {(input)}")', { budget: 1 }));
  const release = await until('the call', () => held.pop());
  expect(await client.cancel(runId)).toMatchObject({ status: 'cancelled' });
  expect(await host.executions.stateOf((await getRun(host.store, runId)).execution.id)).toBe('ended');
  expect(await eventOf(runId, 'Run Ended')).toMatchObject({ status: 'cancelled', errorCode: 'cancelled' });
  release();
});

test('an execution that is aborted marks its run', async () => {
  const { runId } = await client.start(oneCall('(0)=LLM("Hold on {(input)}")', { budget: 1 }));
  const { execution } = await getRun(host.store, runId);
  const release = await until('the call', () => held.pop());
  expect(await host.executions.stateOf(execution.id)).toBe('running');
  await host.executions.stop(execution.id);
  await ended(runId);
  release();
  expect(await getRun(host.store, runId)).toMatchObject({
    status: 'failed',
    error: { code: 'interrupted', message: expect.stringContaining('ABORTED') },
  });
});

test("a Map's child that Lambda ended halts its run, which says why", async () => {
  const script = '(0)=LLM("Hold on to {(input)}")\n(1)=LLM("Shout: {(0)}")';
  const { runId } = await client.start(oneCall(script, { budget: 1 }));
  const release = await until('the call', () => held.pop());
  // What the child's Catch sends, since no handler here runs long enough to time out.
  const { epoch } = await getRun(host.store, runId);
  await invoke('halt-run', { at: { runId, epoch, job: MAIN_JOB }, error: { Error: 'Sandbox.Timedout' } });
  release();
  await ended(runId);
  expect(await client.status(runId)).toMatchObject({
    status: 'failed',
    error: { message: expect.stringContaining('ran out of time') },
    cost: { calls: 1 },
  });
});

test("the sweep deletes an old graph, and none of this week's", async () => {
  const before = await graphArns();
  expect(before).not.toEqual([]);
  const name = `${names.graphPrefix}${'0'.repeat(32)}_2000`;
  const [{ definition }] = await machines();
  await sfn.send(new CreateStateMachineCommand({ name, definition, roleArn: deployment.graphRoleArn }));
  expect(await (await invoke('sweep', {})).json()).toEqual({
    deleted: 1,
    inUse: 0,
    left: 0,
    strayObjects: 0,
  });
  expect(await graphArns()).toEqual(before);
});

test('the key reached the provider, and neither it nor any text is in a history or a log', async () => {
  expect([...provider.meter.keys]).toEqual([`Bearer ${KEY}`]);
  const logs = async (action, body) => {
    const headers = {
      'x-amz-target': `Logs_20140328.${action}`,
      'content-type': 'application/x-amz-json-1.1',
    };
    return (await fetch(emulator.endpoint, { method: 'POST', headers, body: JSON.stringify(body) })).json();
  };
  const { logGroups } = await logs('DescribeLogGroups', {});
  const lines = await Promise.all(
    logGroups.map(({ logGroupName }) => logs('FilterLogEvents', { logGroupName })),
  );
  const histories = [];
  for (const { stateMachineArn } of await machines()) {
    for (const { executionArn } of (await sfn.send(new ListExecutionsCommand({ stateMachineArn })))
      .executions)
      histories.push(await sfn.send(new GetExecutionHistoryCommand({ executionArn, maxResults: 1000 })));
  }
  const written = JSON.stringify([lines, histories, heard]);
  expect(written).toContain('SpentUsd');
  expect(written).toContain('TaskScheduled');
  for (const secret of [KEY, 'private', 'Shout']) expect(written).not.toContain(secret);
});

test("each call of those runs is allowed by its caller's role, and is not without its grant", async () => {
  const { all, statementsOf } = resolved(template, { ...deployment, topicArn: outputs.AlarmTopic });
  const roleOf = (caller) =>
    caller?.startsWith(names.graphPrefix)
      ? deployment.graphRoleArn
      : (all('Lambda::Function').find((f) => f.FunctionName === names.own(caller))?.Role ??
        all('StepFunctions::StateMachine').find((m) => m.StateMachineName === caller)?.RoleArn);
  const graphs = await graphArns();
  const made = [...recorder.calls, ...(await machines()).flatMap((machine) => machineCalls(machine, graphs))];
  const callers = new Set(made.map(({ caller }) => caller));
  // A new role needs a run above that reaches it.
  const roles = all('Lambda::Function').map((f) => f.Environment.Variables.THINKSTEPS_ROLE);
  expect(roles.filter((role) => !callers.has(role))).toEqual([]);

  const calls = new Set(made.map(({ caller, ...call }) => JSON.stringify({ role: roleOf(caller), ...call })));
  for (const call of [...calls].map((json) => JSON.parse(json))) {
    const statements = statementsOf(call.role);
    const without = statements.filter(({ Action }) => ![Action].flat().includes(call.action));
    const verdicts = [await isAllowed(call, statements), await isAllowed(call, without)];
    expect(verdicts, JSON.stringify(call)).toEqual([true, false]);
  }
});

test('the route and the inboxes can do no more than they need', async () => {
  const { roleArn, statementsOf } = resolved(template, deployment);
  const object = (key) => `arn:aws:s3:::${deployment.bucket}/${key}`;
  const secret = names.arn('secretsmanager', 'secret:model-key-AbCdEf');
  for (const [name, action, resource] of [
    ['InboxRole', 's3:PutObject', object('inbox/animals/a.csv')],
    ['InboxRole', 's3:GetObject', object('inbox/other/a.csv')],
    ['InboxRole', 'secretsmanager:GetSecretValue', secret],
    ['ApiRole', 'secretsmanager:GetSecretValue', secret],
    ['AnswererRole', 's3:GetObject', object('uploads/a')],
    ['AnswererRole', 'states:StopExecution', names.executionArn(names.own('run'), 'a')],
  ]) {
    const role = roleArn(name);
    expect(await isAllowed({ role, action, resource }, statementsOf(role)), `${name} ${action}`).toBe(false);
  }
});

test('with every property, each role may use the key, and each function may join the VPC', async () => {
  const { all, statementsOf } = resolved(everyProperty.template, deployment);
  const functions = all('Lambda::Function');
  const { keyArn } = Deployment.parse(JSON.parse(functions[0].Environment.Variables.THINKSTEPS_DEPLOYMENT));
  const [{ KeyPolicy }] = all('KMS::Key');
  const checks = (roles, resource, ...actions) =>
    [...new Set(roles)].flatMap((role) => actions.map((action) => ({ role, action, resource })));
  const ofFunctions = functions.map(({ Role }) => Role);
  const ofMachines = [deployment.graphRoleArn, ...all('StepFunctions::StateMachine').map((m) => m.RoleArn)];
  for (const call of [
    ...checks([...ofFunctions, ...ofMachines], keyArn, 'kms:Decrypt', 'kms:GenerateDataKey'),
    ...checks(ofFunctions, keyArn, 'kms:DescribeKey'),
    ...checks(ofFunctions, '*', 'ec2:DescribeNetworkInterfaces'),
    ...checks(ofFunctions, names.arn('ec2', 'network-interface/eni-1'), 'ec2:CreateNetworkInterface'),
  ]) {
    const elsewhere = { ...call, resource: names.arn('kms', 'key/other'), action: 'kms:Decrypt' };
    const verdicts = [call, elsewhere].map((one) =>
      isAllowed(one, statementsOf(call.role), one.action.startsWith('kms:') ? KeyPolicy : undefined),
    );
    expect(await Promise.all(verdicts), JSON.stringify(call)).toEqual([true, false]);
  }
});
