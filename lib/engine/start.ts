import { randomBytes, randomUUID } from 'node:crypto';
import { InputError } from '../errors.ts';
import { openLedger } from '../models/budget/ledger.ts';
import { toNanos, toUsd } from '../models/cost.ts';
import { isStoreDown } from '../store/failures.ts';
import type { Store } from '../store/store.ts';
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
import { startRunSpan } from './run-span.ts';
import { clearItems, forgetStart, noteStart, sweepStarts } from './unfinished-starts.ts';

export type RunSettings = Pick<
  Run,
  'models' | 'prices' | 'concurrency' | 'cache' | 'schedule' | 'uploads' | 'startKey'
> & { budget: number };

/** Ids sort by the time they were made. */
export function newRunId(now = new Date(), suffix = randomBytes(2).toString('hex')): string {
  const [day, time] = now
    .toISOString()
    .replaceAll(/[-:.Z]/g, '')
    .split('T');
  return `${day}-${time}-${suffix}`;
}

const executionName = (runId: string, epoch: number) => `${runId}_${epoch}`;

/** The run that an execution was for. There is none if someone started the machine by hand. */
export function runOfExecution(name: string): Pick<Run, 'runId' | 'epoch'> | undefined {
  const [, runId, epoch] = /^(.+)_(\d+)$/.exec(name) ?? [];
  return runId === undefined ? undefined : { runId, epoch: Number(epoch) };
}

async function executionOf(
  host: Host,
  command: string,
  runId: string,
  epoch: number,
): Promise<Run['execution']> {
  return {
    id: host.executions.idOf(executionName(runId, epoch)),
    startedAt: Date.now(),
    starter: randomUUID(),
    span: await startRunSpan(command, runId, epoch),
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

/** Stores all of a run but its record. `beginRun` comes next. */
export async function saveRun(store: Store, plan: Pick<Plan, 'warnings' | 'save'>, runId: string) {
  await sweepStarts(store);
  store.checkRoom?.();
  await noteStart(store, runId);
  try {
    await plan.save(itemsOf(store, runId));
  } catch (error) {
    // These rows may be what filled the disk, and there is no run by which the user could delete them.
    if (isStoreDown(error) && !(await store.get(runKey(runId)))) {
      await clearItems(store, runId);
      store.compact?.();
    }
    throw error;
  }
  for (const message of plan.warnings) await recordEvent(store, runId, { type: 'warning', message });
}

/** The record is written last, so a run that can be seen can be resumed. */
export async function beginRun(
  host: Host,
  command: string,
  { budget, ...settings }: RunSettings,
  runId: string,
): Promise<Run> {
  const { store } = host;
  await openLedger(store, runId, { epoch: 1, budget: toNanos(budget), concurrency: settings.concurrency });
  const mine: Run = {
    format: RUN_FORMAT,
    runId,
    command,
    status: 'running',
    createdAt: new Date().toISOString(),
    epoch: 1,
    execution: await executionOf(host, command, runId, 1),
    retryFrom: 1,
    ...settings,
  };
  const run = (await update<Run>(store, runKey(runId), (first) => (first ? undefined : mine))) ?? mine;
  if (run.execution.starter === mine.execution.starter) await launch(host, run, budget);
  // The run has started, and the sweep removes a note that is left.
  await forgetStart(store, runId).catch(() => {});
  return run;
}

/** Starting twice under one id, as a repeated trigger does, makes one run. */
export async function startRun(
  host: Host,
  plan: Pick<Plan, 'command' | 'warnings' | 'save'>,
  settings: RunSettings,
  runId = newRunId(),
): Promise<Run> {
  if (await host.store.get(runKey(runId))) return getRun(host.store, runId);
  await saveRun(host.store, plan, runId);
  return beginRun(host, plan.command, settings, runId);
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
  const execution = await executionOf(host, ended.command, runId, epoch);
  const next: Run = {
    ...ended,
    status: 'running',
    error: undefined,
    endedAt: undefined,
    findings: undefined,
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
