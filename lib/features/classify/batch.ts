import { shapeOf } from '../../answers/index.ts';
import type { BatchMode } from '../../engine/batch.ts';
import type { Context } from '../../engine/context.ts';
import type { Answered } from '../../engine/inspect-answers.ts';
import type { Items } from '../../engine/items.ts';
import type { DataRow } from '../../engine/jobs.ts';
import { type RowsResult, rowsResult } from '../../engine/rows-result.ts';
import { CallError } from '../../models/errors.ts';
import { answer, asTeacher } from '../../procedures/answer.ts';
import type { Procedure } from '../../procedures/procedure.ts';
import type { AnyClassifyJob, ClassifyJob } from './job.ts';

/** The teaching that was to give a job its procedure failed, so each of its rows fails. */
export class NoProcedure extends CallError {}

/** Answers a job's rows with the procedure that `procedureOf` gives for a chunk. */
export function classifyWith<J extends AnyClassifyJob>(
  procedureOf: (context: Context<J>, texts: string[]) => Promise<Procedure>,
): BatchMode<J> {
  return {
    mode: 'calls',
    async answerer(context, rows) {
      const { job } = context;
      const procedure = await procedureOf(context, rows.map(textOf)).catch((error) => {
        if (error instanceof NoProcedure) return error;
        throw error;
      });
      const ask = job.answeredBy === 'teacher' ? asTeacher(context.ask) : context.ask;
      return async (row) => {
        if (procedure instanceof NoProcedure) throw procedure;
        const { prediction, reasoning, agreement, confidence, answeredBy, guess } = await answer(
          procedure,
          textOf(row),
          ask,
        );
        return {
          output: prediction,
          agreement,
          confidence,
          answeredBy,
          guess,
          ...(job.reasoning && { reasoning }),
        };
      };
    },
  };
}

const textOf = ({ inputs }: DataRow) => inputs.text ?? '';

/** For a job that holds its whole procedure. */
export const classifyRows = classifyWith<ClassifyJob>(async ({ job }) => job);

export const classifyResult = (
  items: Items,
  name: string,
  job: AnyClassifyJob,
  finished: boolean,
): Promise<RowsResult> => rowsResult(items, name, job.data, { shape: shapeOf(job), finished });

/** For browsing the answers of these classify jobs. */
export const classified = (jobs: string[]): Answered => ({
  jobs,
  labelsStored: true,
  judge: (job) => shapeOf(job as AnyClassifyJob).score,
  measure: (job) => shapeOf(job as AnyClassifyJob).metric.measure,
});
