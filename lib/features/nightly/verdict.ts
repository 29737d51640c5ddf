import { outcomeText } from '../../engine/outcome.ts';
import { score } from '../../text/format.ts';
import type { Night, NightCell } from './night.ts';

const VERDICTS: Record<Night['status'], string> = {
  starting: 'starting',
  running: 'running',
  succeeded: 'passed',
  failed: 'failed',
  stopped: 'stopped at its budget',
  cancelled: 'cancelled',
  'not-started': 'could not start',
};

export function verdictOf(night: Night): string {
  const { status, outcome, gate } = night;
  if (outcome === 'outage') return outcomeText(night);
  if (gate?.passed === false) return 'failed its gate';
  return outcome === 'failed_rows' ? `passed; ${outcomeText(night)}` : VERDICTS[status];
}

/** A score that an outage has lowered would read as a regression, so it is not shown. */
export const nightScore = (cell?: NightCell): string =>
  cell?.outage ? 'outage' : score(cell?.score ?? null);

/** What kind of attention a night needs, for a subscription to filter by. */
export const alertKind = ({ outcome, gate }: Night): 'outage' | 'gate' | 'error' =>
  outcome === 'outage' ? 'outage' : gate?.passed === false ? 'gate' : 'error';

/** Whoever cancels a night knows of it already. */
export const needsAlert = ({ status, gate }: Night): boolean =>
  gate?.passed === false || status === 'failed' || status === 'stopped' || status === 'not-started';

/** For people. Its first line is the verdict. */
export function nightMessage(night: Night): string {
  const { schedule, time, runId, status, gate, error } = night;
  const kind = alertKind(night);
  return [
    `Schedule ${schedule}, night of ${time}: ${verdictOf(night)}.`,
    gate?.message ?? error?.message,
    status !== 'not-started' && `See it: thinksteps runs show ${runId}`,
    kind === 'outage' &&
      `When the provider is back, finish the night: thinksteps runs resume ${runId} --failed`,
    kind === 'gate' &&
      gate?.baselineRunId &&
      `To accept it as the new baseline: thinksteps schedules pin ${schedule} ${runId}`,
  ]
    .filter(Boolean)
    .join('\n');
}
