import { Aspects, Duration } from 'aws-cdk-lib';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import { Rule } from 'aws-cdk-lib/aws-events';
import { SqsQueue } from 'aws-cdk-lib/aws-events-targets';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import type { Bucket, CfnBucket } from 'aws-cdk-lib/aws-s3';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import { Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import { INBOX, type Inbox, OUTBOX } from '../../features/serving/inboxes.ts';
import { namesOf } from '../aws/deployment.ts';
import { READS_FILES, type Shared } from './functions.ts';
import { ANY_RUN, allow } from './grants.ts';
import { alarm, failureAlarm, runEndedRule } from './signals.ts';

interface InboxesProps extends Shared {
  inboxes: Inbox[];
  topic: ITopic;
}

/** How long a file waits between tries. It must be longer than the function may run. */
const RETRY = Duration.minutes(16);
const PATIENCE = Duration.days(3);

const QUEUE = {
  encryption: QueueEncryption.SQS_MANAGED,
  enforceSSL: true,
  retentionPeriod: Duration.days(14),
};

/** The CDK's own way to do this adds a function and a role to the stack. */
function sendEvents(bucket: Bucket): void {
  (bucket.node.defaultChild as CfnBucket).notificationConfiguration = {
    eventBridgeConfiguration: { eventBridgeEnabled: true },
  };
  // If the app adds a notification of its own, the CDK replaces the whole setting, and must be told to keep ours.
  Aspects.of(bucket).add({
    visit(node) {
      if (node === bucket && bucket.node.tryFindChild('Notifications'))
        bucket.enableEventBridgeNotification();
    },
  });
}

/** Answers the files that are dropped in the bucket. A queue holds each until the day's ceiling has room for it. */
export class Inboxes extends Construct {
  constructor(scope: Construct, id: string, { site, functions, storage, inboxes, topic }: InboxesProps) {
    super(scope, id);
    const { anyRun, resources } = namesOf(site);
    const { bucket } = storage;

    const role = functions.addRole('InboxRole');
    storage.grantReadWrite(role);
    const under = (root: string) =>
      inboxes.map(({ procedure }) => bucket.arnForObjects(`${root}${procedure}/*`));
    allow(
      role,
      ['s3:GetObject', 's3:GetObjectVersion'],
      under(INBOX),
      'Users name the files that they drop.',
    );
    allow(role, ['s3:PutObject'], under(OUTBOX), 'Results are named for those files.');
    allow(role, ['states:StartExecution'], [resources.machine('run')]);
    allow(role, ['states:DescribeExecution'], [anyRun], ANY_RUN);
    const lambda = functions.add('inbox', 'inbox', role, READS_FILES);

    const abandoned = new Queue(this, 'Abandoned', QUEUE);
    const maxReceiveCount = PATIENCE.toMinutes() / RETRY.toMinutes();
    const queue = new Queue(this, 'Queue', {
      ...QUEUE,
      visibilityTimeout: RETRY,
      deadLetterQueue: { queue: abandoned, maxReceiveCount },
    });
    // Two at a time, so that a thousand files leave a new account's other eight functions free.
    lambda.addEventSource(
      new SqsEventSource(queue, { batchSize: 1, maxConcurrency: 2, reportBatchItemFailures: true }),
    );

    sendEvents(bucket);
    const target = new SqsQueue(queue);
    const key = inboxes.map(({ procedure }) => ({ prefix: `${INBOX}${procedure}/` }));
    const detail = { bucket: { name: [bucket.bucketName] }, object: { key } };
    new Rule(this, 'Dropped', {
      eventPattern: { source: ['aws.s3'], detailType: ['Object Created'], detail },
      targets: [target],
    });
    runEndedRule(this, site, ['SUCCEEDED', 'FAILED', 'TIMED_OUT', 'ABORTED']).addTarget(target);

    const why = 'A dropped file had no result after three days. Redrive this queue to try it again.';
    const waiting = abandoned.metricApproximateNumberOfMessagesVisible();
    for (const fault of [alarm(this, 'FileAbandoned', waiting, why), failureAlarm(this, lambda)])
      fault.addAlarmAction(new SnsAction(topic));
  }
}
