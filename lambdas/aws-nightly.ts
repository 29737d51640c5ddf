/** The handlers of scheduled runs. On a laptop, `runLocalSchedules` does their work. */
import { SNSClient } from '@aws-sdk/client-sns';
import { z } from 'zod';
import { reserve } from '../lib/engine/ceilings.ts';
import type { Host } from '../lib/engine/host.ts';
import { type Run, runKey } from '../lib/engine/run.ts';
import { sweepTemplates } from '../lib/features/nightly/put.ts';
import { findSchedule } from '../lib/features/nightly/record.ts';
import { type OnNight, reportNights } from '../lib/features/nightly/report.ts';
import { type NightOptions, startNight } from '../lib/features/nightly/start-night.ts';
import { readDeployment } from '../lib/hosts/aws/deployment.ts';
import { awsHost } from '../lib/hosts/aws/host.ts';
import { awsAlerts } from '../lib/hosts/aws/nightly-alerts.ts';
import { TOPIC_VARIABLE } from '../lib/hosts/aws/nightly-names.ts';
import { TIMEOUTS } from '../lib/hosts/aws/step-functions.ts';
import { markEnded } from './aws-maintenance.ts';

const Trigger = z.object({ schedule: z.string(), time: z.iso.datetime({ offset: true }) });
const RunInput = z.object({ at: z.object({ runId: z.string().min(1) }) });

function open(): NightOptions & { host: Host; alert: OnNight } {
  const deployment = readDeployment(process.env);
  const topicArn = process.env[TOPIC_VARIABLE];
  if (!topicArn) throw new Error(`${TOPIC_VARIABLE} is not set. Set it to the ARN of the alarms' topic.`);
  const sns = new SNSClient({ region: deployment.region, ...TIMEOUTS });
  const host = awsHost(deployment);
  return {
    host,
    alert: awsAlerts(deployment, topicArn, sns),
    admit: (run) => reserve(host.store, deployment.ceilings, { ...run, epoch: 1 }),
  };
}

let opened: ReturnType<typeof open> | undefined;

/** Step Functions' events are best effort, so this also reports any earlier night whose end went unheard. */
export async function triggerNight(event: unknown): Promise<void> {
  const { schedule: name, time } = Trigger.parse(event);
  opened ??= open();
  const { host, alert, admit } = opened;
  await startNight(host, name, new Date(time), { admit });
  await reportNights(host, name, alert);
  const schedule = await findSchedule(host.store, name);
  if (schedule) await sweepTemplates(host.store, schedule);
}

/** Hears the end of every run, and reports those that a schedule started. */
export async function nightEnded(event: Parameters<typeof markEnded>[0]): Promise<void> {
  const input = RunInput.safeParse(JSON.parse(event.detail.input ?? '{}'));
  if (!input.success) return;
  opened ??= open();
  const { host, alert } = opened;
  const name = (await host.store.get<Run>(runKey(input.data.at.runId)))?.value.schedule;
  if (name === undefined) return;
  // The function that marks it hears the same event, and may be the later of the two.
  if (event.detail.status !== 'SUCCEEDED') await markEnded(event);
  await reportNights(host, name, alert);
}
