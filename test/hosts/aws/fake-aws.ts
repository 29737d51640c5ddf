import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { SFNClient } from '@aws-sdk/client-sfn';
import { onTestFinished } from 'vitest';
import { listenOnLoopback, stopServer } from '../../support/aws-servers.ts';

export const DEPLOYMENT = {
  name: 'acme',
  partition: 'aws',
  region: 'us-east-1',
  account: '111122223333',
  table: 'items',
  bucket: 'values',
  graphRoleArn: 'arn:aws:iam::111122223333:role/graphs',
  machineLogsArn: 'arn:aws:logs:us-east-1:111122223333:log-group:machines:*',
  endpoints: {},
  choices: { models: {} },
  ceilings: { run: 20, day: 100 },
  maxRunHandlers: 8,
};

export const refuse = (type) => ({ __type: type, message: `${type} from the fake.` });

/** A loopback server of AWS's JSON protocol. `faults` are given, in order, before an operation's own answers. */
export async function fakeAws(operations) {
  const calls = [];
  const faults = {};
  const server = createServer(async (request, response) => {
    const [, operation] = request.headers['x-amz-target'].split('.');
    const input = await json(request);
    calls.push(operation);
    const fault = faults[operation]?.shift();
    const output = fault ? refuse(fault) : operations[operation](input);
    response.writeHead(output.__type ? 400 : 200).end(JSON.stringify(output));
  });
  const endpoint = await listenOnLoopback(server);
  onTestFinished(() => stopServer(server));
  // One attempt, so that the retries which a test sees are ours.
  return { calls, faults, config: { endpoint, maxAttempts: 1 } };
}

/** Step Functions, as far as we call it. Lists come two to a page, and a list of executions opens with an empty one. */
export async function fakeStepFunctions() {
  const [machines, executions] = [new Map(), new Map()];
  const arnOf = (name) => `arn:aws:states:us-east-1:${DEPLOYMENT.account}:stateMachine:${name}`;
  const fake = await fakeAws({
    CreateStateMachine(input) {
      if (!/^[\w-]{1,80}$/.test(input.name)) return refuse('InvalidName');
      machines.set(arnOf(input.name), { ...input, status: 'ACTIVE' });
      return { stateMachineArn: arnOf(input.name) };
    },
    DescribeStateMachine: ({ stateMachineArn }) =>
      machines.get(stateMachineArn) ?? refuse('StateMachineDoesNotExist'),
    DeleteStateMachine({ stateMachineArn }) {
      machines.delete(stateMachineArn);
      return {};
    },
    ListStateMachines({ nextToken = '0' }) {
      const end = Number(nextToken) + 2;
      const stateMachines = [...machines.values()].slice(end - 2, end);
      return { stateMachines, nextToken: end < machines.size ? String(end) : undefined };
    },
    ListExecutions({ stateMachineArn, statusFilter, nextToken }) {
      if (!nextToken) return { executions: [], nextToken: 'more' };
      const matches = (execution) =>
        execution.stateMachineArn === stateMachineArn && (!statusFilter || execution.status === statusFilter);
      return { executions: [...executions.values()].filter(matches).reverse() };
    },
    StartExecution({ stateMachineArn, name, input }) {
      const executionArn = `${stateMachineArn.replace(':stateMachine:', ':execution:')}:${name}`;
      const earlier = executions.get(executionArn);
      if (earlier && earlier.status !== 'RUNNING') return refuse('ExecutionAlreadyExists');
      executions.set(executionArn, { stateMachineArn, input, status: 'RUNNING' });
      return { executionArn };
    },
    DescribeExecution: ({ executionArn }) => executions.get(executionArn) ?? refuse('ExecutionDoesNotExist'),
    StopExecution({ executionArn }) {
      if (!executions.has(executionArn)) return refuse('ExecutionDoesNotExist');
      executions.get(executionArn).status = 'ABORTED';
      return {};
    },
  });
  return {
    ...fake,
    machines,
    executions,
    arnOf,
    sfn: { client: new SFNClient(fake.config), sleep: async () => {} },
  };
}
