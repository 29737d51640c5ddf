import { group, sort, sum } from 'd3-array';
import { shapeOf } from '../../../answers/index.ts';
import type { Task } from '../../../answers/task.ts';
import { asFailure } from '../../../engine/failure.ts';
import { CallError } from '../../../models/errors.ts';
import { mapPool } from '../../../pool.ts';
import type { Example } from '../../../procedures/procedure.ts';
import type { Miss } from '../loop/fresh-errors.ts';
import { quotations, singlesOut } from '../loop/guards.ts';
import type { HardExamples, TeachContext } from '../loop/job.ts';
import { firstTries, NO_HARD_EXAMPLES, noSteps } from '../loop/start.ts';
import { classGroups } from './class-groups.ts';
import { joinSteps, splitSteps } from './edits.ts';
import { openStudy, studyOf } from './job.ts';
import { type StudyRequest, studyLine, studyMessages } from './prompts.ts';

/** The student first tries so many training rows, to show the teacher what it confuses. */
export const surveyRows = (classes: number): number => Math.min(200, Math.max(40, 2 * classes));

/** A context that is too small is tried again with half the rows, so many times. */
export const HALVINGS = 3;

/** Notes what the student gets wrong with the plain prompt. Hard examples are chosen later, in groups. */
export async function survey(context: TeachContext): Promise<HardExamples> {
  const { at, run, items, emit } = context;
  const { stored, task, training, old } = await openStudy(items, at.job);
  if (old || !studyOf(context.job).steps) return NO_HARD_EXAMPLES;
  const rows = training.slice(0, surveyRows(task.labels.length));
  await emit({ type: 'progress', stage: 'Finding what the student confuses', done: 0, of: rows.length });
  const tries = firstTries(context, task);
  const misses = await mapPool(rows, run.concurrency, async (row) => {
    const miss = await tries.missOn(row);
    return miss ? [{ ...row, ...miss }] : [];
  });
  await tries.finish();
  await stored.survey.put(misses.flat());
  return NO_HARD_EXAMPLES;
}

/** A row of each class in turn, the student's misses first, for as long as they fit. */
function rowsWithin(
  task: Task,
  bytes: number,
  classes: string[],
  rows: Example[],
  misses: Miss[],
): Example[] {
  const shape = shapeOf(task);
  const missed = new Set(misses.map(({ text }) => text));
  const mine = sort(
    rows.filter(({ label }) => classes.includes(shape.stratumOf(label))),
    ({ text }) => !missed.has(text),
  );
  const turns = [...group(mine, ({ label }) => shape.stratumOf(label)).values()].flatMap((own) =>
    own.map((row, turn) => ({ row, turn })),
  );
  let used = 0;
  return sort(turns, ({ turn }) => turn)
    .map(({ row }) => row)
    .filter((row) => {
      used += Buffer.byteLength(studyLine(shape, row)) + 2;
      return used <= bytes;
    });
}

/** The steps for one group of classes, or why there are none. */
async function studyGroup(context: TeachContext, training: Example[], asked: Omit<StudyRequest, 'rows'>) {
  const { job, ask, kind } = context;
  const { task, bytes } = studyOf(job);
  let fault: string | undefined;
  for (let tries = 0, halvings = 0; tries < 2; ) {
    const rows = rowsWithin(task, bytes / 2 ** halvings, asked.classes, training, asked.misses);
    const question = {
      messages: studyMessages(task, { ...asked, rows, fault }),
      replyTokens: kind.replyTokens,
    };
    const reply = await ask('teacher', question).catch(asFailure(context.at));
    if ('code' in reply && reply.transient) throw new CallError(reply.code, reply.message, true);
    if ('code' in reply && reply.code === 'prompt_too_long' && halvings++ < HALVINGS) continue;

    tries++;
    const read = 'code' in reply ? { fault: reply.message } : kind.read(reply);
    const steps = 'fault' in read ? [] : splitSteps(read.procedure);
    // The teacher saw many rows, so one step that quotes a row is dropped rather than all of them.
    const texts = [...training.map(({ text }) => text), task.task];
    const own = steps.filter((step) => !singlesOut(quotations(step, rows), texts));
    const tooLong = own.join('').length > 1.5 * asked.mostCharacters;
    if (own.length > 0 && !tooLong) return { steps: own, rows: rows.length };
    fault = 'fault' in read ? read.fault : tooLong ? 'It was too long.' : 'It quoted training rows.';
  }
  return { steps: [], rows: 0, fault };
}

/** The teacher reads the labelled rows, class by class, and writes the first steps. */
export async function study(context: TeachContext): Promise<string> {
  const { at, job, items, kind, emit } = context;
  if (!studyOf(job).steps) return '';
  const { stored, task, training } = await openStudy(items, at.job);
  const misses = await stored.survey.need();
  const { strata, stratumOf } = shapeOf(task);
  const groups = classGroups(strata, training, misses);
  await emit({ type: 'progress', stage: 'The teacher studies the rows', done: 0, of: groups.length });

  const written = await mapPool(groups, 4, (classes) =>
    studyGroup(context, training, {
      classes,
      misses: misses.filter(({ label }) => classes.includes(stratumOf(label))),
      // Half of the limit leaves room for a teacher that overshoots, and for revisions.
      mostCharacters: Math.round(((kind.mostCharacters / 2) * classes.length) / strata.length),
    }),
  );
  const rows = sum(written, (part) => part.rows);
  if (rows > 0) await emit({ type: 'study', rows, of: training.length, groups: groups.length });

  const steps = written.flatMap((part) => part.steps);
  const fault = written.find((part) => part.fault)?.fault;
  if (fault !== undefined) {
    const error = noSteps(context, fault);
    if (steps.length === 0 && studyOf(job).examples === 0) throw error;
    await emit({
      type: 'warning',
      message: `Teaching goes on without ${steps.length > 0 ? "some classes' " : ''}steps. ${error.message}`,
    });
  }
  return joinSteps(steps);
}
