import type { AnswerResult } from '../../features/script/result.ts';
import type { NodeReport } from '../../features/script/stored-nodes.ts';
import { indent, oneLine, paragraphs } from '../../text/layout.ts';
import type { ResultView } from './result-view.ts';

export function nodesText(nodes: NodeReport[]): string {
  const lines = nodes.map(
    ({ step, output, error, ms }) => `  (${step}) ${oneLine(output ?? error ?? '', 100)}  [${ms} ms]`,
  );
  return lines.length === 0 ? '' : `Nodes\n${lines.join('\n')}`;
}

export const answerView: ResultView<AnswerResult> = {
  // The script is shown only if a planner wrote it, since otherwise it is the user's own.
  text: ({ command, result: { answer, script } }) =>
    paragraphs(
      command === 'solve' && script && `Script\n${indent(script.trim())}`,
      answer !== null && `Answer\n${indent(answer.trim())}`,
    ),
  warning: ({ result: { fault } }) => fault && `warning: ${fault.message}`,
  retry: ({ error, result: { fault } }) =>
    fault?.transient === false && error?.code === fault.code ? false : '',
  showsNodes: true,
};
