import { randomUUID } from 'node:crypto';
import type { Service } from '../../client/client.ts';
import { caller, checkedUrl } from '../../client/remote/call.ts';
import { put } from '../../client/remote/files.ts';
import { remoteService } from '../../client/remote/service.ts';
import { isLoopback } from '../../client/remote/sign.ts';
import { InputError, messageOf, ThinkstepsError } from '../../errors.ts';
import type { RunRequest } from '../../features/index.ts';
import { sha256Of } from '../../files/uploads.ts';
import { formatUsd } from '../../models/cost.ts';
import { sleep } from '../../time.ts';
import type { GlobalFlags } from '../options.ts';
import type { Outcome } from '../outcome.ts';
import { say } from '../terminal.ts';

const BUDGET = 0.05;
const PATIENCE_SECONDS = 300;
const ROWS = Buffer.from('input\nred\nblue\n');
/** On two rows, this goes through the batch machine, its Distributed Map and a machine made at run time. */
const SCRIPT = '(0)=LLM("Shout: {(input)}")';

async function refusesStrangers(url: URL): Promise<void> {
  const { status } = await fetch(`${url.href.replace(/\/+$/, '')}/v1/runs`, { redirect: 'manual' });
  if (status !== 403) throw new Error(`it answered ${status}, not 403`);
}

async function runToEnd(service: Service, request: RunRequest): Promise<string> {
  const idempotencyKey = randomUUID();
  const { runId } = await service.start(request, { idempotencyKey });
  if ((await service.start(request, { idempotencyKey })).runId !== runId)
    throw new Error('a repeated request made a second run');
  for (let seconds = 0; seconds < PATIENCE_SECONDS; seconds++) {
    const { status, error } = await service.status(runId);
    if (status === 'succeeded') return runId;
    if (status !== 'running') throw new Error(`run ${runId} ${status}. ${error?.message}`);
    await sleep(1000);
  }
  await service.cancel(runId);
  throw new Error(`run ${runId} had not ended after ${PATIENCE_SECONDS} seconds, so it is cancelled`);
}

/** Takes a deployment through each service that it depends on, with two model calls. */
export async function smoke({ remote, student }: GlobalFlags & { student?: string }): Promise<Outcome> {
  if (remote === undefined)
    throw new InputError('usage', "Name the deployment: smoke --remote URL, with the stack's ApiUrl.");
  const [url, service] = [checkedUrl(remote), remoteService(caller(remote))];
  const passed: string[] = [];
  async function check<T>(what: string, work: () => Promise<T>): Promise<T> {
    const result = await work().catch((cause) => {
      throw new ThinkstepsError('smoke_failed', `Failed to ${what}: ${messageOf(cause)}`, { cause });
    });
    passed.push(what);
    say(`ok  ${what}`);
    return result;
  }

  await check('take a signed request', () => service.list({ limit: 1 }));
  // A server on this machine asks for no signature.
  if (!isLoopback(url)) await check('refuse an unsigned request', () => refusesStrangers(url));
  const file = await check('take a file by its upload URL', async () => {
    const upload = await service.upload({ name: 'smoke.csv', bytes: ROWS.length, sha256: sha256Of(ROWS) });
    await put(upload.url ?? '', new Blob([ROWS]), 'smoke.csv');
    return upload.file;
  });
  const request = {
    command: 'script run',
    script: SCRIPT,
    rows: { file },
    student,
    budget: BUDGET,
    cache: false,
  } as const;
  const runId = await check('run a script on two rows', () => runToEnd(service, request));
  const cost = await check("give the model's replies", async () => {
    const [{ rows }, { cost }] = [await service.rows(runId), await service.status(runId)];
    if (rows.filter(({ output }) => output).length === 2 && cost.calls >= 2) return cost;
    throw new Error(`see "thinksteps runs show ${runId}"`);
  });
  await check('delete the run', () => service.delete(runId));
  return {
    json: { passed, cost },
    text: `The deployment works. The test cost ${formatUsd(cost.usd)} in model calls.`,
  };
}
