import { type Cost, costFrom, ledgerOf } from './bill.ts';
import { reconcile } from './end.ts';
import { warningsOf } from './events.ts';
import type { Host } from './host.ts';
import { itemsOf } from './items.ts';
import { type Result, resultOf } from './results.ts';
import { getRun, RUNS, type Run } from './run.ts';

export interface RunSummary
  extends Pick<Run, 'runId' | 'command' | 'status' | 'error' | 'createdAt' | 'endedAt'> {
  models: Record<string, string>;
  schedule?: string;
  cost: Cost;
}

export interface RunReport extends RunSummary {
  result: Result;
  warnings: string[];
}

async function costOfRun(host: Host, runId: string): Promise<Cost> {
  return costFrom(await ledgerOf(host.store, runId), host.isLive);
}

async function summarise(host: Host, run: Run): Promise<RunSummary> {
  const { runId, command, status, error, createdAt, endedAt, schedule } = run;
  const models = Object.fromEntries(Object.entries(run.models).map(([key, model]) => [key, model?.id ?? '']));
  return {
    runId,
    command,
    status,
    error,
    createdAt,
    endedAt,
    schedule,
    models,
    cost: await costOfRun(host, runId),
  };
}

export async function readSummary(host: Host, runId: string): Promise<RunSummary> {
  return summarise(host, await reconcile(host, await getRun(host.store, runId)));
}

/** A run with its result, which is partial unless it has succeeded. */
export async function readRun(host: Host, runId: string): Promise<RunReport> {
  const run = await reconcile(host, await getRun(host.store, runId));
  const items = itemsOf(host.store, runId);
  const result = (await items.result(run.epoch).get()) ?? (await resultOf(host.store, runId));
  return { ...(await summarise(host, run)), result, warnings: await warningsOf(host.store, runId) };
}

/** Newest first. */
export async function listRuns(
  host: Host,
  { limit = 100, after }: { limit?: number; after?: string } = {},
): Promise<RunSummary[]> {
  const runs: RunSummary[] = [];
  for await (const { value } of host.store.list<Run>(RUNS, { reverse: true, after })) {
    if (runs.push(await summarise(host, await reconcile(host, value))) >= limit) break;
  }
  return runs;
}
