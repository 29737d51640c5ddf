import type { RowsResult } from '../../engine/rows-result.ts';
import type { TeachResult } from '../../features/teach/result.ts';
import type { Scores } from '../../stats/confusion.ts';
import { headlineOf, inSentence, partsOf } from '../../stats/measures.ts';
import { chance } from '../../text/format.ts';
import { counted, figure, oneLine, paragraphs, percent, table } from '../../text/layout.ts';
import type { ResultView } from './result-view.ts';

/** A wider matrix does not fit a terminal. */
const MOST_COLUMNS = 12;

function confusionView({ labels, counts }: Scores['confusion']): string {
  const columns = [...labels, '(none)'];
  if (labels.length <= MOST_COLUMNS) {
    const rows = labels.map((label, i) => [label, ...(counts[i] ?? []).map(figure)]);
    return table([['Label \\ prediction', ...columns.map((label) => oneLine(label, 12))], ...rows]);
  }
  const errors = labels
    .flatMap((label, i) =>
      columns.map((column, j) => ({ label, column, count: i === j ? 0 : (counts[i]?.[j] ?? 0) })),
    )
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count)
    .slice(0, 15)
    .map(({ label, column, count }) => [label, column, figure(count)]);
  const heading = 'The commonest confusions (--json has the whole matrix):';
  return errors.length === 0 ? '' : `${heading}\n${table([['Label', 'Prediction', 'Rows'], ...errors], 2)}`;
}

function answeredByText({ answeredBy: { student, teacher, nobody } = {} }: RowsResult): string {
  const line = (who: string, { rows = 0, labelled, right }: Partial<NonNullable<typeof student>> = {}) => {
    const among = labelled === undefined ? 'them' : `the ${figure(labelled)} with a label`;
    const score = right === undefined ? '' : `, ${percent(right / (labelled ?? rows))} of ${among} right`;
    return rows > 0 && `The ${who} answered ${counted(rows, 'row')}${score}.`;
  };
  const blank =
    nobody &&
    `Left blank for a person: ${counted(nobody.rows, 'row')}${nobody.right === undefined ? '' : ', which the scores count as wrong'}.`;
  return teacher || nobody
    ? [line('student', student), line('teacher', teacher), blank].filter(Boolean).join(' ')
    : '';
}

export function rowsText(result: RowsResult): string {
  const { rows, pending, failed, unreadable, warned, fields, classes, confusion, firstFailure } = result;
  const counts = [
    pending > 0 ? `${figure(rows - pending)} of ${counted(rows, 'row')} done` : counted(rows, 'row'),
    failed > 0 && `${figure(failed)} failed`,
    unreadable > 0 && `${figure(unreadable)} with no readable answer`,
    warned > 0 && `${figure(warned)} with a warning`,
  ];
  const figures = headlineOf(result).map(([name, value], i) => `${i > 0 ? inSentence(name) : name} ${value}`);
  const which = result.abridged ? 'a sample of' : 'the';
  const among = result.labelled === undefined ? '' : `, on ${which} ${figure(result.labelled)} with a label`;
  const scores = figures.length > 0 ? ` ${figures.join(', ')}${among}.` : '';
  return paragraphs(
    `${counts.filter(Boolean).join(', ')}.${scores}`,
    answeredByText(result),
    classes &&
      table([
        ['Class', 'Precision', 'Recall', 'F1', 'Rows'],
        ...classes.map((c) => [c.label, ...[c.precision, c.recall, c.f1].map(percent), figure(c.support)]),
      ]),
    fields && table([['Field', 'Right'], ...fields.map(({ field, accuracy }) => [field, percent(accuracy)])]),
    confusion && confusionView(confusion),
    firstFailure && `The first failure: ${firstFailure.message}`,
  );
}

export function beforeAndAfterView({
  before,
  after,
  from,
  change,
}: NonNullable<TeachResult['test']>): string {
  if (before.pending + after.pending > 0)
    return 'The test rows are not all done, so there is no before and after yet.';
  const line = (name: string, read: (result: RowsResult) => string) => [
    `  ${name}`,
    read(before),
    read(after),
  ];
  const parts = partsOf(before).length <= MOST_COLUMNS ? partsOf(before) : [];
  const part = (label: string) => (result: RowsResult) =>
    percent(partsOf(result).find((one) => one.label === label)?.score);
  const scores = table([
    [`On ${counted(before.rows, 'test row')}`, `Before (${from ?? 'plain'})`, 'After (taught)'],
    ...headlineOf(before).map(([name], i) => line(name, (result) => headlineOf(result)[i]?.[1] ?? '')),
    ...parts.map(({ label }) => line(before.fields ? label : `F1 ${label}`, part(label))),
    line('No prediction', ({ failed, unreadable }) => figure(failed + unreadable)),
  ]);
  if (!change || change.fixed + change.broken === 0) return scores;
  const meaning =
    change.p >= 0.05
      ? 'which chance could explain'
      : `a significant ${change.fixed > change.broken ? 'gain' : 'loss'}`;
  const [better, worse] = before.exactMatch === undefined ? ['fixed', 'broke'] : ['improved', 'worsened'];
  return `${scores}\nTeaching ${better} ${counted(change.fixed, 'test row')} and ${worse} ${figure(change.broken)}: ${meaning} (p ${chance(change.p)}).`;
}

export const rowsView: ResultView<RowsResult> = {
  text: ({ result }) => rowsText(result),
  warning({ status, result: { warned, failed } }, resume) {
    if (warned > 0)
      return `warning: on ${counted(warned, 'row')} the script read only part of a list; see the output's warning column.`;
    return failed > 0 && status === 'succeeded'
      ? `To try the failed rows again: ${resume} --failed`
      : undefined;
  },
  retry: ({ result }) => (result.failed > 0 ? ' --failed' : ''),
  hasRows: ({ rows, pending }) => pending < rows,
  missing: ({ result: { rows, pending, failed } }) => (pending + failed) / rows,
};
