import {
  CreateScheduleCommand,
  type CreateScheduleInput,
  DeleteScheduleCommand,
  SchedulerClient,
  UpdateScheduleCommand,
} from '@aws-sdk/client-scheduler';
import { allow, TIMEOUTS } from '../../aws-sdk.ts';
import { readCron } from '../../features/nightly/cron.ts';
import type { Timer } from '../../features/nightly/timer.ts';
import type { Site } from './deployment.ts';
import { nightlyNames } from './nightly-names.ts';

/** A trigger that cannot be delivered in this time goes to the dead-letter queue, which has an alarm. */
const RETRIES = { MaximumEventAgeInSeconds: 3600, MaximumRetryAttempts: 20 };

/** One EventBridge schedule for each of ours, which calls the trigger function with the time that it was due. */
export function awsTimer(
  site: Site,
  client = new SchedulerClient({ region: site.region, ...TIMEOUTS }),
): Timer {
  const { group, triggerArn, roleArn, queueArn } = nightlyNames(site);
  return {
    async set(name, { cron, timeZone }) {
      const schedule: CreateScheduleInput = {
        Name: name,
        GroupName: group,
        ScheduleExpression: readCron(cron).aws,
        ScheduleExpressionTimezone: timeZone,
        FlexibleTimeWindow: { Mode: 'OFF' },
        Target: {
          Arn: triggerArn,
          RoleArn: roleArn,
          Input: JSON.stringify({ schedule: name, time: '<aws.scheduler.scheduled-time>' }),
          DeadLetterConfig: { Arn: queueArn },
          RetryPolicy: RETRIES,
        },
      };
      const created = await client
        .send(new CreateScheduleCommand(schedule))
        .catch(allow('ConflictException'));
      if (!created) await client.send(new UpdateScheduleCommand(schedule));
    },

    async remove(name) {
      await client
        .send(new DeleteScheduleCommand({ Name: name, GroupName: group }))
        .catch(allow('ResourceNotFoundException'));
    },
  };
}
