import { EventBridgeClient } from '@aws-sdk/client-eventbridge';
import { TIMEOUTS } from '../lib/aws-sdk.ts';
import { readDeployment } from '../lib/hosts/aws/deployment.ts';
import { announceRun } from '../lib/hosts/aws/run-events.ts';
import { DynamoStore } from '../lib/store/dynamo.ts';
import { markEnded, runOf, type StatusChange } from './aws-maintenance.ts';

function open() {
  const deployment = readDeployment(process.env);
  const bus = new EventBridgeClient({ region: deployment.region, ...TIMEOUTS });
  return { store: new DynamoStore(deployment), bus, deployment: deployment.name };
}

let opened: ReturnType<typeof open> | undefined;

/** Hears the end of every run's execution, and sends the run's own event. */
export async function announce(event: StatusChange): Promise<void> {
  const at = runOf(event);
  if (!at) return;
  // `markEnded` gets the same event in a function of its own, but may not have run yet.
  if (event.detail.status !== 'SUCCEEDED') await markEnded(event);
  opened ??= open();
  await announceRun(opened, at);
}
