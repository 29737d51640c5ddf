import { connect } from '../../client/index.ts';
import { checkData } from '../../features/check-data.ts';
import { counted, figure, oneLine, paragraphs, table } from '../../text/layout.ts';
import { type ClassFlags, taskFrom } from '../classes.ts';
import { type ColumnFlags, fileFrom, type GlobalFlags } from '../options.ts';
import type { Outcome } from '../outcome.ts';

export async function check(path: string, flags: ColumnFlags & ClassFlags & GlobalFlags): Promise<Outcome> {
  const [data, url] = [{ ...fileFrom(path, flags), ...(await taskFrom(flags)) }, flags.remote];
  // A local check needs no store, so it makes none.
  const report = await (url === undefined ? checkData(path, data) : (await connect({ url })).checkData(data));
  const { rows, format, columns, textColumns, labelColumn, first, notes } = report;
  const labels = Object.entries(report.labels).sort(([, a], [, b]) => b - a);
  const text = paragraphs(
    [
      `${path}: ${counted(rows, 'row')}, read as ${format}`,
      `Columns: ${columns.join(', ')}`,
      `Text:    ${textColumns.join(', ')}`,
      `Label:   ${labelColumn ?? 'none'}`,
    ].join('\n'),
    labels.length > 0 &&
      table([['Class', 'Rows'], ...labels.map(([label, count]) => [label, figure(count)])]),
    `First rows:\n${first.map(({ text, label }) => `  ${label ? `[${label}] ` : ''}${oneLine(text, 100)}`).join('\n')}`,
    notes.join('\n'),
  );
  return { json: report, text };
}
