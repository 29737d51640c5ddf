import { z } from 'zod';
import { Cost, costFrom, ledgerOf } from '../engine/bill.ts';
import { reconcile } from '../engine/end.ts';
import { warningsOf } from '../engine/events.ts';
import type { Host } from '../engine/host.ts';
import { itemsOf } from '../engine/items.ts';
import { failedRowsOf, OUTCOMES, outcomeOf } from '../engine/outcome.ts';
import { getRun, RUNS, type Run } from '../engine/run.ts';
import { openRun, type RunKind } from '../engine/run-kind.ts';
import { type Command, kindOf, type Result, RUN_KINDS } from '../features/index.ts';

export const RunSummary = z
  .object({
    runId: z.string(),
    command: z.enum(RUN_KINDS.map((kind) => kind.command as Command)),
    status: z.enum(['running', 'succeeded', 'failed', 'stopped', 'cancelled']),
    outcome: z
      .enum(OUTCOMES)
      .describe(
        'The status, with the gate and the failed rows. A run that succeeded is `ok`, `failed_rows`, `gate_failed` or `outage`; one that failed is `outage` or `failed`.',
      ),
    /** Of a run whose work came to its end, if any failed. */
    failedRows: z.object({ count: z.number().int(), of: z.number().int() }).optional(),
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

/** A run that an earlier release finished has them only in its result. */
async function findingsOf({ store }: Host, { runId, command, status, epoch, findings }: Run) {
  if (findings || status !== 'succeeded') return findings;
  const result = await itemsOf(store, runId).result(epoch).get();
  const kind: RunKind | undefined = RUN_KINDS.find((kind) => kind.command === command);
  return result ? kind?.findings?.(result) : undefined;
}

async function summarise(host: Host, run: Run): Promise<RunSummary> {
  const findings = await findingsOf(host, run);
  const { runId, command, status, error, createdAt, endedAt, schedule } = run;
  const models = Object.fromEntries(Object.entries(run.models).map(([key, model]) => [key, model?.id ?? '']));
  return {
    runId,
    command: command as Command,
    status,
    outcome: outcomeOf(run, findings),
    failedRows: failedRowsOf(findings),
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
  const warnings = await warningsOf(host.store, runId);
  if ('abridged' in result && result.abridged) warnings.push(result.abridged);
  return { ...(await summarise(host, run)), result, warnings };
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
