import { extname } from 'node:path';
import { toText } from '../../features/experiment/report/text.ts';
import type { ExperimentResult } from '../../features/experiment/result.ts';
import { counted } from '../../text/layout.ts';
import type { ResultView } from './result-view.ts';

const REPORTS = {
  '.html': 'toHtml',
  '.md': 'toMarkdown',
  '.tex': 'toLatex',
  '.csv': 'toCsv',
  '.xml': 'toJUnit',
} as const;

export const experimentView: ResultView<ExperimentResult> = {
  text: ({ runId, status, result }) => toText({ ...result, runId, status, notes: [] }).trimEnd(),
  warning({ result: { lost } }, resume) {
    if (lost.answers === 0) return undefined;
    return `warning: ${counted(lost.answers, 'answer')} failed at the provider and count as wrong. To try them again: ${resume} --failed`;
  },
  gateFailed: ({ gate }) => gate?.passed === false,
  missing: ({ status, result: { lost } }) => (status === 'succeeded' ? lost.answers / (lost.of || 1) : 1),
  extensions: [...Object.keys(REPORTS), '.json'],
  async file(report, path) {
    const { runId, status, result, warnings: notes } = report;
    const format = REPORTS[extname(path).toLowerCase() as keyof typeof REPORTS];
    if (!format) return `${JSON.stringify(report, null, 2)}\n`;
    const writers = await import('../../features/experiment/report/index.ts');
    return writers[format]({ ...result, runId, status, notes });
  },
};
