/** The function behind API Gateway, which has already checked who is calling. */
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Logger } from '@aws-lambda-powertools/logger';
import { handle, type LambdaEvent } from 'hono/aws-lambda';
import { apiApp } from '../lib/api/app.ts';
import { withinLambda } from '../lib/api/lambda-limit.ts';
import { uploadService } from '../lib/client/service.ts';
import { closeSpans } from '../lib/engine/run-span.ts';
import { readDeployment } from '../lib/hosts/aws/deployment.ts';
import { awsHost } from '../lib/hosts/aws/host.ts';
import { awsTimer } from '../lib/hosts/aws/schedule-timer.ts';
import { awsSetup } from '../lib/hosts/aws/setup.ts';
import { awsUploads } from '../lib/hosts/aws/uploads.ts';
import { withoutText } from './aws-observe.ts';

const FETCHED = join(tmpdir(), `uploads-${process.pid}`);

function open() {
  const deployment = readDeployment(process.env);
  const logger = new Logger({ serviceName: deployment.name, persistentKeys: { role: 'api' } });
  const service = uploadService(awsHost(deployment), awsSetup(deployment), {
    uploads: awsUploads(deployment.bucket, FETCHED),
    timer: awsTimer(deployment),
  });
  const report = (error: Error) => logger.error(error.name, { stack: withoutText(error).stack });
  return handle(apiApp(service, { report, outermost: withinLambda }));
}

let opened: ReturnType<typeof open> | undefined;

export async function api(event: LambdaEvent): Promise<unknown> {
  opened ??= open();
  // First, since an invocation that timed out left its files behind.
  await rm(FETCHED, { recursive: true, force: true });
  return opened(event).finally(closeSpans);
}
