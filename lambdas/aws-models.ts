import { Metrics, MetricUnit } from '@aws-lambda-powertools/metrics';
import { SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { TIMEOUTS } from '../lib/aws-sdk.ts';
import { awsConnection } from '../lib/hosts/aws/connection.ts';
import type { Deployment } from '../lib/hosts/aws/deployment.ts';
import { METRICS, metered } from '../lib/hosts/aws/spending.ts';

/** A connection to the deployment's models. Its spending reaches the alarm once the caller publishes `metrics`. */
export function meteredModels({ name, endpoints }: Deployment) {
  const metrics = new Metrics({ namespace: METRICS.namespace, serviceName: name });
  const connection = metered(awsConnection(endpoints, new SecretsManagerClient(TIMEOUTS)), (metric, value) =>
    metrics.addMetric(metric, MetricUnit.NoUnit, value),
  );
  return { connection, metrics };
}
