import { greatest, range } from 'd3-array';
import { taskOf } from '../../answers/task.ts';
import { batchInvocations, type CallEstimate } from '../../engine/estimate.ts';
import type { DataRow } from '../../engine/jobs.ts';
import { ROWS_A_CHUNK } from '../../engine/rows.ts';
import type { Run } from '../../engine/run.ts';
import { EMBEDDED_AT_A_TIME } from '../../procedures/embeddings.ts';
import type { Example } from '../../procedures/procedure.ts';
import { excerpt } from '../../procedures/prompt.ts';
import { answerCalls, procedureCalls } from '../classify/estimate.ts';
import type { TeachingPlan } from '../teach/loop/job.ts';
import { expectedProcedure } from '../teach/methods.ts';
import { demonstrationCount } from './demonstrations.ts';
import type { ClassCellJob } from './job.ts';

const meanOf = (texts: string[]) =>
  texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0) / Math.max(1, texts.length);

export function estimateClassCell(
  job: Omit<ClassCellJob, 'data'>,
  { tested, pool, teaching }: { tested: DataRow[]; pool: Example[]; teaching: TeachingPlan | undefined },
  models: Run['models'],
): CallEstimate {
  const { shots, labels } = job;
  const training = teaching?.sample.flat() ?? [];
  const shownBytes = meanOf(training.map(({ text }) => excerpt(text)));
  const label = greatest(training, (row) => row.label.length)?.label ?? '';
  const example = { label, text: 'x'.repeat(Math.ceil(shownBytes)) };
  const shown = shots ? range(demonstrationCount(job)).map(() => example) : [];
  const procedure =
    typeof job.steps === 'object' && teaching
      ? expectedProcedure(teaching, taskOf(job), models)
      : { ...job, steps: typeof job.steps === 'string' ? job.steps : undefined };
  const { steps } = procedure;
  const textBytes = meanOf(tested.map(({ inputs }) => inputs.text ?? ''));
  const rows = { likely: tested.length, most: tested.length };
  const calls = shots
    ? answerCalls(job, models, { ...rows, textBytes, steps, shown, explained: shots.explained })
    : procedureCalls(procedure, models, { ...rows, textBytes });

  if (shots?.explained) {
    const count =
      shots.sampler === 'similar' ? Math.min(pool.length, labels.length * tested.length) : labels.length;
    const explanations = { likely: count, most: count, textBytes: shownBytes + 100, steps };
    calls.push(...answerCalls(job, models, explanations).slice(0, 1));
  }
  if (shots?.sampler === 'easy') {
    calls.push(
      ...answerCalls(job, models, { likely: labels.length, most: training.length, textBytes: shownBytes }),
    );
  }
  if (shots?.embedded) {
    const count =
      Math.ceil((pool.length + tested.length) / EMBEDDED_AT_A_TIME) + Math.ceil(tested.length / ROWS_A_CHUNK);
    const size = {
      bytes: EMBEDDED_AT_A_TIME * Math.max(shownBytes, textBytes),
      messages: EMBEDDED_AT_A_TIME,
    };
    calls.push({ role: 'embedder', likely: count, most: count, size, replyTokens: 0, likelyReplyTokens: 0 });
  }
  return { calls, invocations: batchInvocations(tested.length) };
}
