import { Duration } from 'aws-cdk-lib';
import type { HttpApi } from 'aws-cdk-lib/aws-apigatewayv2';
import { AlarmStatusWidget, Dashboard, GraphWidget, type IMetric } from 'aws-cdk-lib/aws-cloudwatch';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import type { Table } from 'aws-cdk-lib/aws-dynamodb';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import { type IFunction, Function as Lambda } from 'aws-cdk-lib/aws-lambda';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import type { Site } from '../aws/deployment.ts';
import { METRICS } from '../aws/spending.ts';
import type { Machines } from './machines.ts';
import { alarm, failureAlarm, ownMetric } from './signals.ts';

interface MonitoringProps {
  site: Site;
  key?: IKey;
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
    const { site, key, machines, gateway, table, maintenance, dailySpendAlarmUsd } = props;
    // Encrypted only with a key of the user's: CloudWatch cannot publish under AWS's own key, and an alarm holds nothing private.
    this.topic = new Topic(this, 'Alarms', { enforceSSL: true, masterKey: key });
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
    const spent = ownMetric(site, METRICS.spent);
    const throttles = {
      // The whole region's, since its functions share one limit.
      Lambda: Lambda.metricAllThrottles(),
      Reads: table.metric('ReadThrottleEvents', SUM),
      Writes: table.metric('WriteThrottleEvents', SUM),
    };

    const apiFailing = "The API failed five times in five minutes. The functions' log says where.";
    const throttled = "Throttled for 15 minutes. Raise the quota or lower the runs' concurrency.";
    const overspent = `Model calls cost $${dailySpendAlarmUsd} or more in a day.`;
    const spentInDay = spent.with({ period: Duration.days(1) });
    const alarms = [
      alarm(
        this,
        'RunsFailed',
        run.metricFailed(),
        'A run failed, or stopped at its budget. Its record says why.',
      ),
      alarm(this, 'ApiFailing', gateway.metricServerError(SUM), apiFailing, { threshold: 5 }),
      ...maintenance.map((lambda) => failureAlarm(this, lambda)),
      ...Object.entries(throttles).map(([what, metric]) =>
        alarm(this, `${what}Throttled`, metric, throttled, { evaluationPeriods: 3 }),
      ),
      alarm(this, 'Spending', spentInDay, overspent, { threshold: dailySpendAlarmUsd }),
    ];
    for (const each of alarms) each.addAlarmAction(new SnsAction(this.topic));

    const graph = (title: string, left: IMetric[]) => new GraphWidget({ title, left, width: 12 });
    const requests = [
      spent.with({ statistic: 'SampleCount', label: 'Billed' }),
      ownMetric(site, METRICS.failed),
    ];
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
}
