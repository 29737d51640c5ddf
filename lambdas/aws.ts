/** The entry of the one bundle that all the functions run. */
import { randomUUID } from 'node:crypto';
import { Logger } from '@aws-lambda-powertools/logger';
import middy from '@middy/core';
import type { Context } from 'aws-lambda';
import { closeSpans } from '../lib/engine/run-span.ts';
import { HANDLERS } from '../lib/features/index.ts';
import { HANDLER_VARIABLE, readDeployment } from '../lib/hosts/aws/deployment.ts';
import { awsMachineFor } from '../lib/hosts/aws/graphs.ts';
import { connect } from '../lib/hosts/aws/step-functions.ts';
import { ON_LAMBDA } from '../lib/hosts/aws/worker-limits.ts';
import { Worker } from '../lib/models/client/worker.ts';
import { DynamoStore } from '../lib/store/dynamo.ts';
import { sleep } from '../lib/time.ts';
import { meteredModels } from './aws-models.ts';
import { observing } from './aws-observe.ts';

export { answers } from './aws-answers.ts';
export { api } from './aws-api.ts';
export { announce } from './aws-events.ts';
export { inbox } from './aws-inbox.ts';
export { markEnded, sweep } from './aws-maintenance.ts';
export { nightEnded, triggerNight } from './aws-nightly.ts';

function open() {
  const name = process.env[HANDLER_VARIABLE] ?? '';
  const makeHandler = Object.hasOwn(HANDLERS, name) && HANDLERS[name];
  if (!makeHandler) throw new Error(`${HANDLER_VARIABLE} names no handler: "${name}".`);
  const deployment = readDeployment(process.env);
  const serviceName = deployment.name;
  const { connection, metrics } = meteredModels(deployment);
  const handle = makeHandler({
    worker: new Worker({
      id: randomUUID(),
      store: new DynamoStore(deployment),
      connection,
      sleep,
      ...ON_LAMBDA,
    }),
    maxRunHandlers: deployment.maxRunHandlers,
    machineFor: awsMachineFor(deployment, connect(deployment.region)),
  });
  return middy<{ at?: object }>({ timeoutEarlyInMillis: 0 })
    .use(observing(new Logger({ serviceName, persistentKeys: { role: name } }), metrics))
    .handler((event, context) => handle(event, context));
}

let opened: ReturnType<typeof open> | undefined;

/** Runs the handler that this function is named for. Its services last as long as the environment. */
export async function work(event: { at?: object }, context: Context): Promise<unknown> {
  opened ??= open();
  return Promise.resolve(opened(event, context)).finally(closeSpans);
}
