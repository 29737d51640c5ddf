import { Duration, Validations } from 'aws-cdk-lib';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import { type IRole, PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { CfnScheduleGroup } from 'aws-cdk-lib/aws-scheduler';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import { Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import { namesOf } from '../aws/deployment.ts';
import { NIGHT_FAILED, nightlyNames, TOPIC_VARIABLE } from '../aws/nightly-names.ts';
import type { Shared } from './functions.ts';
import { ANY_RUN, allow } from './grants.ts';
import { alarm, failureAlarm, onRunEnded, ownMetric } from './signals.ts';

interface NightlyProps extends Shared {
  topic: ITopic;
  /** The role that may add, replace and remove schedules with `awsTimer`. */
  apiRole: IRole;
}

const SCHEDULER = 'scheduler.amazonaws.com';

/** What schedules need in order to fire and to alert. The schedules themselves are added at run time. */
export class Nightly extends Construct {
  constructor(scope: Construct, id: string, { site, functions, storage, topic, apiRole }: NightlyProps) {
    super(scope, id);
    const names = nightlyNames(site);
    const { anyRun, resources } = namesOf(site);

    const reporter = (name: string, handler: 'triggerNight' | 'nightEnded', roleId: string) => {
      const role = functions.addRole(roleId);
      storage.grantReadWrite(role);
      allow(role, ['sns:Publish'], [topic.topicArn]);
      allow(role, ['states:DescribeExecution'], [anyRun], ANY_RUN);
      const lambda = functions.add(name, handler, role).addEnvironment(TOPIC_VARIABLE, topic.topicArn);
      return { role, lambda };
    };
    const trigger = reporter(names.trigger, 'triggerNight', 'NightStarterRole');
    allow(trigger.role, ['states:StartExecution'], [resources.machine('run')]);
    const ended = reporter('report-night', 'nightEnded', 'NightReporterRole');
    onRunEnded(this, site, ['SUCCEEDED', 'FAILED', 'TIMED_OUT', 'ABORTED'], ended.lambda);

    new CfnScheduleGroup(this, 'Group', { name: names.group });
    const undelivered = new Queue(this, 'Undelivered', {
      queueName: names.queue,
      encryption: QueueEncryption.SQS_MANAGED,
      enforceSSL: true,
      retentionPeriod: Duration.days(14),
    });
    Validations.of(undelivered).acknowledge({
      id: 'AwsSolutions-SQS3',
      reason: 'It is the dead-letter queue of schedules that are added at run time.',
    });
    const timer = new Role(this, 'TimerRole', {
      roleName: names.role,
      assumedBy: new ServicePrincipal(SCHEDULER, {
        conditions: { StringEquals: { 'aws:SourceAccount': site.account, 'aws:SourceArn': names.groupArn } },
      }),
    });
    allow(timer, ['lambda:InvokeFunction'], [trigger.lambda.functionArn]);
    allow(timer, ['sqs:SendMessage'], [undelivered.queueArn]);

    // This alarm notifies no one, since each such night sends its own message.
    alarm(
      this,
      'NightFailed',
      ownMetric(site, NIGHT_FAILED),
      'A night failed its gate, failed, stopped at its budget or could not start. Its message says why.',
    );
    const faults = [
      alarm(
        this,
        'NightUndelivered',
        undelivered.metricApproximateNumberOfMessagesVisible(),
        "A schedule's trigger was not delivered. The message in this queue says why; delete it to clear the alarm.",
      ),
      failureAlarm(this, trigger.lambda),
      failureAlarm(this, ended.lambda),
    ];
    for (const fault of faults) fault.addAlarmAction(new SnsAction(topic));

    const actions = ['Create', 'Update', 'Delete'].map((verb) => `scheduler:${verb}Schedule`);
    allow(apiRole, actions, [names.schedulesArn], 'Schedules are named at run time, in one group.');
    apiRole.addToPrincipalPolicy(
      new PolicyStatement({
        actions: ['iam:PassRole'],
        resources: [names.roleArn],
        conditions: { StringEquals: { 'iam:PassedToService': SCHEDULER } },
      }),
    );
  }
}
