import type { Proof } from '../../features/teach/loop/proof.ts';
import type { TeachResult } from '../../features/teach/result.ts';
import { formatUsd } from '../../models/cost.ts';
import { counted, indent, oneLine, paragraphs, percent, table } from '../../text/layout.ts';
import type { ResultView } from './result-view.ts';
import { beforeAndAfterView } from './rows.ts';

function proofView({ rows, contenders, best, message }: Proof, measure: string): string {
  if (rows === 0) return message;
  const lines = contenders.map(({ name, score, interval, usdPerThousandRows, rows: done }) => [
    `${name === best ? '*' : ' '} ${name}`,
    score === null ? `dropped at ${done}` : percent(score),
    interval?.map(percent).join(' to ') ?? '',
    usdPerThousandRows === null ? '' : formatUsd(usdPerThousandRows),
  ]);
  return `${table([[`On ${counted(rows, 'validation row')}`, measure, '95% interval', 'Per 1,000 rows'], ...lines])}\n${message}`;
}

function teachText(result: TeachResult): string {
  const { subject, steps, hardExamples, classesWithoutMiss, possibleLabelErrors, validation, test } = result;
  if (steps === null) return '';
  const right = hardExamples.filter((example) => example.right).length;
  const notes = [
    hardExamples.length > 0 &&
      `${right} of ${counted(hardExamples.length, 'hard example')} ended right in their round.`,
    classesWithoutMiss.length > 0 && `No miss, so no revision: ${classesWithoutMiss.join(', ')}.`,
  ];
  const doubts = possibleLabelErrors.map(
    ({ text, label, teacher }) =>
      `  ${oneLine(text, 100)}\n    labelled ${oneLine(label, 40)}; the teacher says ${oneLine(teacher, 40)}`,
  );
  return paragraphs(
    `\n${subject === 'steps' ? 'Steps' : 'Script'}\n${indent(steps || '(none: the plain prompt)')}`,
    notes.filter(Boolean).join(' '),
    doubts.length > 0 && `Possible label errors\n${doubts.join('\n')}`,
    validation && proofView(validation, subject === 'steps' ? 'Macro-F1' : 'Exact match'),
    test && beforeAndAfterView(test),
  );
}

export const teachView: ResultView<TeachResult> = {
  text: ({ result }) => teachText(result),
  retry: ({ error }) => (error?.code === 'no_steps' ? false : ''),
  keepsFile: 'unfinished',
  async file({ runId, status, models, result }) {
    if (result.steps === null) return undefined;
    if (result.subject === 'script') return `${result.steps}\n`;
    const { formatSteps } = await import('../../procedures/steps-file.ts');
    const origin = { runId, status, ...models, validation: result.validation?.message };
    return formatSteps({ ...result, steps: result.steps }, origin);
  },
};
