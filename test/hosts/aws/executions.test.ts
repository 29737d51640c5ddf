import { expect, test } from 'vitest';
import { awsExecutions } from '../../../lib/hosts/aws/executions.ts';
import { DEPLOYMENT, fakeStepFunctions } from './fake-aws.ts';

async function open() {
  const aws = await fakeStepFunctions();
  const executions = awsExecutions(DEPLOYMENT, aws.sfn);
  return { aws, executions, id: executions.idOf('r_1') };
}

test('an execution has the id that was foretold, from its start to its stop', async () => {
  const { aws, executions, id } = await open();
  expect(await executions.stateOf(id)).toBe('unknown');
  await executions.stop(id);
  await executions.start('r_1', { machine: 'teach' });
  expect(aws.executions.get(id)).toMatchObject({
    stateMachineArn: aws.arnOf('acme-run'),
    input: '{"machine":"teach"}',
  });
  expect(await executions.stateOf(id)).toBe('running');
  await executions.stop(id);
  expect(await executions.stateOf(id)).toBe('ended');
});

test('a start that is sent again after its execution has ended starts nothing', async () => {
  const { executions, id } = await open();
  await executions.start('r_1', {});
  await executions.stop(id);
  await executions.start('r_1', {});
  expect(await executions.stateOf(id)).toBe('ended');
});

test('throttling is outlasted, though not for ever', async () => {
  const { aws, executions, id } = await open();
  aws.faults.StartExecution = Array(5).fill('ThrottlingException');
  await executions.start('r_1', {});
  aws.faults.DescribeExecution = Array(5).fill('ThrottlingException');
  expect(await executions.stateOf(id)).toBe('running');
  aws.faults.StopExecution = Array(100).fill('ThrottlingException');
  await expect(executions.stop(id)).rejects.toMatchObject({ name: 'ThrottlingException' });
});

test('a denied look is not taken for an execution that is gone', async () => {
  const { aws, executions, id } = await open();
  aws.faults.DescribeExecution = ['AccessDeniedException'];
  await expect(executions.stateOf(id)).rejects.toMatchObject({ name: 'AccessDeniedException' });
});
