/** The content of a run's files. `--out` and the console's downloads both come from here. */
import { extname } from 'node:path';
import type { RowsPage } from '../engine/export.ts';
import type { ExperimentResult } from '../features/experiment/result.ts';
import type { Result } from '../features/index.ts';
import type { AnswerResult } from '../features/script/result.ts';
import type { TeachResult } from '../features/teach/result.ts';
import type { Rows } from '../files/write/rows.ts';
import { parseScript } from '../lwt/parse.ts';
import { printScript } from '../lwt/print.ts';
import { formatSteps } from '../procedures/format.ts';
import type { Page } from './client.ts';
import type { RunReport } from './read.ts';

/** Every row of a paged table, with one page in memory at a time. */
export async function allRows(read: (page: Page) => Promise<RowsPage>): Promise<Rows> {
  const first = await read({});
  async function* rows() {
    for (let page = first; ; page = await read({ after: page.next })) {
      yield* page.rows;
      if (page.next === undefined) return;
    }
  }
  return { ...first, rows: rows() };
}

const REPORTS = {
  '.html': 'toHtml',
  '.md': 'toMarkdown',
  '.tex': 'toLatex',
  '.csv': 'toCsv',
  '.xml': 'toJUnit',
} as const;
export const REPORT_EXTENSIONS = [...Object.keys(REPORTS), '.json'];

async function reportText(report: RunReport, result: ExperimentResult, path: string): Promise<string> {
  const format = REPORTS[extname(path).toLowerCase() as keyof typeof REPORTS];
  if (!format) return `${JSON.stringify(report, null, 2)}\n`;
  const writers = await import('../features/experiment/report/index.ts');
  return writers[format](writers.experimentReport({ ...report, result }));
}

function taughtText({ runId, status, models }: RunReport, result: TeachResult): string | undefined {
  if (result.steps === null) return undefined;
  if (result.subject === 'script') return `${result.steps}\n`;
  const origin = {
    runId,
    status,
    ...models,
    validation: result.validation?.message,
    target: result.validation?.target?.message,
  };
  return formatSteps({ ...result, steps: result.steps }, origin);
}

const scriptText = ({ answer, script }: AnswerResult) =>
  script === null || answer === null ? undefined : `${printScript(parseScript(script)).trimEnd()}\n`;

/** A run's steps, script or report, if it has any yet. The ending of `path` chooses a report's format. */
export async function resultText(report: RunReport, path: string): Promise<string | undefined> {
  const { result } = report;
  if (result.kind === 'experiment') return reportText(report, result, path);
  if (result.kind === 'teach') return taughtText(report, result);
  return result.kind === 'answer' ? scriptText(result) : undefined;
}

/** The names under which `resultText` can be downloaded. */
export function resultNames(result: Result): string[] {
  if (result.kind === 'experiment') return REPORT_EXTENSIONS.map((extension) => `report${extension}`);
  return [result.kind === 'teach' && result.subject === 'steps' ? 'steps.json' : 'script.lwt'];
}
