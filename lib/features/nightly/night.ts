import { reconcile } from '../../engine/end.ts';
import type { Host } from '../../engine/host.ts';
import { itemsOf } from '../../engine/items.ts';
import { type FailedRows, failedRowsOf, outcomeOf, type RunOutcome } from '../../engine/outcome.ts';
import { type ErrorInfo, findRun, getRun, type Run, type Status } from '../../engine/run.ts';
import { titleAmong } from '../../stats/analysis-data.ts';
import type { Key, Store } from '../../store/store.ts';
import { type ExperimentResult, experimentFindings } from '../experiment/result.ts';
import type { NightPlan } from './record.ts';

export interface NightCell {
  id: string;
  title: string;
  score: number | null;
  /** The baseline's score on the rows that both have. */
  baseline: number | null;
  passed: boolean;
  /** Answers that failed at the provider, if any. They lower `score`. */
  lost?: number;
  /** Set if so many did that the cell was not judged. */
  outage?: true;
}

export interface Night {
  schedule: string;
  /** No run has this id if the night is `starting` or `not-started`. */
  runId: string;
  /** When it was due. */
  time: string;
  status: Status | 'starting' | 'not-started';
  /** Its run's. Absent if it has no run, or was reported by an earlier release. */
  outcome?: RunOutcome;
  failedRows?: FailedRows;
  error?: ErrorInfo;
  /** Only a night that succeeded is judged. */
  gate?: { passed: boolean; message: string; baselineRunId?: string };
  cells: NightCell[];
}

export interface NightRecord extends Pick<Night, 'schedule' | 'runId' | 'time'> {
  /** Stored by the first delivery of the trigger, so that a repeated delivery starts exactly the same run. */
  order?: NightPlan;
  baseline?: string;
  claimedAt: number;
  /** Why it has no run. */
  refusal?: ErrorInfo;
  /** A missed night stands for all that were missed up to this time. */
  missedUntil?: string;
  /** How it ended, as reported. A resumed run has a later epoch, and is reported again. */
  reported?: { epoch: number; night: Night };
  reporter?: { id: string; until: number };
}

/** Longer than a Lambda can live. */
const START_MS = 20 * 60_000;
const ABANDONED: ErrorInfo = {
  code: 'interrupted',
  message: 'The process that was starting it ended first.',
};
/** How far back nights are shown, and looked at for an end that nobody reported. */
const RECENT = 60;

export const nightsOf = (name: string): string => `nights#${name}`;
export const nightKey = (name: string, runId: string): Key => ({ partition: nightsOf(name), id: runId });

/** Newest first. */
export async function recentNights(store: Store, name: string, most = RECENT): Promise<NightRecord[]> {
  const nights: NightRecord[] = [];
  for await (const { value } of store.list<NightRecord>(nightsOf(name), { reverse: true }))
    if (nights.push(value) >= most) break;
  return nights;
}

async function findings(
  store: Store,
  run: Run,
): Promise<Pick<Night, 'outcome' | 'failedRows' | 'gate' | 'cells'>> {
  const { runId, epoch, status } = run;
  const result =
    status === 'succeeded' ? await itemsOf(store, runId).result<ExperimentResult>(epoch).get() : undefined;
  const found = result ? experimentFindings(result) : run.findings;
  const ending = { outcome: outcomeOf(run, found), failedRows: failedRowsOf(found) };
  const gate = result?.gate;
  if (!gate) return { ...ending, cells: [] };
  const title = titleAmong(gate.cells);
  return {
    ...ending,
    gate: { passed: gate.passed, message: gate.message, baselineRunId: gate.baselineRunId },
    cells: gate.cells.map((cell) => ({
      id: cell.id,
      title: title(cell),
      score: cell.score,
      baseline: cell.change?.before ?? null,
      passed: cell.failures.length === 0,
      lost: cell.lost,
      outage: cell.failures.includes('outage') || undefined,
    })),
  };
}

/** A night's present state, and the epoch of its run (0 if it has none). */
export async function readNight(host: Host, record: NightRecord): Promise<{ epoch: number; night: Night }> {
  const { schedule, runId, time, reported } = record;
  const stored = await findRun(host.store, runId);
  // What was reported outlives a run that is deleted.
  if (reported && (!stored || stored.epoch === reported.epoch)) return reported;
  if (!stored) {
    const error = record.refusal ?? (Date.now() - record.claimedAt > START_MS ? ABANDONED : undefined);
    const status = error ? 'not-started' : 'starting';
    return { epoch: 0, night: { schedule, runId, time, status, error, cells: [] } };
  }
  const run = await reconcile(host, await getRun(host.store, runId));
  const { epoch, status, error } = run;
  return { epoch, night: { schedule, runId, time, status, error, ...(await findings(host.store, run)) } };
}
