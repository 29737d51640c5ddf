import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { App, Stack } from 'aws-cdk-lib';
import { LogGroup } from 'aws-cdk-lib/aws-logs';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { AwsSolutionsChecks } from 'cdk-nag';
import { expect, test } from 'vitest';
import { nightlyNames } from '../../../lib/hosts/aws/nightly-names.ts';
import { Functions } from '../../../lib/hosts/cdk/functions.ts';
import { Nightly } from '../../../lib/hosts/cdk/nightly.ts';
import { Storage } from '../../../lib/hosts/cdk/storage.ts';
import { tempFolder } from '../../support/harness.ts';
import { DEPLOYMENT } from '../aws/fake-aws.ts';
import { resolved } from './synth.ts';

test('the construct makes what the timer names, grants no more than it needs, and passes cdk-nag', {
  tags: 'slow',
}, () => {
  const bundle = tempFolder();
  writeFileSync(join(bundle, 'index.mjs'), '');
  const app = new App({ outdir: tempFolder() });
  const stack = new Stack(app, 'Test');
  const site = { name: 'acme', partition: stack.partition, region: stack.region, account: stack.account };
  const functions = new Functions(stack, 'Functions', {
    site,
    bundle,
    logs: new LogGroup(stack, 'Logs'),
    environment: {},
  });
  const [storage, topic] = [new Storage(stack, 'Storage'), new Topic(stack, 'Topic', { enforceSSL: true })];
  new Nightly(stack, 'Nightly', { site, functions, storage, topic, apiRole: functions.addRole('Api') });
  const { all, roleArn, statementsOf } = resolved(app.synth().getStackByName('Test').template, DEPLOYMENT);
  const names = nightlyNames(DEPLOYMENT);

  expect(all('Scheduler::ScheduleGroup')).toMatchObject([{ Name: names.group }]);
  const timer = all('IAM::Role').find(({ RoleName }) => RoleName === names.role);
  expect(timer.AssumeRolePolicyDocument.Statement).toMatchObject([
    { Condition: { StringEquals: { 'aws:SourceArn': names.groupArn } } },
  ]);
  expect(statementsOf(roleArn('TimerRole'))).toMatchObject([
    { Action: 'lambda:InvokeFunction', Resource: names.triggerArn },
    { Action: 'sqs:SendMessage', Resource: names.queueArn },
  ]);
  expect(statementsOf(roleArn('Api')).slice(1)).toMatchObject([
    { Resource: 'arn:aws:scheduler:us-east-1:111122223333:schedule/acme-nightly/*' },
    { Action: 'iam:PassRole', Resource: names.roleArn },
  ]);
  expect(all('CloudWatch::Alarm').filter(({ AlarmActions }) => !AlarmActions)).toMatchObject([
    { MetricName: 'NightFailed', Dimensions: [{ Name: 'service', Value: 'acme' }] },
  ]);
  expect(new AwsSolutionsChecks().validateScope(app).violations).toEqual([]);
});
