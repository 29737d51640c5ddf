import { analyse } from '../../lib/stats/analysis.ts';
import type { Metric } from '../../lib/stats/analysis-data.ts';
import { points, range, signed } from '../../lib/text/format.ts';
import { figure, percent } from '../../lib/text/layout.ts';
import type { ArmResult, OpenSet, Usage } from './sets.ts';

const PAIRS = [
  ['default', 'plain'],
  ['default', 'linear'],
  ['default', 'prts'],
  ['default', 'gepa'],
  ['unsure', 'teacher'],
];

const usageText = ({ student, teacher }: Usage) =>
  `${figure(student.calls)} + ${figure(teacher.calls)} | ${figure(Math.round(student.tokens / 1000))} + ${figure(Math.round(teacher.tokens / 1000))}`;

/** A set's arms as a Markdown table, and the paired differences in accuracy. */
export function report({ name, test, train, labels }: OpenSet, arms: Map<string, ArmResult>): string {
  const analysed = (metric: Metric) =>
    analyse(
      [...arms].toReversed().map(([arm, { predictions }]) => ({
        ...{ id: arm, dataset: name, method: arm, student: '', ...metric },
        rows: test.map(({ text, label }) => ({ key: text, text, truth: label })),
        repeats: [
          predictions.map((output, i) => ({ output, right: output === test[i]?.label, failed: false })),
        ],
        cost: { usd: 0, calls: 0, modelMs: 0 },
      })),
    );
  const [accuracy, f1] = [analysed({ measure: 'exact-match' }), analysed({ measure: 'macro-f1', labels })];

  const lines = [...arms].map(([arm, { teaching, testing }]) => {
    const scores = [accuracy, f1].map(({ cells }) => {
      const { score = null, interval = null } = cells.find(({ id }) => id === arm) ?? {};
      return `${points(score ?? 0)} (${range(interval)})`;
    });
    return `| ${arm} | ${scores.join(' | ')} | ${usageText(teaching)} | ${usageText(testing)} |`;
  });
  const differences = PAIRS.flatMap(([one, other]) =>
    accuracy.comparisons.flatMap(({ from, to, difference, interval: [low, high] }) => {
      if (to.id === one && from.id === other)
        return `- ${one} less ${other}: ${signed(difference)} (${range([low, high])})`;
      return from.id === one && to.id === other
        ? `- ${one} less ${other}: ${signed(-difference)} (${range([-high, -low])})`
        : [];
    }),
  );
  const notes = [...arms].flatMap(([arm, { sentOn, note }]) =>
    note || sentOn !== undefined ? `- ${arm}: ${note ?? `${percent(sentOn)} sent on`}` : [],
  );
  return [
    `## ${name}: ${labels.length} classes, ${figure(train.length)} training rows, ${test.length} test rows\n`,
    '| Arm | Accuracy | Macro-F1 | Calls to teach | Tokens (thousands) | Calls to test | Tokens (thousands) |',
    '| --- | --- | --- | --- | --- | --- | --- |',
    ...lines,
    '\nCalls and tokens are student + teacher. Differences are in points of accuracy.\n',
    ...differences,
    ...notes,
  ].join('\n');
}
