/** The handlers that EventBridge calls. The local host needs neither. */
import type { Context, EventBridgeEvent } from 'aws-lambda';
import { endRun } from '../lib/engine/end.ts';
import { runOfExecution } from '../lib/engine/start.ts';
import { readDeployment } from '../lib/hosts/aws/deployment.ts';
import { connect } from '../lib/hosts/aws/step-functions.ts';
import { sweepGraphs } from '../lib/hosts/aws/sweep.ts';
import { DynamoStore } from '../lib/store/dynamo.ts';

/** Time for one more machine's requests to wait out throttling. */
const SWEEP_MARGIN_MS = 200_000;

export type StatusChange = EventBridgeEvent<string, { name: string; status: string; error?: string | null }>;

/** From the execution's name, since the event has no input if the machine is encrypted with a key of the user's. */
export const runOf = ({ detail }: StatusChange) => runOfExecution(detail.name);

let store: DynamoStore | undefined;

/** Ends a run whose execution could not record its own end. One that has ended or been resumed is left alone. */
export async function markEnded(event: StatusChange): Promise<void> {
  const at = runOf(event);
  if (!at) return;
  store ??= new DynamoStore(readDeployment(process.env));
  const { detail } = event;
  const how = detail.error ? `${detail.status} (${detail.error})` : detail.status;
  await endRun(store, at, {
    code: detail.status === 'FAILED' ? 'execution_failed' : 'interrupted',
    message: `The run's execution ended as ${how} before the run did. Resume it to carry on.`,
  });
}

export async function sweep(event: { all?: unknown }, context: Context) {
  const deployment = readDeployment(process.env);
  const time = { now: Date.now(), hasTime: () => context.getRemainingTimeInMillis() > SWEEP_MARGIN_MS };
  const graphs = await sweepGraphs(deployment, connect(deployment.region), {
    ...time,
    all: event.all === true,
  });
  return { ...graphs, strayObjects: await new DynamoStore(deployment).sweep(time) };
}
