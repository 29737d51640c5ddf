import type { Night } from './night.ts';

const VERDICTS: Record<Night['status'], string> = {
  starting: 'starting',
  running: 'running',
  succeeded: 'passed',
  failed: 'failed',
  stopped: 'stopped at its budget',
  cancelled: 'cancelled',
  'not-started': 'could not start',
};

export const verdictOf = ({ status, gate }: Night): string =>
  gate?.passed === false ? 'failed its gate' : VERDICTS[status];

/** Whoever cancels a night knows of it already. */
export const needsAlert = ({ status, gate }: Night): boolean =>
  gate?.passed === false || status === 'failed' || status === 'stopped' || status === 'not-started';

/** For people. Its first line is the verdict. */
export function nightMessage(night: Night): string {
  const { schedule, time, runId, status, gate, error } = night;
  return [
    `Schedule ${schedule}, night of ${time}: ${verdictOf(night)}.`,
    gate?.message ?? error?.message,
    status !== 'not-started' && `See it: thinksteps runs show ${runId}`,
    gate?.passed === false &&
      gate.baselineRunId &&
      `To accept it as the new baseline: thinksteps schedules pin ${schedule} ${runId}`,
  ]
    .filter(Boolean)
    .join('\n');
}
