import { DescribeExecutionCommand, StartExecutionCommand, StopExecutionCommand } from '@aws-sdk/client-sfn';
import type { Executions } from '../../engine/host.ts';
import { namesOf, type Site } from './deployment.ts';
import { allow, persist, type StepFunctions } from './step-functions.ts';

export function awsExecutions(site: Site, { client, sleep }: StepFunctions): Executions {
  const { own, resources, executionArn } = namesOf(site);
  return {
    idOf: (name) => executionArn(own('run'), name),

    // A name belongs to one epoch of one run, so an execution that has it is an earlier copy of this request.
    async start(name, input) {
      const start = { stateMachineArn: resources.machine('run'), name, input: JSON.stringify(input) };
      await persist(sleep, () => client.send(new StartExecutionCommand(start))).catch(
        allow('ExecutionAlreadyExists'),
      );
    },

    async stop(executionArn) {
      await persist(sleep, () => client.send(new StopExecutionCommand({ executionArn }))).catch(
        allow('ExecutionDoesNotExist'),
      );
    },

    async stateOf(executionArn) {
      const execution = await persist(sleep, () =>
        client.send(new DescribeExecutionCommand({ executionArn })),
      ).catch(allow('ExecutionDoesNotExist'));
      if (!execution) return 'unknown';
      return execution.status === 'RUNNING' || execution.status === 'PENDING_REDRIVE' ? 'running' : 'ended';
    },
  };
}
