import type { RunReport } from '../../client/read.ts';
import type { Result } from '../../features/index.ts';
import { paragraphs } from '../../text/layout.ts';
import { answerView } from './answer.ts';
import { costView } from './cost.ts';
import { experimentView } from './experiment.ts';
import { pickView } from './pick.ts';
import type { ResultView } from './result-view.ts';
import { rowsView } from './rows.ts';
import { teachView } from './teach.ts';

const VIEWS: { [Kind in Result['kind']]: ResultView<Result & { kind: Kind }> } = {
  rows: rowsView,
  teach: teachView,
  pick: pickView,
  answer: answerView,
  experiment: experimentView,
};

export const viewOf = (kind: Result['kind']): ResultView => VIEWS[kind];

export function reportText(report: RunReport, saved: string[] = []): string {
  const { runId, result, cost } = report;
  const view = viewOf(result.kind);
  const offersRows = view.hasRows?.(result) && !view.keepsFile;
  const hint = offersRows && `For the rows: thinksteps runs export ${runId} --out rows.csv`;
  return paragraphs(
    view.text(report),
    'abridged' in result && result.abridged,
    costView(cost),
    saved.length > 0 ? `Wrote ${saved.join(', ')}.` : hint,
  );
}

/** What went wrong or is left to do, and the command that carries on. */
export function endingOf(report: RunReport): string | undefined {
  const { runId, status, error, result, cost } = report;
  const view = viewOf(result.kind);
  const resume = `thinksteps runs resume ${runId}`;
  if (status === 'stopped') return `stopped: ${error?.message}\nTo carry on: ${resume} --budget NEW_TOTAL`;
  if (status === 'cancelled' && cost.held) {
    return `cancelled. The provider bills what its batches have answered. To collect that and carry on: ${resume}\nTo collect it and buy no more: ${resume} --budget 0`;
  }
  if (status === 'cancelled') return `cancelled. To carry on: ${resume}`;
  if (status !== 'failed') return view.warning?.(report, resume);

  const flags = view.retry?.(report) ?? '';
  const advice = flags === false ? '' : `\nWhat was paid for is kept. To carry on: ${resume}${flags}`;
  return `error: ${error?.message}${advice}`;
}
