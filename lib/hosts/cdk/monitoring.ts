import { Duration } from 'aws-cdk-lib';
import type { HttpApi } from 'aws-cdk-lib/aws-apigatewayv2';
import {
  Alarm,
  type AlarmProps,
  AlarmStatusWidget,
  Dashboard,
  GraphWidget,
  type IMetric,
  Metric,
  TreatMissingData,
} from 'aws-cdk-lib/aws-cloudwatch';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import type { Table } from 'aws-cdk-lib/aws-dynamodb';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { type IFunction, Function as Lambda } from 'aws-cdk-lib/aws-lambda';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import type { Site } from '../aws/deployment.ts';
import { METRICS } from '../aws/spending.ts';
import type { Machines } from './machines.ts';

interface MonitoringProps {
  site: Site;
  machines: Machines;
  gateway: HttpApi;
  table: Table;
  maintenance: IFunction[];
  dailySpendAlarmUsd: number;
}

const SUM = { statistic: 'Sum' };

/** A dashboard, and alarms for failures, throttles and spending. */
export class Monitoring extends Construct {
  readonly topic: Topic;

  constructor(scope: Construct, id: string, props: MonitoringProps) {
    super(scope, id);
    const { site, machines, gateway, table, maintenance, dailySpendAlarmUsd } = props;
    // Not encrypted: CloudWatch cannot publish under AWS's own key, and an alarm holds nothing private.
    this.topic = new Topic(this, 'Alarms', { enforceSSL: true });
    // The policy that enforces TLS replaces the default one, which is what lets alarms publish.
    this.topic.addToResourcePolicy(
      new PolicyStatement({
        principals: [new ServicePrincipal('cloudwatch.amazonaws.com')],
        actions: ['sns:Publish'],
        resources: [this.topic.topicArn],
        conditions: { StringEquals: { 'aws:SourceAccount': site.account } },
      }),
    );

    const run = machines.get('run');
    const ours = (metricName: string) =>
      new Metric({ namespace: METRICS.namespace, metricName, dimensionsMap: { service: site.name }, ...SUM });
    const spent = ours(METRICS.spent);
    const throttles = {
      // The whole region's, since its functions share one limit.
      Lambda: Lambda.metricAllThrottles(),
      Reads: table.metric('ReadThrottleEvents', SUM),
      Writes: table.metric('WriteThrottleEvents', SUM),
    };

    const alarms = [
      this.#alarm('RunsFailed', 'A run failed, or stopped at its budget. Its record says why.', {
        metric: run.metricFailed(),
      }),
      this.#alarm('ApiFailing', "The API failed five times in five minutes. The functions' log says where.", {
        metric: gateway.metricServerError(SUM),
        threshold: 5,
      }),
      ...maintenance.map((lambda) =>
        this.#alarm(`${lambda.node.id}-failed`, "The function failed. The functions' log says why.", {
          metric: lambda.metricErrors(),
        }),
      ),
      ...Object.entries(throttles).map(([what, metric]) =>
        this.#alarm(
          `${what}Throttled`,
          "Throttled for 15 minutes. Raise the quota or lower the runs' concurrency.",
          {
            metric,
            evaluationPeriods: 3,
          },
        ),
      ),
      this.#alarm('Spending', `Model calls cost $${dailySpendAlarmUsd} or more in a day.`, {
        metric: spent.with({ period: Duration.days(1) }),
        threshold: dailySpendAlarmUsd,
      }),
    ];

    const graph = (title: string, left: IMetric[]) => new GraphWidget({ title, left, width: 12 });
    const requests = [spent.with({ statistic: 'SampleCount', label: 'Billed' }), ours(METRICS.failed)];
    const transitions = [...machines.all].map(([label, machine]) => machine.metricThrottled({ label }));
    new Dashboard(this, 'Dashboard', {
      widgets: [
        [new AlarmStatusWidget({ alarms, width: 24, height: 2 })],
        [
          graph('Runs', [
            run.metricStarted(),
            run.metricSucceeded(),
            run.metricFailed(),
            run.metricAborted(),
          ]),
          graph('Spent on models (USD)', [spent]),
        ],
        [
          graph('Model requests', requests),
          graph('Throttles', [...Object.values(throttles), ...transitions]),
        ],
        [
          graph('API requests', [
            gateway.metricCount(SUM),
            gateway.metricClientError(SUM),
            gateway.metricServerError(SUM),
          ]),
        ],
      ],
    });
  }

  #alarm(
    id: string,
    alarmDescription: string,
    when: Pick<AlarmProps, 'metric'> & Partial<AlarmProps>,
  ): Alarm {
    const alarm = new Alarm(this, id, {
      alarmDescription,
      threshold: 1,
      evaluationPeriods: 1,
      treatMissingData: TreatMissingData.NOT_BREACHING,
      ...when,
    });
    alarm.addAlarmAction(new SnsAction(this.topic));
    return alarm;
  }
}
