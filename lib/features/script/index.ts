import { z } from 'zod';
import { resultsTable } from '../../engine/export.ts';
import { MAIN_JOB } from '../../engine/jobs.ts';
import { NAMED_PROCEDURE, namedProcedure } from '../../engine/named-procedure.ts';
import { DataFile, requestFor, someText, withFile } from '../../engine/requests.ts';
import {
  type RowsResult,
  rowsFailure,
  rowsFindings,
  rowsProgress,
  rowsResult,
} from '../../engine/rows-result.ts';
import type { RunKind } from '../../engine/run-kind.ts';
import { InputError } from '../../errors.ts';
import { earlierRows } from './earlier-rows.ts';
import { SCRIPT_HANDLERS, scriptRows } from './handlers.ts';
import { nodesProgress } from './inspect-graph.ts';
import { SCRIPT_COLUMNS, type ScriptJob } from './job.ts';
import { planScript, planScriptRows } from './plan.ts';
import { type AnswerResult, answerFailure, answerResult, solved } from './result.ts';

const request = requestFor('script run', {
  script: z.string().optional(),
  ...NAMED_PROCEDURE,
  inputs: z.record(z.string(), z.string()).optional(),
  rows: DataFile.optional(),
  rowsOf: someText.optional().describe('In place of `rows`: the id of an earlier run of a script on a file.'),
});

const overRows = (job: ScriptJob) => job.kind === 'script-rows';

/** Runs a script on one input, or on each row of a file. */
export const scriptRun = {
  command: 'script run',
  request,
  mapFiles: async (given, replace) => ({
    ...given,
    rows: given.rows && (await withFile(given.rows, replace)),
  }),
  async complete(given, store) {
    if ((given.script === undefined) === (given.procedure === undefined))
      throw new InputError('invalid_request', 'Give one of "script" and "procedure".');
    const named = await namedProcedure(store, 'script', given);
    return named ? { ...given, ...named.models, script: named.content.script } : given;
  },
  async plan({ script = '', inputs = {}, rows, rowsOf }, { pathOf, store }) {
    if (rows && rowsOf) throw new InputError('invalid_request', 'Give only one of "rows" and "rowsOf".');
    if (rows) return planScriptRows(script, await pathOf(rows.file), { ...rows, constants: inputs });
    if (!rowsOf) return planScript(script, inputs);
    const { table, textColumns } = await earlierRows(store, rowsOf);
    return planScriptRows(script, table, { textColumns, constants: inputs });
  },
  machine: (job) => (overRows(job) ? 'batch' : 'script'),
  handlers: SCRIPT_HANDLERS,
  batchModes: { 'script-rows': scriptRows },
  result: async ({ items, job }, finished) =>
    overRows(job)
      ? rowsResult(items, MAIN_JOB, job.data, { finished })
      : answerResult(items, { job: MAIN_JOB, chunk: 0 }),
  failure: (result) => (result.kind === 'rows' ? rowsFailure(result) : answerFailure(result)),
  findings: (result) => (result.kind === 'rows' ? rowsFindings(result) : {}),
  progress: (run) => (overRows(run.job) ? rowsProgress(run) : nodesProgress(run)),
  table: (run) => (overRows(run.job) ? resultsTable(run, SCRIPT_COLUMNS) : undefined),
  answered: async ({ job }) => (overRows(job) ? solved([MAIN_JOB]) : undefined),
} satisfies RunKind<z.infer<typeof request>, ScriptJob, RowsResult | AnswerResult>;
