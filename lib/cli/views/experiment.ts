import { REPORT_EXTENSIONS } from '../../client/result-files.ts';
import { experimentReport } from '../../features/experiment/report/of-run.ts';
import { toText } from '../../features/experiment/report/text.ts';
import type { ExperimentResult } from '../../features/experiment/result.ts';
import { counted } from '../../text/layout.ts';
import type { ResultView } from './result-view.ts';

export const experimentView: ResultView<ExperimentResult> = {
  // The terminal has been told the warnings as they came, and is told the error last.
  text: (report) => toText({ ...experimentReport(report), notes: [] }).trimEnd(),
  warning({ result: { lost, gate } }, resume) {
    if (lost.answers === 0) return undefined;
    if (gate?.outage)
      return `error: ${counted(lost.answers, 'answer')} failed at the provider, so the gate cannot judge. To try them again: ${resume} --failed`;
    return `warning: ${counted(lost.answers, 'answer')} failed at the provider and count as wrong. To try them again: ${resume} --failed`;
  },
  gateFailed: ({ gate }) => gate?.passed === false,
  missing: ({ status, result: { lost } }) => (status === 'succeeded' ? lost.answers / (lost.of || 1) : 1),
  extensions: REPORT_EXTENSIONS,
};
