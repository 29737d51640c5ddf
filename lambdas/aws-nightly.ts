/** The handlers of scheduled runs. Locally, `runLocalSchedules` does their work. */

import { SNSClient } from '@aws-sdk/client-sns';
import { z } from 'zod';
import { TIMEOUTS } from '../lib/aws-sdk.ts';
import { reserve } from '../lib/engine/ceilings.ts';
import { type Run, runKey } from '../lib/engine/run.ts';
import { closeSpans } from '../lib/engine/run-span.ts';
import { sweepTemplates } from '../lib/features/nightly/put.ts';
import { findSchedule } from '../lib/features/nightly/record.ts';
import { reportNights } from '../lib/features/nightly/report.ts';
import { type NightOptions, startNight } from '../lib/features/nightly/start-night.ts';
import { readDeployment } from '../lib/hosts/aws/deployment.ts';
import { awsHost } from '../lib/hosts/aws/host.ts';
import { awsAlerts } from '../lib/hosts/aws/nightly-alerts.ts';
import { TOPIC_VARIABLE } from '../lib/hosts/aws/nightly-names.ts';
import { markEnded, runOf, type StatusChange } from './aws-maintenance.ts';

const Trigger = z.object({ schedule: z.string(), time: z.iso.datetime({ offset: true }) });

function open() {
  const deployment = readDeployment(process.env);
  const topicArn = process.env[TOPIC_VARIABLE];
  if (!topicArn) throw new Error(`${TOPIC_VARIABLE} is not set. Set it to the ARN of the alarms' topic.`);
  const sns = new SNSClient({ region: deployment.region, ...TIMEOUTS });
  const host = awsHost(deployment);
  const admit: NightOptions['admit'] = (run) =>
    reserve(host.store, deployment.ceilings, { ...run, epoch: 1 });
  return { host, admit, alert: awsAlerts(deployment, topicArn, sns) };
}

let opened: ReturnType<typeof open> | undefined;

/** Step Functions' events are best effort, so this also reports any earlier night whose end went unheard. */
export async function triggerNight(event: unknown): Promise<void> {
  const { schedule: name, time } = Trigger.parse(event);
  opened ??= open();
  const { host, alert, admit } = opened;
  await startNight(host, name, new Date(time), { admit }).finally(closeSpans);
  await reportNights(host, name, alert);
  const schedule = await findSchedule(host.store, name);
  if (schedule) await sweepTemplates(host.store, schedule);
}

/** Hears the end of every run, and reports those that a schedule started. */
export async function nightEnded(event: StatusChange): Promise<void> {
  const at = runOf(event);
  if (!at) return;
  opened ??= open();
  const { host, alert } = opened;
  const name = (await host.store.get<Run>(runKey(at.runId)))?.value.schedule;
  if (name === undefined) return;
  // `markEnded` gets the same event in a function of its own, but may not have run yet.
  if (event.detail.status !== 'SUCCEEDED') await markEnded(event);
  await reportNights(host, name, alert);
}
