import { shapeOf } from '../../../answers/index.ts';
import type { Task } from '../../../answers/task.ts';
import { mostRowsFailed } from '../../../engine/rows-result.ts';
import type { ErrorInfo } from '../../../engine/run.ts';
import { ThinkstepsError } from '../../../errors.ts';
import { mapPool } from '../../../pool.ts';
import { storedBy, type TeachContext } from './job.ts';
import { CUT_OFF } from './procedure-kind.ts';
import { procedureKindOf, readProcedure } from './procedure-kinds.ts';
import { methodOf } from './rules.ts';
import { inSeededOrder, type Ranked } from './sample.ts';
import { answerForTeaching } from './steps-kind.ts';

/** With no plain prompt to find hard examples, the first procedure is written from so many rows. */
export const FIRST_ROWS = 4;

/** A class's rows go one at a time, so no call is made past its first miss and timing cannot change the pick. */
async function firstMisses(context: TeachContext, task: Task) {
  const { run, job, ask, emit } = context;
  const { score, strata } = shapeOf(task);
  const failures: ErrorInfo[] = [];
  let asked = 0;
  const checkFailures = () => {
    const problem = mostRowsFailed(failures.length, asked, failures[0]);
    if (problem) throw new ThinkstepsError(problem.code, problem.message);
  };
  const firstMiss = async (rows: Ranked[]) => {
    for (const row of rows) {
      const { prediction, error } = await answerForTeaching({ ...task, steps: job.from }, row.text, ask);
      asked++;
      if (!error && score(prediction, row.label) < 1) return [row];
      if (error && failures.push(error) >= 20) checkFailures();
    }
    return [];
  };
  const sample = await storedBy(context).sample.need();
  const misses = await mapPool(sample, run.concurrency, firstMiss);
  checkFailures();
  if (failures.length > 0) {
    const message = `Passed over ${failures.length} of the training rows, which got no reply. The first: ${failures[0]?.message}`;
    await emit({ type: 'warning', message });
  }
  const examples = inSeededOrder(misses.flat());
  const classesWithoutMiss = strata.filter((_, i) => sample[i]?.length && misses[i]?.length === 0);
  await emit({ type: 'hard-examples', found: examples.length, classesWithoutMiss });
  return { examples, classesWithoutMiss };
}

/** Also tells the machine how this teaching goes. A script has no hard examples until there is a script. */
export async function findHardExamples(context: TeachContext) {
  const { job } = context;
  const stored = storedBy(context);
  const ended = await stored.ended.get();
  const none = { examples: [], classesWithoutMiss: [] };
  const hard = job.subject === 'steps' && !ended ? await firstMisses(context, job) : none;
  if (!ended) await stored.hard(1).put(hard);
  const validates = methodOf(job).validates && job.upTo === 'the-end';
  return {
    examples: job.upTo === 'the-end' ? hard.examples.length : 0,
    pass: validates ? 0 : 1,
    steps: !ended && job.upTo !== 'hard-examples',
    validates,
    checking: job.checking,
    attempts: job.attempts,
    tests: job.tests ? [job.tests.before, job.tests.after] : [],
  };
}

async function askForSteps(context: TeachContext): Promise<string> {
  const { run, job, ask } = context;
  const [kind, stored] = [procedureKindOf(job), storedBy(context)];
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
  const teacher = run.models.teacher?.id;
  const fix =
    fault === CUT_OFF
      ? `Raise models.${teacher}.maxOutputTokens in thinksteps.config.yaml, and start again.`
      : 'Choose a stronger --teacher.';
  throw new ThinkstepsError(
    'no_steps',
    `${teacher} wrote no usable ${job.subject} in two tries. ${fault}\n${fix}`,
  );
}

export async function writeInitialSteps(context: TeachContext) {
  const stored = storedBy(context);
  const steps = context.job.from ?? (await askForSteps(context));
  const id = await stored.saveProcedure(steps);
  await stored.initial.put(id);
  await context.emit({ type: 'initial-steps', steps });
  return { steps: id };
}

export async function closeTeaching(context: TeachContext) {
  await storedBy(context).ended.put(true);
  return {};
}
