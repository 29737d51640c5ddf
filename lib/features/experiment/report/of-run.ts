import { type FailedRows, outcomeText, type RunOutcome } from '../../../engine/outcome.ts';
import { counted } from '../../../text/layout.ts';
import type { ExperimentResult } from '../result.ts';
import type { ExperimentReport } from './tables.ts';

interface ExperimentRun {
  runId: string;
  status: string;
  outcome?: RunOutcome;
  failedRows?: FailedRows;
  error?: { message: string };
  warnings: string[];
  result: ExperimentResult;
}

/** What every report of a run is written from, so that the console's and the command line's say the same. */
export function experimentReport(run: ExperimentRun): ExperimentReport {
  const { runId, status, error, warnings, result } = run;
  const { answers, first } = result.lost;
  const lost = `${counted(answers, 'answer')} failed at the provider, and the cells' scores count that as wrong. The first: ${first?.message}`;
  const notes = [...(error ? [error.message] : answers > 0 ? [lost] : []), ...warnings];
  return { ...result, runId, status, outcome: outcomeText(run), notes };
}
