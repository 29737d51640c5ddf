import { describe, expect, test } from 'vitest';
import { awsMachineFor, weekOf } from '../../../lib/hosts/aws/graphs.ts';
import { sweepGraphs } from '../../../lib/hosts/aws/sweep.ts';
import { parseScript } from '../../../lib/lwt/parse.ts';
import { DEPLOYMENT, fakeStepFunctions } from './fake-aws.ts';

const [HOUR, WEEK] = [3600_000, 7 * 24 * 3600_000];
const START = 2900 * WEEK;
const chain = (steps, verb = 'Do') =>
  parseScript(
    Array.from({ length: steps }, (_, i) => `(${i})=LLM("${verb} {(${i ? i - 1 : 'input'})}")`).join('\n'),
  );

async function open() {
  const aws = await fakeStepFunctions();
  const clock = { now: START };
  const newProcess = (changes = {}) => awsMachineFor({ ...DEPLOYMENT, ...changes }, aws.sfn, () => clock.now);
  const sweep = (options = {}) =>
    sweepGraphs(DEPLOYMENT, aws.sfn, { now: clock.now, hasTime: () => true, ...options });
  return { aws, clock, newProcess, machineFor: newProcess(), sweep };
}

describe('machineFor', () => {
  test("a graph is encrypted with the deployment's key, and one made before the key is not used", async () => {
    const { aws, machineFor } = await open();
    const keyArn = 'arn:aws:kms:us-east-1:111122223333:key/ours';
    const arns = [
      await machineFor(chain(1)),
      await awsMachineFor({ ...DEPLOYMENT, keyArn }, aws.sfn)(chain(1)),
    ];
    expect(arns.map((arn) => aws.machines.get(arn).encryptionConfiguration)).toEqual([
      undefined,
      { type: 'CUSTOMER_MANAGED_KMS_KEY', kmsKeyId: keyArn },
    ]);
  });

  test('creates one machine for a shape, and then asks as little as it can', async () => {
    const { aws, machineFor, newProcess } = await open();
    const [arn, same] = await Promise.all([machineFor(chain(2)), machineFor(chain(2, 'Undo'))]);
    expect([same, await machineFor(chain(2)), await newProcess()(chain(2))]).toEqual([arn, arn, arn]);
    expect(aws.calls).toEqual(['DescribeStateMachine', 'CreateStateMachine', 'DescribeStateMachine']);
    expect(aws.machines.get(arn)).toMatchObject({
      roleArn: DEPLOYMENT.graphRoleArn,
      loggingConfiguration: { includeExecutionData: false },
      definition: expect.stringContaining(':111122223333:function:acme-run-steps'),
    });
  });

  test('another shape, role, log group or week is another machine, and the longest name fits', async () => {
    const { clock, machineFor, newProcess } = await open();
    const arns = [await machineFor(chain(1)), await machineFor(chain(2))];
    for (const changes of [{ graphRoleArn: 'other' }, { machineLogsArn: 'other' }, { name: 'n'.repeat(32) }])
      arns.push(await newProcess(changes)(chain(1)));
    clock.now += WEEK;
    arns.push(await machineFor(chain(1)));
    expect(new Set(arns).size).toBe(6);
  });

  test.each(['ThrottlingException', 'ConflictException'])('outlasts %s', async (fault) => {
    const { aws, machineFor } = await open();
    aws.faults.CreateStateMachine = Array(8).fill(fault);
    const arn = await machineFor(chain(1));
    expect(aws.machines.has(arn)).toBe(true);
  });

  test("takes a rival's machine that Describe did not yet show", async () => {
    const { aws, machineFor, newProcess } = await open();
    const arn = await newProcess()(chain(1));
    aws.faults.DescribeStateMachine = ['StateMachineDoesNotExist'];
    aws.faults.CreateStateMachine = ['StateMachineAlreadyExists'];
    expect(await machineFor(chain(1))).toBe(arn);
  });

  test('makes a machine again that someone is deleting', async () => {
    const { aws, clock, machineFor } = await open();
    const arn = await machineFor(chain(1));
    aws.machines.get(arn).status = 'DELETING';
    aws.faults.CreateStateMachine = Array(3).fill('StateMachineDeleting');
    clock.now += HOUR;
    expect(await machineFor(chain(1))).toBe(arn);
    expect(aws.machines.get(arn).status).toBe('ACTIVE');
  });

  test('explains a full account, and does not remember the failure', async () => {
    const { aws, machineFor } = await open();
    aws.faults.CreateStateMachine = ['StateMachineLimitExceeded'];
    await expect(machineFor(chain(1))).rejects.toMatchObject({ code: 'too_many_machines' });
    const arn = await machineFor(chain(1));
    expect(aws.machines.has(arn)).toBe(true);
  });
});

describe('the sweep', () => {
  test('leaves a machine for a whole week after the last moment that it is handed out', async () => {
    const { aws, clock, machineFor, sweep } = await open();
    clock.now = START + WEEK - 1;
    const arn = await machineFor(chain(1));
    clock.now += WEEK;
    await sweep();
    expect(aws.machines.has(arn)).toBe(true);
    clock.now += 1;
    await sweep();
    expect(aws.machines.has(arn)).toBe(false);
  });

  test("reads every page, and spares what runs, what ran today and what is not this deployment's", async () => {
    const { aws, clock, machineFor, newProcess, sweep } = await open();
    const arns = [];
    for (let steps = 1; steps <= 7; steps++) arns.push(await machineFor(chain(steps)));
    const others = [await newProcess({ name: 'acme-2' })(chain(1))];
    for (const name of ['acme-run', `acme_graph_mine_${weekOf(START)}`]) {
      aws.machines.set(aws.arnOf(name), { name });
      others.push(aws.arnOf(name));
    }
    clock.now += 2 * WEEK;
    const stopped = (hours) => ({ status: 'SUCCEEDED', stopDate: (clock.now - hours * HOUR) / 1000 });
    aws.executions.set('a', { stateMachineArn: arns[0], status: 'RUNNING' });
    aws.executions.set('b', { stateMachineArn: arns[0], ...stopped(48) });
    aws.executions.set('c', { stateMachineArn: arns[1], ...stopped(1) });
    aws.executions.set('d', { stateMachineArn: arns[2], ...stopped(48) });
    for (const operation of ['ListStateMachines', 'ListExecutions', 'DeleteStateMachine'])
      aws.faults[operation] = [undefined, 'ThrottlingException'];

    expect(await sweep()).toEqual({ deleted: 5, inUse: 2, left: 0 });
    expect([...aws.machines.keys()]).toEqual([arns[0], arns[1], ...others]);

    await machineFor(chain(1));
    expect(await sweep({ all: true })).toEqual({ deleted: 2, inUse: 1, left: 0 });
    expect([...aws.machines.keys()]).toEqual([arns[0], ...others]);
  });

  test('leaves to the next sweep what it has no time for', async () => {
    const { aws, clock, machineFor, sweep } = await open();
    for (const steps of [1, 2, 3]) await machineFor(chain(steps));
    clock.now += 2 * WEEK;
    expect(await sweep({ hasTime: () => aws.machines.size > 2 })).toEqual({ deleted: 1, inUse: 0, left: 2 });
  });
});
