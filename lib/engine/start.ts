import { randomBytes, randomUUID } from 'node:crypto';
import { openLedger } from '../models/budget/ledger.ts';
import { toNanos } from '../models/cost.ts';
import { update } from '../store/update.ts';
import type { CallEstimate } from './estimate.ts';
import { recordEvent } from './events.ts';
import type { Host } from './host.ts';
import { type Items, itemsOf } from './items.ts';
import { MACHINE_OF, MAIN_JOB } from './jobs.ts';
import { getRun, RUN_FORMAT, type Run, runKey } from './run.ts';

/** Work whose input has been checked, and on which nothing has been spent. */
export interface Plan {
  command: Run['command'];
  /** The models that it needs: a role alone for the user's choice, or `role:name`. */
  cast: string[];
  warnings: string[];
  workload(models: Run['models']): Promise<CallEstimate>;
  /** Stores the jobs and their data. */
  place(items: Items): Promise<void>;
}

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
export async function launch({ store, executions }: Host, run: Run, budget: number): Promise<void> {
  const { runId, epoch, concurrency } = run;
  await openLedger(store, runId, { epoch, budget: toNanos(budget), concurrency });
  const { kind } = await itemsOf(store, runId).job(MAIN_JOB).need();
  await executions.start(executionName(runId, epoch), {
    machine: MACHINE_OF[kind],
    at: { runId, epoch, job: MAIN_JOB, chunk: 0 },
  });
}

/**
 * The record is written last, so a run that can be seen can be resumed. Starting twice under one id, as a
 * repeated request or trigger does, makes one run.
 */
export async function startRun(
  host: Host,
  order: Pick<Plan, 'command' | 'warnings' | 'place'>,
  { budget, ...terms }: RunSettings,
  runId = newRunId(),
): Promise<Run> {
  const { store } = host;
  if (await store.get(runKey(runId))) return getRun(store, runId);
  await order.place(itemsOf(store, runId));
  for (const message of order.warnings) await recordEvent(store, runId, { type: 'warning', message });
  await openLedger(store, runId, { epoch: 1, budget: toNanos(budget), concurrency: terms.concurrency });
  const mine: Run = {
    format: RUN_FORMAT,
    runId,
    command: order.command,
    status: 'running',
    createdAt: new Date().toISOString(),
    epoch: 1,
    execution: executionOf(host, runId, 1),
    retryFrom: 1,
    ...terms,
  };
  const run = (await update<Run>(store, runKey(runId), (first) => (first ? undefined : mine))) ?? mine;
  if (run.execution.starter === mine.execution.starter) await launch(host, run, budget);
  return run;
}
