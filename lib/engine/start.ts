import { randomBytes, randomUUID } from 'node:crypto';
import { InputError } from '../errors.ts';
import { openLedger } from '../models/budget/ledger.ts';
import { toNanos, toUsd } from '../models/cost.ts';
import { update } from '../store/update.ts';
import { ledgerOf } from './bill.ts';
import { reconcile } from './end.ts';
import { recordEvent } from './events.ts';
import type { Host } from './host.ts';
import { itemsOf } from './items.ts';
import { MAIN_JOB } from './jobs.ts';
import type { ResumeRequest } from './requests.ts';
import { getRun, RUN_FORMAT, type Run, runKey } from './run.ts';
import type { Plan } from './run-kind.ts';

export type RunSettings = Pick<Run, 'models' | 'concurrency' | 'cache' | 'schedule'> & { budget: number };

/** Ids sort by the time they were made. */
export function newRunId(now = new Date(), suffix = randomBytes(2).toString('hex')): string {
  const [day, time] = now
    .toISOString()
    .replaceAll(/[-:.Z]/g, '')
    .split('T');
  return `${day}-${time}-${suffix}`;
}

const executionName = (runId: string, epoch: number) => `${runId}_${epoch}`;

function executionOf(host: Host, runId: string, epoch: number): Run['execution'] {
  return {
    id: host.executions.idOf(executionName(runId, epoch)),
    startedAt: Date.now(),
    starter: randomUUID(),
  };
}

/** Starts an execution of a run whose record already names it. */
export async function launch({ store, executions, kindOf }: Host, run: Run, budget: number): Promise<void> {
  const { runId, epoch, concurrency } = run;
  await openLedger(store, runId, { epoch, budget: toNanos(budget), concurrency });
  const job = await itemsOf(store, runId).job(MAIN_JOB).need();
  await executions.start(executionName(runId, epoch), {
    machine: kindOf(run.command).machine(job),
    at: { runId, epoch, job: MAIN_JOB, chunk: 0 },
  });
}

/**
 * The record is written last, so a run that can be seen can be resumed. Starting twice under one id, as a
 * repeated request or trigger does, makes one run.
 */
export async function startRun(
  host: Host,
  plan: Pick<Plan, 'command' | 'warnings' | 'save'>,
  { budget, ...settings }: RunSettings,
  runId = newRunId(),
): Promise<Run> {
  const { store } = host;
  if (await store.get(runKey(runId))) return getRun(store, runId);
  await plan.save(itemsOf(store, runId));
  for (const message of plan.warnings) await recordEvent(store, runId, { type: 'warning', message });
  await openLedger(store, runId, { epoch: 1, budget: toNanos(budget), concurrency: settings.concurrency });
  const mine: Run = {
    format: RUN_FORMAT,
    runId,
    command: plan.command,
    status: 'running',
    createdAt: new Date().toISOString(),
    epoch: 1,
    execution: executionOf(host, runId, 1),
    retryFrom: 1,
    ...settings,
  };
  const run = (await update<Run>(store, runKey(runId), (first) => (first ? undefined : mine))) ?? mine;
  if (run.execution.starter === mine.execution.starter) await launch(host, run, budget);
  return run;
}

/** Starts a new execution of a run. It finds the finished work in the store and pays for none of it again. */
export async function resumeRun(host: Host, runId: string, options: ResumeRequest = {}): Promise<Run> {
  const { store } = host;
  const ended = await reconcile(host, await getRun(store, runId));
  const busy = new InputError(
    'run_is_running',
    `Run ${runId} is still running. Wait for it, or cancel it first.`,
  );
  if (ended.status === 'running') throw busy;
  if (ended.status === 'succeeded' && !options.failed) return ended;

  const epoch = ended.epoch + 1;
  const execution = executionOf(host, runId, epoch);
  const next: Run = {
    ...ended,
    status: 'running',
    error: undefined,
    endedAt: undefined,
    epoch,
    execution,
    retryFrom: options.failed ? epoch : ended.retryFrom,
    concurrency: options.concurrency ?? ended.concurrency,
  };
  const run = await update<Run>(store, runKey(runId), (now) =>
    now?.epoch === ended.epoch && !now.deleting ? next : undefined,
  );
  if (run?.execution.starter !== execution.starter) throw busy;
  await launch(host, next, options.budget ?? toUsd((await ledgerOf(store, runId)).budget));
  return next;
}
