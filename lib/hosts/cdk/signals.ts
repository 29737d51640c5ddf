/** The alarms, metrics and events that several parts of the stack watch. */
import { Alarm, type AlarmProps, type IMetric, Metric, TreatMissingData } from 'aws-cdk-lib/aws-cloudwatch';
import { Rule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction } from 'aws-cdk-lib/aws-events-targets';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import { namesOf, type Site } from '../aws/deployment.ts';
import { METRICS } from '../aws/spending.ts';

export function ownMetric({ name }: Site, metricName: string): Metric {
  const { namespace } = METRICS;
  return new Metric({ namespace, metricName, dimensionsMap: { service: name }, statistic: 'Sum' });
}

/** Unless `when` says otherwise, it is raised as soon as the metric reaches 1. */
export function alarm(
  scope: Construct,
  id: string,
  metric: IMetric,
  why: string,
  when?: Partial<AlarmProps>,
) {
  const defaults = { threshold: 1, evaluationPeriods: 1, treatMissingData: TreatMissingData.NOT_BREACHING };
  return new Alarm(scope, id, { alarmDescription: why, metric, ...defaults, ...when });
}

export function failureAlarm(scope: Construct, lambda: IFunction): Alarm {
  const why = "The function failed. The functions' log says why.";
  return alarm(scope, `${lambda.node.id}-failed`, lambda.metricErrors(), why);
}

/** Calls `lambda` when a run's execution ends in one of these statuses. */
export function onRunEnded(scope: Construct, site: Site, status: string[], lambda: IFunction): void {
  runEndedRule(scope, site, status).addTarget(new LambdaFunction(lambda));
}

export function runEndedRule(scope: Construct, site: Site, status: string[]): Rule {
  return new Rule(scope, 'Ended', {
    eventPattern: {
      source: ['aws.states'],
      detailType: ['Step Functions Execution Status Change'],
      detail: { stateMachineArn: [namesOf(site).resources.machine('run')], status },
    },
  });
}
