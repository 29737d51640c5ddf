/** The function behind the answers route. It can read the models' keys, which the rest of the API cannot. */
import { Logger } from '@aws-lambda-powertools/logger';
import { handle, type LambdaEvent } from 'hono/aws-lambda';
import { answersApp } from '../lib/api/app.ts';
import { withinLambda } from '../lib/api/lambda-limit.ts';
import { closeSpans } from '../lib/engine/run-span.ts';
import { procedureService } from '../lib/features/serving/procedures.ts';
import { readDeployment } from '../lib/hosts/aws/deployment.ts';
import { awsHost } from '../lib/hosts/aws/host.ts';
import { awsSetup } from '../lib/hosts/aws/setup.ts';
import { meteredModels } from './aws-models.ts';
import { withoutText } from './aws-observe.ts';

function open() {
  const deployment = readDeployment(process.env);
  const logger = new Logger({ serviceName: deployment.name, persistentKeys: { role: 'answers' } });
  const { connection, metrics } = meteredModels(deployment);
  const procedures = procedureService({ ...awsHost(deployment), connection }, awsSetup(deployment));
  const report = (error: Error) => logger.error(error.name, { stack: withoutText(error).stack });
  return { metrics, reply: handle(answersApp(procedures, { report, outermost: withinLambda })) };
}

let opened: ReturnType<typeof open> | undefined;

export async function answers(event: LambdaEvent): Promise<unknown> {
  opened ??= open();
  const { metrics, reply } = opened;
  try {
    return await reply(event);
  } finally {
    if (metrics.hasStoredMetrics()) metrics.publishStoredMetrics();
    await closeSpans();
  }
}
