import { REPORT_EXTENSIONS } from '../../client/result-files.ts';
import { toText } from '../../features/experiment/report/text.ts';
import type { ExperimentResult } from '../../features/experiment/result.ts';
import { counted } from '../../text/layout.ts';
import type { ResultView } from './result-view.ts';

export const experimentView: ResultView<ExperimentResult> = {
  text: ({ runId, status, result }) => toText({ ...result, runId, status, notes: [] }).trimEnd(),
  warning({ result: { lost } }, resume) {
    if (lost.answers === 0) return undefined;
    return `warning: ${counted(lost.answers, 'answer')} failed at the provider and count as wrong. To try them again: ${resume} --failed`;
  },
  gateFailed: ({ gate }) => gate?.passed === false,
  missing: ({ status, result: { lost } }) => (status === 'succeeded' ? lost.answers / (lost.of || 1) : 1),
  extensions: REPORT_EXTENSIONS,
};
