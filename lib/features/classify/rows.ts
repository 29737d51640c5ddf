import type { Context } from '../../engine/context.ts';
import type { RowResult } from '../../engine/items.ts';
import type { BaselineJob, ClassifyJob, DataRow } from '../../engine/jobs.ts';
import { mapPool } from '../../pool.ts';
import { classifyText } from '../../procedures/answer.ts';
import { runBaseline } from '../experiment/baselines/index.ts';
import { demonstrationsFor } from '../experiment/demonstrations.ts';
import { tallyVotes } from '../pick/least-sure.ts';
import { taughtSteps } from '../teach/result.ts';

/** Answers the row at a position of a chunk. A row that gets no reply is a `CallError`. */
export type Answerer = (row: number) => Promise<RowResult>;

/** High enough that a student in doubt gives different answers. */
const SAMPLING_TEMPERATURE = 1;

async function classifier(context: Context<ClassifyJob>, rows: DataRow[]): Promise<Answerer> {
  const { job, items, ask } = context;
  const texts = rows.map(({ inputs }) => inputs.text ?? '');
  const steps =
    typeof job.steps === 'object'
      ? await taughtSteps(items, job.steps.taughtBy, job.steps.rounds)
      : job.steps;
  const shownFor = await demonstrationsFor(context, steps, texts);
  const classify = async (row: number, sampling = {}) => {
    const manner = { steps, shown: await shownFor(row), role: job.answeredBy, ...sampling };
    const answer = await classifyText(ask, job, texts[row] ?? '', manner);
    if (answer.error) throw answer.error;
    return answer;
  };
  return async (row) => {
    if (job.samples === undefined) {
      const { prediction, reasoning } = await classify(row);
      return { output: prediction, ...(job.reasoning && { reasoning }) };
    }
    const votes = await mapPool([...Array(job.samples).keys()], job.samples, (sample) =>
      classify(row, { sample, temperature: SAMPLING_TEMPERATURE }),
    );
    const { guess, agreement } = tallyVotes(votes.map(({ prediction }) => prediction));
    return { output: guess, agreement };
  };
}

export async function answererFor(
  context: Context<ClassifyJob | BaselineJob>,
  rows: DataRow[],
): Promise<Answerer> {
  const { job, ask } = context;
  if (job.kind === 'classify') return classifier({ ...context, job }, rows);
  return async (row) => ({
    output: await runBaseline(job.method, job.problem, rows[row]?.inputs.input ?? '', (question) =>
      ask('student', question),
    ),
  });
}
