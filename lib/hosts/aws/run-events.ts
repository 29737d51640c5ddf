/** The EventBridge events that a run's end gives. They hold ids and figures, never anyone's text. */
import { type EventBridgeClient, PutEventsCommand } from '@aws-sdk/client-eventbridge';
import { costFrom, ledgerOf } from '../../engine/bill.ts';
import { itemsOf } from '../../engine/items.ts';
import { outcomeOf } from '../../engine/outcome.ts';
import { findRun, type Run } from '../../engine/run.ts';
import type { Result } from '../../features/index.ts';
import type { Store } from '../../store/store.ts';
import { EVENTS } from './event-names.ts';

/** Each field is named here, so that one which is added to a result is not sent unseen. */
function figuresOf(result: Result | undefined) {
  if (result?.kind === 'rows') {
    const { rows, failed, unreadable, score, metric } = result;
    return { rows, failed, unreadable, score, metric };
  }
  if (result?.kind !== 'experiment') return {};
  const { cells, gate } = result;
  const failedCells = gate?.cells.filter(({ failures }) => failures.length > 0).length;
  return {
    cells: cells.length,
    gate: gate && { passed: gate.passed, failedCells, baselineRunId: gate.baselineRunId },
  };
}

/** Sends nothing for a run that has been resumed or deleted since. */
export async function announceRun(
  { store, bus, deployment }: { store: Store; bus: EventBridgeClient; deployment: string },
  { runId, epoch }: Pick<Run, 'runId' | 'epoch'>,
): Promise<void> {
  const run = await findRun(store, runId);
  if (run?.epoch !== epoch || run.status === 'running' || run.deleting) return;
  const { command, status, error, schedule } = run;
  const { usd, calls } = costFrom(await ledgerOf(store, runId), () => false);
  const figures = figuresOf(await itemsOf(store, runId).result<Result>(epoch).get());
  const ids = { deployment, runId, resumes: epoch - 1, command, schedule };
  const Detail = JSON.stringify({
    version: 1,
    ...ids,
    status,
    outcome: outcomeOf(run, run.findings),
    errorCode: error?.code,
    usd,
    calls,
    ...figures,
  });
  // Whoever listens for a failed gate may roll a change back, which an outage is no reason for.
  const regressed = figures.gate?.passed === false && run.findings?.gate !== 'outage';
  const types = regressed ? [EVENTS.runEnded, EVENTS.gateFailed] : [EVENTS.runEnded];
  const Entries = types.map((DetailType) => ({ Source: EVENTS.source, DetailType, Detail }));
  const sent = await bus.send(new PutEventsCommand({ Entries }));
  // A refused entry comes back in a reply that is otherwise a success. Throwing has Lambda try again.
  const refused = sent.Entries?.find(({ ErrorCode }) => ErrorCode);
  if (refused) throw new Error(`EventBridge refused the event of run ${runId}: ${refused.ErrorCode}.`);
}
