import { randomBytes, randomUUID } from 'node:crypto';
import { openLedger } from '../models/budget/ledger.ts';
import { toNanos } from '../models/cost.ts';
import { update } from '../store/update.ts';
import { recordEvent } from './events.ts';
import type { Host } from './host.ts';
import { itemsOf } from './items.ts';
import { MAIN_JOB } from './jobs.ts';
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

export function executionOf(host: Host, runId: string, epoch: number): Run['execution'] {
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
