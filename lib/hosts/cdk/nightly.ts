import { Duration, Validations } from 'aws-cdk-lib';
import { Alarm, type IMetric, Metric, TreatMissingData } from 'aws-cdk-lib/aws-cloudwatch';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import { Rule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction } from 'aws-cdk-lib/aws-events-targets';
import { type IRole, PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { CfnScheduleGroup } from 'aws-cdk-lib/aws-scheduler';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import { Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import { namesOf, type Site } from '../aws/deployment.ts';
import { NIGHT_FAILED, nightlyNames, TOPIC_VARIABLE } from '../aws/nightly-names.ts';
import { METRICS } from '../aws/spending.ts';
import type { Functions } from './functions.ts';
import { allow } from './grants.ts';
import type { Storage } from './storage.ts';

interface NightlyProps {
  site: Site;
  functions: Functions;
  storage: Storage;
  topic: ITopic;
}

const SCHEDULER = 'scheduler.amazonaws.com';

/** What schedules need in order to fire and to alert. The schedules themselves are added at run time. */
export class Nightly extends Construct {
  /** Raised by a night that needs attention. It has no action, since each such night sends its own message. */
  readonly failed: Alarm;
  readonly #names: ReturnType<typeof nightlyNames>;

  constructor(scope: Construct, id: string, { site, functions, storage, topic }: NightlyProps) {
    super(scope, id);
    const names = nightlyNames(site);
    const { own, executionArn, resources } = namesOf(site);
    this.#names = names;

    const reporter = (name: string, handler: 'triggerNight' | 'nightEnded', roleId: string) => {
      const role = functions.addRole(roleId);
      storage.grantReadWrite(role);
      allow(role, ['sns:Publish'], [topic.topicArn]);
      const executions = executionArn(own('run'), '*');
      allow(role, ['states:DescribeExecution'], [executions], 'Executions are named for their runs.');
      return {
        role,
        lambda: functions.add(name, handler, role).addEnvironment(TOPIC_VARIABLE, topic.topicArn),
      };
    };
    const trigger = reporter(names.trigger, 'triggerNight', 'NightStarterRole');
    allow(trigger.role, ['states:StartExecution'], [resources.machine('run')]);
    const ended = reporter('report-night', 'nightEnded', 'NightReporterRole');
    new Rule(this, 'Ended', {
      eventPattern: {
        source: ['aws.states'],
        detailType: ['Step Functions Execution Status Change'],
        detail: {
          stateMachineArn: [resources.machine('run')],
          status: ['SUCCEEDED', 'FAILED', 'TIMED_OUT', 'ABORTED'],
        },
      },
      targets: [new LambdaFunction(ended.lambda)],
    });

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

    this.failed = this.#alarm(
      'NightFailed',
      'A night failed its gate, failed, stopped at its budget or could not start. Its message says why.',
      new Metric({
        namespace: METRICS.namespace,
        metricName: NIGHT_FAILED,
        dimensionsMap: { service: site.name },
        statistic: 'Sum',
      }),
    );
    const faults = [
      this.#alarm(
        'NightUndelivered',
        "A schedule's trigger was not delivered. The message in this queue says why; delete it to clear the alarm.",
        undelivered.metricApproximateNumberOfMessagesVisible(),
      ),
      ...[trigger, ended].map(({ lambda }) =>
        this.#alarm(
          `${lambda.node.id}-failed`,
          "The function failed. The functions' log says why.",
          lambda.metricErrors(),
        ),
      ),
    ];
    for (const alarm of faults) alarm.addAlarmAction(new SnsAction(topic));
  }

  /** Lets a role add, replace and remove schedules with `awsTimer`. */
  grantSchedules(role: IRole): void {
    const { schedulesArn, roleArn } = this.#names;
    const actions = ['Create', 'Update', 'Delete'].map((verb) => `scheduler:${verb}Schedule`);
    allow(role, actions, [schedulesArn], 'Schedules are named at run time, in one group.');
    role.addToPrincipalPolicy(
      new PolicyStatement({
        actions: ['iam:PassRole'],
        resources: [roleArn],
        conditions: { StringEquals: { 'iam:PassedToService': SCHEDULER } },
      }),
    );
  }

  #alarm(id: string, alarmDescription: string, metric: IMetric): Alarm {
    const when = { threshold: 1, evaluationPeriods: 1, treatMissingData: TreatMissingData.NOT_BREACHING };
    return new Alarm(this, id, { alarmDescription, metric, ...when });
  }
}
