import { withCeilings } from '../../engine/ceilings.ts';
import type { Host } from '../../engine/host.ts';
import { kindOf } from '../../features/index.ts';
import { DynamoStore } from '../../store/dynamo.ts';
import type { Deployment } from './deployment.ts';
import { awsExecutions } from './executions.ts';
import { connect } from './step-functions.ts';

/** Starts, reads and ends a deployment's runs, with the ambient AWS credentials and region. */
export function awsHost(deployment: Deployment): Host {
  const host: Host = {
    store: new DynamoStore(deployment),
    executions: awsExecutions(deployment, connect(deployment.region)),
    kindOf,
    // An expired lease is the only sign that a Lambda environment is gone.
    isLive: (_, holding) => holding.until > Date.now(),
  };
  return withCeilings(host, deployment.ceilings);
}
