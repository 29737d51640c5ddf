import { shapeOf } from '../../../answers/index.ts';
import { type Task, taskOf } from '../../../answers/task.ts';
import { modelFor } from '../../../engine/estimate.ts';
import { mostRowsFailed } from '../../../engine/rows-result.ts';
import type { ErrorInfo } from '../../../engine/run.ts';
import { ThinkstepsError } from '../../../errors.ts';
import { CallError } from '../../../models/errors.ts';
import { nameInConfig } from '../../../models/model.ts';
import { mapPool } from '../../../pool.ts';
import type { Example } from '../../../procedures/procedure.ts';
import { type HardExamples, storedBy, type TeachContext, validates } from './job.ts';
import { CUT_OFF } from './procedure-kind.ts';
import { readProcedure } from './procedure-kinds.ts';
import { inSeededOrder, type Ranked } from './sample.ts';
import { answerForTeaching } from './steps-kind.ts';

/** With no plain prompt to find hard examples, the first procedure is written from so many rows. */
export const FIRST_ROWS = 4;

/** Asks the student about training rows. It ends a teaching in which most get no reply, and warns if some do. */
export function firstTries({ job, ask, emit }: TeachContext, task: Task) {
  const failures: ErrorInfo[] = [];
  let asked = 0;
  const checkFailures = () => {
    const problem = mostRowsFailed(failures.length, asked, failures[0]);
    if (problem) throw new ThinkstepsError(problem.code, problem.message);
  };
  return {
    /** The student's answer if it is wrong. */
    async missOn(row: Example): Promise<{ prediction: string | null } | undefined> {
      const { prediction, error } = await answerForTeaching({ ...task, steps: job.from }, row.text, ask);
      asked++;
      if (error && failures.push(error) >= 20) checkFailures();
      return !error && shapeOf(task).score(prediction, row.label) < 1 ? { prediction } : undefined;
    },
    async finish(): Promise<void> {
      checkFailures();
      if (failures.length === 0) return;
      const message = `Passed over ${failures.length} of the training rows, which got no reply. The first: ${failures[0]?.message}`;
      await emit({ type: 'warning', message });
    },
  };
}

export const NO_HARD_EXAMPLES: HardExamples = { examples: [], classesWithoutMiss: [] };

/** The first row of each class that the student misses. A script has none until there is a script. */
export async function firstMisses(context: TeachContext): Promise<HardExamples> {
  const { run, job, kind, emit } = context;
  if (job.subject !== 'steps') return NO_HARD_EXAMPLES;
  const tries = firstTries(context, taskOf(job));
  // A class's rows go one at a time, so no call is made past its first miss and timing cannot change the pick.
  const firstMiss = async (rows: Ranked[]) => {
    for (const row of rows) if (await tries.missOn(row)) return [row];
    return [];
  };
  const sample = await storedBy(context).sample.need();
  const misses = await mapPool(sample, run.concurrency, firstMiss);
  await tries.finish();

  const examples = inSeededOrder(misses.flat());
  const classesWithoutMiss = kind.strata.filter((_, i) => sample[i]?.length && misses[i]?.length === 0);
  await emit({ type: 'hard-examples', found: examples.length, classesWithoutMiss });
  return { examples, classesWithoutMiss };
}

/** Also tells the machine how this teaching goes. */
export async function findHardExamples(context: TeachContext) {
  const { job } = context;
  const stored = storedBy(context);
  const ended = await stored.ended.get();
  const hard = ended ? NO_HARD_EXAMPLES : await context.method.findHardExamples(context);
  if (!ended) await stored.hard(1).put(hard);
  const validating = validates(job) && job.upTo === 'the-end';
  return {
    examples: job.upTo === 'the-end' ? hard.examples.length : 0,
    pass: validating ? 0 : 1,
    steps: !ended && job.upTo !== 'hard-examples',
    validates: validating,
    checking: job.checking,
    attempts: job.attempts,
    tests: job.tests ? [job.tests.before, job.tests.after] : [],
  };
}

/** The teacher writes the first procedure from the hard examples. */
export async function askForSteps(context: TeachContext): Promise<string> {
  const { kind, ask } = context;
  const stored = storedBy(context);
  const shown = kind.hasPlainPrompt
    ? (await stored.hard(1).need()).examples
    : inSeededOrder((await stored.sample.need()).flat()).slice(0, FIRST_ROWS);

  let fault: string | undefined;
  for (let tries = 0; tries < 2; tries++) {
    const reply = await ask('teacher', {
      messages: kind.initialMessages(shown, fault),
      replyTokens: kind.replyTokens,
    });
    const read = await readProcedure(context, reply, shown);
    if ('procedure' in read) return read.procedure;
    fault = read.fault;
  }
  throw noSteps(context, fault);
}

export function noSteps({ run, job }: TeachContext, fault = ''): ThinkstepsError {
  const teacher = modelFor(run.models, 'teacher');
  const fix =
    fault === CUT_OFF
      ? `Raise models.${nameInConfig(teacher)}.maxOutputTokens in thinksteps.config.yaml, and start again.`
      : 'Choose a stronger --teacher.';
  return new ThinkstepsError(
    'no_steps',
    `${teacher.id} wrote no usable ${job.subject} in two tries. ${fault}\n${fix}`,
  );
}

/** Gives no id if the teacher of an experiment's cell wrote nothing: that cell fails, and the others go on. */
export async function writeInitialSteps(context: TeachContext) {
  const { job, method, emit } = context;
  const stored = storedBy(context);
  try {
    const steps = job.from ?? (await method.writeInitial(context));
    const id = await stored.saveProcedure(steps);
    await stored.initial.put(id);
    await emit({ type: 'initial-steps', steps });
    return { steps: id };
  } catch (error) {
    const refused = error instanceof CallError && !error.transient;
    if (!job.measured || !(refused || (error instanceof ThinkstepsError && error.code === 'no_steps')))
      throw error;
    await stored.failure.put({ code: 'no_steps', message: error.message });
    await emit({
      type: 'warning',
      message: `A teaching failed, so the rows of its cells count as wrong. ${error.message}`,
    });
    return { steps: '' };
  }
}

export async function closeTeaching(context: TeachContext) {
  const { ended, failure } = storedBy(context);
  if (!(await ended.get()) && !(await failure.get())) await context.method.close?.(context);
  await ended.put(true);
  return {};
}
