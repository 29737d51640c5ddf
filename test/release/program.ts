// A user's program, written against release e37b67b. It is never run: `npm run typecheck` proves that it compiles.
import type { Stack } from 'aws-cdk-lib';
import type { Table } from 'aws-cdk-lib/aws-dynamodb';
import type { Grant, IGrantable } from 'aws-cdk-lib/aws-iam';
import { RetentionDays } from 'aws-cdk-lib/aws-logs';
import type { Bucket } from 'aws-cdk-lib/aws-s3';
import type { ISecret } from 'aws-cdk-lib/aws-secretsmanager';
import type { Topic } from 'aws-cdk-lib/aws-sns';
import { type EndpointProps, Thinksteps, type ThinkstepsProps } from '../../lib/hosts/cdk/index.ts';
import {
  type Classification,
  type ClassifierOptions,
  type Client,
  connect,
  InputError,
  loadClassifier,
  type RunReport,
  type RunRequest,
  type RunSummary,
  ThinkstepsError,
} from '../../lib/index.ts';

export async function classify(): Promise<[string | null, string]> {
  const options: ClassifierOptions = { model: 'm', baseUrl: 'http://127.0.0.1/v1', apiKey: 'k' };
  const { label, reasoning }: Classification = await (await loadClassifier('steps.json', options))('text');
  return [label, reasoning];
}

export const classifyAll = async (texts: string[]) => texts.map(await loadClassifier('steps.json'));

export const codeOf = (error: unknown): string | undefined =>
  error instanceof InputError || error instanceof ThinkstepsError ? error.code : undefined;

const data = { file: 'rows.csv', textColumns: ['text'], labelColumn: 'label', header: true };
const labels = ['ant', 'bee'];
const experiment = { datasets: [{ test: 'rows.csv' }], methods: [{ method: 'default' as const }] };
export const requests: RunRequest[] = [
  { command: 'teach', train: data, test: data, method: 'prts', teacher: 't', student: 's', budget: 1 },
  { command: 'classify', data, labels, steps: '1. Read.', reasoning: true, batchApi: true, cache: false },
  { command: 'pick', data, labels, count: 1, samples: 2, teacherLabels: true },
  { command: 'solve', query: 'q', task: 'sorting', method: 'knot' },
  { command: 'script run', script: 's', inputs: { input: 'x' }, rows: data },
  { command: 'script teach', train: data, problem: 'sorting' },
  { command: 'experiment', experiment },
];

export async function run(request: RunRequest) {
  const client: Client = await connect({ url: 'http://127.0.0.1' });
  const { runId, status, cost }: RunSummary = await client.start(request, { idempotencyKey: 'k' });
  const { result, warnings }: RunReport = await client.get(runId);
  const gate = result.kind === 'experiment' ? result.gate?.passed : undefined;
  return { status, usd: cost.usd, warnings, gate };
}

export const operations: (keyof Client)[] = [
  'checkData',
  'estimate',
  'start',
  'list',
  'status',
  'get',
  'events',
  'rows',
  'nodes',
  'cancel',
  'resume',
  'delete',
  'putSchedule',
  'listSchedules',
  'getSchedule',
  'pinBaseline',
  'deleteSchedule',
  'close',
];

export function deploy(
  stack: Stack,
  secret: ISecret,
  caller: IGrantable,
): [Table, Bucket, Topic, string, string, Grant] {
  const endpoint: EndpointProps = {
    baseUrl: 'https://example.com/v1',
    secret,
    requestsPerMinute: 1,
    tokensPerMinute: 1,
    timeoutSeconds: 1,
  };
  const price = { input: 1, output: 1, cachedInput: 1, cacheWrite: 1, reasoning: 1 };
  const props: ThinkstepsProps = {
    name: 'steps',
    endpoints: { default: endpoint },
    teacher: 't',
    student: 's',
    budget: 1,
    concurrency: 1,
    models: { s: { endpoint: 'default', id: 'm', price, maxOutputTokens: 1, reasoningEffort: 'low' } },
    maxRunUsd: 1,
    maxDayUsd: 1,
    requestsPerSecond: 1,
    dailySpendAlarmUsd: 1,
    logRetention: RetentionDays.ONE_DAY,
    bundle: 'bundle',
  };
  new Thinksteps(stack, 'Plain');
  const steps = new Thinksteps(stack, 'Steps', props);
  return [steps.table, steps.bucket, steps.alarms, steps.url, steps.deployment, steps.grantInvoke(caller)];
}
