import { type ExperimentResult, experimentResult } from '../features/experiment/result.ts';
import { type PickResult, pickResult } from '../features/pick/result.ts';
import { type AnswerResult, answerResult } from '../features/script/result.ts';
import { type TeachResult, teachResult } from '../features/teach/result.ts';
import { parseScript } from '../lwt/parse.ts';
import { printScript } from '../lwt/print.ts';
import type { Store } from '../store/store.ts';
import { itemsOf } from './items.ts';
import { MAIN_JOB } from './jobs.ts';
import { mostRowsFailed, type RowsResult, rowsResult } from './rows-result.ts';
import type { ErrorInfo } from './run.ts';

export type Result = RowsResult | TeachResult | AnswerResult | PickResult | ExperimentResult;

/** Of a planner's reply, the steps alone once they have given an answer; until then all of it, as a fault cites its lines. */
function withoutProse(result: AnswerResult): AnswerResult {
  if (result.answer === null || result.script === null) return result;
  return { ...result, script: printScript(parseScript(result.script)).trimEnd() };
}

/** What a run has to show, finished or not. */
export async function resultOf(store: Store, runId: string, finished = false): Promise<Result> {
  const items = itemsOf(store, runId);
  const job = await items.job(MAIN_JOB).need();
  switch (job.kind) {
    case 'teach':
      return teachResult(items, MAIN_JOB);
    case 'pick':
      return pickResult(items, job);
    case 'experiment':
      return experimentResult(store, runId, finished);
    case 'solve':
      return withoutProse(await answerResult(items, { job: MAIN_JOB, chunk: 0 }));
    case 'script':
      return answerResult(items, { job: MAIN_JOB, chunk: 0 });
    default:
      return rowsResult(items, MAIN_JOB, job);
  }
}

/** Why work that ran to its end is still a failure. */
export function problemOf(result: Result): ErrorInfo | undefined {
  switch (result.kind) {
    case 'answer':
      return result.answer === null && result.fault
        ? { code: result.fault.code, message: result.fault.message }
        : undefined;
    case 'teach':
      return result.test && (problemOf(result.test.before) ?? problemOf(result.test.after));
    case 'pick':
      return problemOf(result.sampled);
    case 'experiment':
      return mostRowsFailed(result.lost.answers, result.lost.of, result.lost.first);
    case 'rows':
      return mostRowsFailed(result.failed, result.rows, result.firstFailure);
  }
}
