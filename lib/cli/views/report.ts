import type { NodeReport } from '../../engine/export.ts';
import type { RunReport } from '../../engine/read.ts';
import { toText } from '../../features/experiment/report/index.ts';
import type { PickResult } from '../../features/pick/result.ts';
import type { AnswerResult } from '../../features/script/result.ts';
import { counted, indent, oneLine, paragraphs } from '../../text/layout.ts';
import { costView } from './cost.ts';
import { rowsView } from './scores.ts';
import { teachView } from './teach.ts';

function pickView({ sampled, picked, modelLabelled, guesses }: PickResult): string {
  if (picked === 0) return rowsView(sampled);
  const spread = Object.entries(guesses).map(([label, count]) => `${label} ${count}`);
  const next =
    modelLabelled > 0
      ? `${modelLabelled} are model-labelled, by the teacher. Look them over`
      : 'Fill in their label column';
  return `Picked the ${picked} of ${counted(sampled.rows, 'row')} that the student is least sure of. Its guesses: ${spread.join(', ')}.\n${next}, then give the file to teach.`;
}

function answerView({ answer, script }: AnswerResult, withScript: boolean): string {
  return paragraphs(
    withScript && script && `Script\n${indent(script.trim())}`,
    answer !== null && `Answer\n${indent(answer.trim())}`,
  );
}

export function nodesView(nodes: NodeReport[]): string {
  const lines = nodes.map(
    ({ step, output, error, ms }) => `  (${step}) ${oneLine(output ?? error ?? '', 100)}  [${ms} ms]`,
  );
  return lines.length === 0 ? '' : `Nodes\n${lines.join('\n')}`;
}

function resultView({ runId, command, status, result }: RunReport): string {
  switch (result.kind) {
    case 'rows':
      return rowsView(result);
    case 'teach':
      return teachView(result);
    case 'pick':
      return pickView(result);
    case 'answer':
      return answerView(result, command === 'solve');
    case 'experiment':
      return toText({ ...result, runId, status, notes: [] }).trimEnd();
  }
}

export function reportView(report: RunReport, saved: string[] = []): string {
  const { runId, result, cost } = report;
  const hasRows = result.kind === 'rows' && result.pending < result.rows;
  const hint = hasRows && `For the rows: thinksteps runs export ${runId} --out rows.csv`;
  return paragraphs(
    resultView(report),
    costView(cost),
    saved.length > 0 ? `Wrote ${saved.join(', ')}.` : hint,
  );
}

/** What went wrong or is left to do, and the command that carries on. */
export function endingOf({ runId, status, error, result, cost }: RunReport): string | undefined {
  const resume = `thinksteps runs resume ${runId}`;
  if (status === 'stopped') return `stopped: ${error?.message}\nTo carry on: ${resume} --budget NEW_TOTAL`;
  if (status === 'cancelled' && cost.held) {
    return `cancelled. The provider bills what its batches have answered. To collect that and carry on: ${resume}\nTo collect it and buy no more: ${resume} --budget 0`;
  }
  if (status === 'cancelled') return `cancelled. To carry on: ${resume}`;
  const rowsFailed = result.kind === 'rows' && result.failed > 0;
  if (status === 'failed') {
    if (error?.code === 'no_steps') return `error: ${error.message}`;
    // A script's fault would only come back the same.
    if (result.kind === 'answer' && result.fault?.transient === false && error?.code === result.fault.code)
      return `error: ${error?.message}`;
    return `error: ${error?.message}\nWhat was paid for is kept. To carry on: ${resume}${rowsFailed ? ' --failed' : ''}`;
  }
  if (result.kind === 'experiment' && result.lost.answers > 0) {
    return `warning: ${counted(result.lost.answers, 'answer')} failed at the provider and count as wrong. To try them again: ${resume} --failed`;
  }
  if (result.kind === 'answer' && result.fault) return `warning: ${result.fault.message}`;
  if (result.kind === 'rows' && result.warned > 0) {
    return `warning: on ${counted(result.warned, 'row')} the script read only part of a list; see the output's warning column.`;
  }
  return rowsFailed && status === 'succeeded'
    ? `To try the failed rows again: ${resume} --failed`
    : undefined;
}
