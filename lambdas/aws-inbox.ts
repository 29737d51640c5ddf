/** The function behind the inboxes' queue, which holds two kinds of event: a file was dropped, or a run ended. */
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { S3ObjectCreatedNotificationEvent, SQSBatchResponse, SQSEvent } from 'aws-lambda';
import { inboxService } from '../lib/client/inbox.ts';
import { closeSpans } from '../lib/engine/run-span.ts';
import { readDeployment } from '../lib/hosts/aws/deployment.ts';
import { awsFolders } from '../lib/hosts/aws/folders.ts';
import { awsHost } from '../lib/hosts/aws/host.ts';
import { awsSetup } from '../lib/hosts/aws/setup.ts';
import { runOf, type StatusChange } from './aws-maintenance.ts';
import { withoutText } from './aws-observe.ts';

const FETCHED = join(tmpdir(), `inbox-${process.pid}`);

type Heard = S3ObjectCreatedNotificationEvent | StatusChange;

const isDrop = (event: Heard): event is S3ObjectCreatedNotificationEvent => event.source === 'aws.s3';

function open() {
  const deployment = readDeployment(process.env);
  const { bucket, inboxes = [] } = deployment;
  const folders = awsFolders(bucket, FETCHED);
  const { take, deliver } = inboxService(awsHost(deployment), awsSetup(deployment), inboxes, folders);

  /** Gives false if the event should come again. A drop's does until its outcome is written, as a run's end may go unheard. */
  return async (event: Heard): Promise<boolean> => {
    if (isDrop(event)) {
      const { key, 'version-id': version } = event.detail.object;
      const file = await folders.find(key, version);
      return !file || take(file);
    }
    const at = runOf(event);
    if (at) await deliver(at.runId);
    return true;
  };
}

let hear: ReturnType<typeof open> | undefined;

/** An event that only has to wait goes back to the queue without an error, so it raises no alarm. */
export async function inbox({ Records }: SQSEvent): Promise<SQSBatchResponse> {
  hear ??= open();
  const batchItemFailures = [];
  try {
    for (const { body, messageId } of Records)
      if (!(await hear(JSON.parse(body)))) batchItemFailures.push({ itemIdentifier: messageId });
    return { batchItemFailures };
  } catch (error) {
    throw withoutText(error instanceof Error ? error : new Error());
  } finally {
    await rm(FETCHED, { recursive: true, force: true });
    await closeSpans();
  }
}
