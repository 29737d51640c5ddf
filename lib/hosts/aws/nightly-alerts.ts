import { Metrics, MetricUnit } from '@aws-lambda-powertools/metrics';
import { PublishCommand, type SNSClient } from '@aws-sdk/client-sns';
import type { OnNight } from '../../features/nightly/report.ts';
import { alertKind, needsAlert, nightMessage, verdictOf } from '../../features/nightly/verdict.ts';
import type { Site } from './deployment.ts';
import { NIGHT_FAILED } from './nightly-names.ts';
import { METRICS } from './spending.ts';

/** SNS takes 256 KiB, and a character is at most three bytes. */
const MOST_CHARACTERS = 80_000;

/** Counts every night in a metric, and sends one message for a night that needs attention. */
export function awsAlerts(site: Site, topicArn: string, sns: SNSClient): OnNight {
  return async (night) => {
    const failed = needsAlert(night);
    // The metric goes first, so that the alarm rises even if the message cannot be sent.
    const metrics = new Metrics({ namespace: METRICS.namespace, serviceName: site.name });
    metrics.addMetadata('schedule', night.schedule).addMetadata('runId', night.runId);
    metrics.addMetric(NIGHT_FAILED, MetricUnit.Count, Number(failed)).publishStoredMetrics();
    if (!failed) return;
    await sns.send(
      new PublishCommand({
        TopicArn: topicArn,
        Subject: `${site.name}: ${night.schedule} ${verdictOf(night)}`,
        Message: nightMessage(night).slice(0, MOST_CHARACTERS),
        MessageAttributes: {
          schedule: { DataType: 'String', StringValue: night.schedule },
          kind: { DataType: 'String', StringValue: alertKind(night) },
        },
      }),
    );
  };
}
