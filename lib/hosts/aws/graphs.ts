/** The machines that scripts compile to, which are created at run time. */

import {
  CreateStateMachineCommand,
  type CreateStateMachineInput,
  DescribeStateMachineCommand,
} from '@aws-sdk/client-sfn';
import { compileScript } from '../../../statemachines/compile.ts';
import { allow, isNamed } from '../../aws-sdk.ts';
import { digest } from '../../digest.ts';
import type { MachineFor } from '../../engine/host.ts';
import { ThinkstepsError } from '../../errors.ts';
import { type Deployment, namesOf } from './deployment.ts';
import { persist, type StepFunctions } from './step-functions.ts';

const WEEK_MS = 7 * 24 * 3600_000;
/** So that a machine that someone deleted by hand is made again. */
const REMEMBER_MS = 5 * 60_000;

export const weekOf = (time: number): number => Math.floor(time / WEEK_MS);

/** The week in which the graph of this name was handed out, if it is the name of one. */
export function weekInName(graphPrefix: string, name: string): number | undefined {
  const match = name.startsWith(graphPrefix) && /^[0-9a-f]{32}_(\d+)$/.exec(name.slice(graphPrefix.length));
  return match ? Number(match[1]) : undefined;
}

/**
 * A machine's name includes the week, and new runs use it only in that week. The sweep waits a further whole
 * week before deleting it, so the two need no lock.
 */
export function awsMachineFor(deployment: Deployment, sfn: StepFunctions, now = Date.now): MachineFor {
  const { graphPrefix, machineArn, resources } = namesOf(deployment);
  const known = new Map<string, { until: number; ready: Promise<void> }>();

  return async (script, width) => {
    // CreateStateMachine ignores a different role for a name that exists, so all of this goes into the name.
    const machine = {
      definition: JSON.stringify(compileScript(script, resources, width)),
      roleArn: deployment.graphRoleArn,
      loggingConfiguration: {
        level: 'ERROR' as const,
        includeExecutionData: false,
        destinations: [{ cloudWatchLogsLogGroup: { logGroupArn: deployment.machineLogsArn } }],
      },
      ...(deployment.keyArn && {
        encryptionConfiguration: { type: 'CUSTOMER_MANAGED_KMS_KEY' as const, kmsKeyId: deployment.keyArn },
      }),
    };
    const time = now();
    const name = `${graphPrefix}${digest(machine)}_${weekOf(time)}`;
    const arn = machineArn(name);
    for (const [other, { until }] of known) if (until <= time) known.delete(other);
    const entry = known.get(name) ?? {
      until: time + REMEMBER_MS,
      ready: ensure(sfn, arn, { name, ...machine }),
    };
    known.set(name, entry);
    try {
      await entry.ready;
    } catch (error) {
      known.delete(name);
      throw error;
    }
    return arn;
  };
}

/** Each try looks for the machine first: another worker may make it, and AWS allows one creation a second. */
async function ensure({ client, sleep }: StepFunctions, arn: string, machine: CreateStateMachineInput) {
  const attempt = async () => {
    const found = await client
      .send(new DescribeStateMachineCommand({ stateMachineArn: arn }))
      .catch(allow('StateMachineDoesNotExist'));
    if (found && found.status !== 'DELETING') return;
    await client.send(new CreateStateMachineCommand(machine)).catch(allow('StateMachineAlreadyExists'));
  };
  try {
    await persist(sleep, attempt, ['StateMachineDeleting', 'ConflictException']);
  } catch (error) {
    if (!isNamed(error, 'StateMachineLimitExceeded')) throw error;
    throw new ThinkstepsError(
      'too_many_machines',
      'The AWS account is at its quota of state machines. Delete some or raise the quota, then resume.',
      { cause: error },
    );
  }
}
