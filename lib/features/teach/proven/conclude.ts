import { maxIndex, mean, sort } from 'd3-array';
import { shapeOf } from '../../../answers/index.ts';
import { estimate } from '../../../engine/estimate.ts';
import { formatUsd } from '../../../models/cost.ts';
import { mapPool } from '../../../pool.ts';
import { poolOf } from '../../../procedures/examples.ts';
import { excerpt } from '../../../procedures/prompt.ts';
import { scored } from '../../../stats/analysis-data.ts';
import { fewestRows, findThreshold, RISK, type Tradeoff, tradeoffs } from '../../../stats/threshold.ts';
import { counted, percent } from '../../../text/layout.ts';
import { procedureCalls } from '../../classify/estimate.ts';
import type { TeachContext } from '../loop/job.ts';
import { answerForTeaching } from '../loop/steps-kind.ts';
import {
  type Conclusion,
  type Entry,
  entryNamed,
  newEntry,
  type OpenStudy,
  openStudy,
  studyOf,
} from './job.ts';
import { extend } from './race.ts';
import { tooFewRows } from './split.ts';

const PROGRESS_ROWS = 25;

/**
 * A yardstick that calls no model, and shows whether one is needed: a linear model on the same rows as the
 * examples, or where the answers are too many for that, the answer of the most similar row.
 */
function linearEntry({ task, pool, rows }: OpenStudy): Entry {
  const index = poolOf(pool);
  const { score, choices } = shapeOf(task);
  const outcomes = rows.map(({ text, label }) => {
    const vector = index.grams.vectorOf(excerpt(text));
    const nearest = () => pool[maxIndex(index.grams.similarities(vector))]?.label ?? null;
    const output = choices ? index.linear.predict(vector) : nearest();
    return { output, ...scored(score(output, label)), failed: false };
  });
  return { ...newEntry(choices ? 'linear model' : 'nearest row', { steps: '' }, 'linear'), outcomes };
}

/** Sets the threshold on rows that had no part in writing or choosing the procedure. */
async function calibrate(
  context: TeachContext,
  study: OpenStudy,
  chosen: Entry,
  target: number,
): Promise<Partial<Conclusion>> {
  const { run, ask, emit } = context;
  const rows = await study.stored.calibrationRows.need();
  const missed = (why: string, curve?: Tradeoff[]) => {
    const message = `The target of ${percent(target)} cannot be met: ${why}`;
    return { target: { accuracy: target, met: false, rows: rows.length, curve, message } };
  };
  if (rows.length < fewestRows(target)) return missed(tooFewRows(target));

  const procedure = { ...study.task, ...study.shipped(chosen), threshold: undefined, confidence: true };
  const { score } = shapeOf(procedure);
  const answers = await mapPool(rows, run.concurrency, async ({ text, label }, done) => {
    if (done % PROGRESS_ROWS === 0)
      await emit({ type: 'progress', stage: 'Setting the threshold', done, of: rows.length });
    const { prediction, confidence = 0, confidenceFrom } = await answerForTeaching(procedure, text, ask);
    return { confidence, from: confidenceFrom, right: score(prediction, label) === 1 };
  });
  const accuracyOf = (some: typeof answers) => percent(mean(some, ({ right }) => Number(right)));

  const confidence = findThreshold(answers, target);
  const curve = tradeoffs(answers, confidence);
  if (confidence === undefined) {
    const surest = sort(answers, (one) => -one.confidence).slice(
      0,
      Math.max(fewestRows(target), rows.length / 4),
    );
    return missed(
      `of ${counted(rows.length, 'row')} set aside, the ${surest.length} that the student was surest of were ${accuracyOf(surest)} right, which does not show it. Lower the target, or choose a stronger student.`,
      curve,
    );
  }

  const kept = answers.filter((one) => one.confidence >= confidence);
  const unsure = 1 - kept.length / rows.length;
  // The teacher is sent the student's prompt, so a row costs it about what the dry run would say.
  const textBytes = mean(rows, ({ text }) => Buffer.byteLength(text)) ?? 0;
  const sent = { likely: 1000 * unsure, most: 0, textBytes, role: 'teacher' } as const;
  const calls = procedureCalls({ ...procedure, confidence: false }, run.models, sent).filter(
    ({ role }) => role === 'teacher',
  );
  const usd = estimate({ calls, invocations: { likely: 1, most: 1 } }, run).likely.usd;
  const message = `Answers with a confidence of ${confidence.toPrecision(4)} or more are right at least ${percent(target)} of the time, with ${100 - 100 * RISK}% certainty, on rows like these (${accuracyOf(kept)} of ${kept.length} here). About ${percent(unsure)} of rows fall under it, and classify --unsure teacher sends them on for about ${formatUsd(usd)} more per 1,000 rows.`;
  return {
    threshold: {
      confidence,
      from: answers.find((one) => one.from)?.from,
      student: run.models.student?.id,
      target,
      unsure,
    },
    target: {
      accuracy: target,
      met: true,
      rows: rows.length,
      unsure,
      usdPerThousandRows: usd,
      curve,
      message,
    },
  };
}

/** After the last pass: the two yardsticks, and the threshold. */
export async function conclude(context: TeachContext): Promise<void> {
  const study = await openStudy(context.items, context.at.job);
  const contest = await study.latest();
  // An experiment's cell has its test rows to be judged by.
  if (!contest || context.job.measured) return;
  const { teacherRows, target } = studyOf(study.job);
  const teacher = newEntry('teacher alone', { steps: '' }, 'teacher');
  await context.emit({ type: 'progress', stage: 'Validating the teacher alone', done: 0, of: teacherRows });
  await extend(context, study, teacher, teacherRows);
  const calibrated =
    target === undefined ? {} : await calibrate(context, study, entryNamed(contest, contest.chosen), target);
  await study.stored.conclusion.put({
    yardsticks: [teacher, linearEntry(study)].filter(({ outcomes }) => outcomes.length > 0),
    ...calibrated,
  });
}
