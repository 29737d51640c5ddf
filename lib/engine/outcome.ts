/** How a run came out, in one word. Its status says only whether the work ran to its end. */
import { counted, figure } from '../text/layout.ts';

export const OUTCOMES = [
  'running',
  'ok',
  'failed_rows',
  'gate_failed',
  'outage',
  'failed',
  'stopped',
  'cancelled',
] as const;
export type RunOutcome = (typeof OUTCOMES)[number];

/** What a finished run's result says of its outcome. The run's record keeps it, so that a list reads no result. */
export interface Findings {
  rows?: number;
  failed?: number;
  /** The failed rows that were the provider's fault. */
  lost?: number;
  /** `outage`: it could not be judged for want of the lost rows. */
  gate?: 'passed' | 'failed' | 'outage';
}

/** The errors with which a provider that is down, or turns everyone away, ends a run. */
const OUTAGES = new Set([
  'provider_down',
  'provider_error',
  'unreachable',
  'rate_limited',
  'timeout',
  'connection_lost',
]);

export function outcomeOf(
  { status, error }: { status: 'succeeded' | RunOutcome; error?: { code: string } },
  { rows = 0, failed = 0, lost = 0, gate }: Findings = {},
): RunOutcome {
  if (status === 'failed') return OUTAGES.has(error?.code ?? '') || lost * 2 > rows ? 'outage' : 'failed';
  if (status !== 'succeeded') return status;
  if (gate === 'failed') return 'gate_failed';
  if (gate === 'outage') return 'outage';
  return failed > 0 ? 'failed_rows' : 'ok';
}

export interface FailedRows {
  count: number;
  of: number;
}

export const failedRowsOf = ({ rows = 0, failed }: Findings = {}): FailedRows | undefined =>
  failed ? { count: failed, of: rows } : undefined;

/** For people. An older server gives no `outcome`. */
export function outcomeText(run: { status: string; outcome?: RunOutcome; failedRows?: FailedRows }): string {
  const { status, outcome, failedRows } = run;
  if (outcome === 'gate_failed') return 'failed its gate';
  if (outcome === 'outage') return 'provider outage';
  if (outcome === 'failed_rows' && failedRows)
    return `${figure(failedRows.count)} of ${counted(failedRows.of, 'row')} failed`;
  return status;
}
