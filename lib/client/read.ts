import { z } from 'zod';
import { Cost, costFrom, ledgerOf } from '../engine/bill.ts';
import { reconcile } from '../engine/end.ts';
import { warningsOf } from '../engine/events.ts';
import type { Host } from '../engine/host.ts';
import { getRun, RUNS, type Run } from '../engine/run.ts';
import { openRun } from '../engine/run-kind.ts';
import { type Command, kindOf, type Result, RUN_KINDS } from '../features/index.ts';

export const RunSummary = z
  .object({
    runId: z.string(),
    command: z.enum(RUN_KINDS.map((kind) => kind.command as Command)),
    status: z.enum(['running', 'succeeded', 'failed', 'stopped', 'cancelled']),
    error: z.object({ code: z.string(), message: z.string() }).optional(),
    createdAt: z.string(),
    endedAt: z.string().optional(),
    /** How often it has been resumed, if ever. */
    resumes: z.number().int().optional(),
    models: z.record(z.string(), z.string()),
    schedule: z.string().optional(),
    cost: Cost,
  })
  .meta({ id: 'Run' });
export type RunSummary = z.infer<typeof RunSummary>;

export interface RunReport extends RunSummary {
  result: Result;
  warnings: string[];
}

async function summarise(host: Host, run: Run): Promise<RunSummary> {
  const { runId, command, status, error, createdAt, endedAt, schedule } = run;
  const models = Object.fromEntries(Object.entries(run.models).map(([key, model]) => [key, model?.id ?? '']));
  return {
    runId,
    command: command as Command,
    status,
    error,
    createdAt,
    endedAt,
    resumes: run.epoch > 1 ? run.epoch - 1 : undefined,
    schedule,
    models,
    cost: costFrom(await ledgerOf(host.store, runId), host.isLive),
  };
}

export async function readSummary(host: Host, runId: string): Promise<RunSummary> {
  return summarise(host, await reconcile(host, await getRun(host.store, runId)));
}

/** A run with its result, which is partial unless it has succeeded. */
export async function readRun(host: Host, runId: string): Promise<RunReport> {
  const run = await reconcile(host, await getRun(host.store, runId));
  const open = await openRun(host.store, runId);
  const result =
    (await open.items.result<Result>(run.epoch).get()) ??
    ((await kindOf(run.command).result(open, false)) as Result);
  return { ...(await summarise(host, run)), result, warnings: await warningsOf(host.store, runId) };
}

/** Newest first. */
export async function listRuns(host: Host, { limit = 100, after }: { limit?: number; after?: string } = {}) {
  const runs: RunSummary[] = [];
  for await (const { value } of host.store.list<Run>(RUNS, { reverse: true, after })) {
    if (runs.length >= limit) return { runs, next: runs.at(-1)?.runId };
    runs.push(await summarise(host, await reconcile(host, value)));
  }
  return { runs, next: undefined };
}
