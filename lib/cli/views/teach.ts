import type { Proof } from '../../features/teach/loop/proof.ts';
import type { TeachResult } from '../../features/teach/result.ts';
import { formatUsd } from '../../models/cost.ts';
import { MEASURES, type Measure, printScore } from '../../stats/measures.ts';
import { counted, figure, indent, oneLine, paragraphs, percent, table } from '../../text/layout.ts';
import type { ResultView } from './result-view.ts';
import { beforeAndAfterView } from './rows.ts';

function proofView({ rows, metric, contenders, best, message, target }: Proof, usual: Measure): string {
  const measure = metric ?? usual;
  const print = (value: number | null) => printScore(measure, value);
  if (rows === 0 || contenders.length === 0) return paragraphs(message, target?.message);
  const raced = contenders.some(({ accuracy }) => accuracy !== undefined);
  const lines = contenders.map(
    ({ name, score, interval, accuracy, usdPerThousandRows, rows: done, yardstick }) => [
      `${name === best ? '*' : ' '} ${yardstick ? `(${name})` : name}`,
      ...(raced ? [figure(done), percent(accuracy ?? undefined)] : []),
      score === null && done > 0 ? `dropped at ${done}` : print(score),
      interval?.map(print).join(' to ') ?? '',
      usdPerThousandRows === null ? '' : formatUsd(usdPerThousandRows),
    ],
  );
  const head = [
    `On ${counted(rows, 'validation row')}`,
    ...(raced ? ['Rows', measure === 'macro-f1' ? 'Accuracy' : 'Exact match'] : []),
    MEASURES[measure],
    '95% interval',
    'Per 1,000 rows',
  ];
  return paragraphs(`${table([head, ...lines])}\n${message}`, target?.message);
}

function procedureText({ subject, steps, examples, atOnce }: TeachResult): string {
  const none = examples ? '(none: the examples alone)' : '(none: the plain prompt)';
  const shown =
    examples &&
    `Examples\n  ${examples.show} of ${counted(examples.rows.length, 'training row')} are shown before each text. The steps file holds them all; --no-examples keeps them out.`;
  const title =
    subject === 'script' ? 'Script' : atOnce ? 'Steps, followed without writing any reasoning' : 'Steps';
  return paragraphs(`\n${title}\n${indent(steps || none)}`, shown);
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
    procedureText(result),
    notes.filter(Boolean).join(' '),
    doubts.length > 0 && `Possible label errors\n${doubts.join('\n')}`,
    validation && proofView(validation, subject === 'steps' ? 'macro-f1' : 'exact-match'),
    test && beforeAndAfterView(test),
  );
}

export const teachView: ResultView<TeachResult> = {
  text: ({ result }) => teachText(result),
  retry: ({ error }) => (error?.code === 'no_steps' ? false : ''),
};
