import { DescribeExecutionCommand, StartExecutionCommand, StopExecutionCommand } from '@aws-sdk/client-sfn';
import { allow } from '../../aws-sdk.ts';
import type { Executions } from '../../engine/host.ts';
import { namesOf, type Site } from './deployment.ts';
import { persist, type StepFunctions } from './step-functions.ts';

export function awsExecutions(site: Site, { client, sleep }: StepFunctions): Executions {
  const { own, resources, executionArn } = namesOf(site);
  return {
    idOf: (name) => executionArn(own('run'), name),

    // Each epoch of a run has its own name. If the name is taken, an earlier try of this request started it.
    async start(name, input) {
      const start = { stateMachineArn: resources.machine('run'), name, input: JSON.stringify(input) };
      const command = new StartExecutionCommand(start);
      await persist(sleep, () => client.send(command)).catch(allow('ExecutionAlreadyExists'));
    },

    async stop(executionArn) {
      const command = new StopExecutionCommand({ executionArn });
      await persist(sleep, () => client.send(command)).catch(allow('ExecutionDoesNotExist'));
    },

    async stateOf(executionArn) {
      const command = new DescribeExecutionCommand({ executionArn });
      const execution = await persist(sleep, () => client.send(command)).catch(
        allow('ExecutionDoesNotExist'),
      );
      if (!execution) return 'unknown';
      return execution.status === 'RUNNING' || execution.status === 'PENDING_REDRIVE' ? 'running' : 'ended';
    },
  };
}
