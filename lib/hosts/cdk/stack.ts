import { type App, CfnOutput, Stack } from 'aws-cdk-lib';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { EmailSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import { z } from 'zod';
import { messageOf } from '../../errors.ts';
import { invalidConfig } from '../../models/config.ts';
import { DeployedEndpoint } from '../aws/deployment.ts';
import { RunSettings } from './settings.ts';
import { Thinksteps } from './thinksteps.ts';

const Endpoint = DeployedEndpoint.omit({ secretId: true }).extend({
  baseUrl: DeployedEndpoint.shape.baseUrl.optional(),
  secretName: z.string().min(1).optional(),
});

const Settings = z.strictObject({
  name: z.string().default('thinksteps'),
  endpoints: z.record(z.string(), Endpoint).optional(),
  dailySpendAlarmUsd: z.number().positive().optional(),
  alarmEmail: z.email().optional(),
  ...RunSettings.shape,
});

/** The context key `thinksteps` is an object in cdk.json, and JSON text after `--context`. */
function settingsOf(app: App): z.infer<typeof Settings> {
  const given: unknown = app.node.tryGetContext('thinksteps') ?? {};
  try {
    return Settings.parse(typeof given === 'string' ? JSON.parse(given) : given);
  } catch (error) {
    const fault = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw invalidConfig(`The context "thinksteps" is wrong (see docs/reference/aws.md).\n${fault}`);
  }
}

/** The ready stack behind cdk.json. */
export class ThinkstepsStack extends Stack {
  readonly thinksteps: Thinksteps;

  constructor(app: App, bundle?: string) {
    const { endpoints, alarmEmail, ...settings } = settingsOf(app);
    super(app, settings.name, { description: 'thinksteps: its API, state machines, handlers and store.' });
    const paired = Object.entries(endpoints ?? {}).map(([name, { secretName, ...endpoint }]) => {
      const secret = secretName ? Secret.fromSecretNameV2(this, `Key-${name}`, secretName) : undefined;
      return [name, { ...endpoint, secret }] as const;
    });
    this.thinksteps = new Thinksteps(this, 'Thinksteps', {
      ...settings,
      endpoints: endpoints && Object.fromEntries(paired),
      bundle,
    });
    if (alarmEmail) this.thinksteps.alarms.addSubscription(new EmailSubscription(alarmEmail));
    new CfnOutput(this, 'ApiUrl', { value: this.thinksteps.url });
    new CfnOutput(this, 'Deployment', { value: this.thinksteps.deployment });
    new CfnOutput(this, 'AlarmTopic', { value: this.thinksteps.alarms.topicArn });
  }
}
