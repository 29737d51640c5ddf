import { mostRowsFailed } from '../../engine/rows-result.ts';
import type { ErrorInfo } from '../../engine/run.ts';
import { ThinkstepsError } from '../../errors.ts';
import { mapPool } from '../../pool.ts';
import { answerForTeaching } from '../../procedures/answer.ts';
import type { Task } from '../../procedures/prompt.ts';
import { CUT_OFF } from './procedure-kind.ts';
import { readLesson, saveSteps, subjectOf, type TeachContext } from './procedure-kinds.ts';
import { inSeededOrder, type Ranked } from './sample.ts';

/** The solved queries from which a first script is written. */
const FIRST_QUERIES = 4;

/** A class's rows go one at a time, so no call is made past its first miss and timing cannot change the pick. */
async function firstMisses({ at, run, job, items, ask, emit }: TeachContext, task: Task) {
  const failures: ErrorInfo[] = [];
  let asked = 0;
  const checkFailures = () => {
    const problem = mostRowsFailed(failures.length, asked, failures[0]);
    if (problem) throw new ThinkstepsError(problem.code, problem.message);
  };
  const firstMiss = async (rows: Ranked[]) => {
    for (const row of rows) {
      const { prediction, error } = await answerForTeaching(ask, task, row.text, { steps: job.from });
      asked++;
      if (!error && prediction !== row.label) return [row];
      if (error && failures.push(error) >= 20) checkFailures();
    }
    return [];
  };
  const sample = await items.sample(at.job).need();
  const misses = await mapPool(sample, run.concurrency, firstMiss);
  checkFailures();
  if (failures.length > 0) {
    const message = `Passed over ${failures.length} of the training rows, which got no reply. The first: ${failures[0]?.message}`;
    await emit({ type: 'warning', message });
  }
  const examples = inSeededOrder(misses.flat());
  const classesWithoutMiss = task.labels.filter((_, i) => sample[i]?.length && misses[i]?.length === 0);
  await emit({ type: 'hard-examples', found: examples.length, classesWithoutMiss });
  return { examples, classesWithoutMiss };
}

/** Also tells the machine how this teaching goes. A script has no hard examples until there is a script. */
export async function findHardExamples(context: TeachContext) {
  const { at, job, items } = context;
  const ended = await items.ended(at.job).get();
  const none = { examples: [], classesWithoutMiss: [] };
  const hard = job.subject === 'steps' && !ended ? await firstMisses(context, job) : none;
  if (!ended) await items.hard(at.job, 1).put(hard);
  const validates = job.method === 'proven' && job.upTo === 'the-end';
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
  const { at, run, job, items, ask } = context;
  const subject = subjectOf(context);
  const shown =
    job.subject === 'steps'
      ? (await items.hard(at.job, 1).need()).examples
      : inSeededOrder((await items.sample(at.job).need()).flat()).slice(0, FIRST_QUERIES);
  let fault: string | undefined;
  for (let tries = 0; tries < 2; tries++) {
    const messages = subject.initialMessages(shown, fault);
    const read = await readLesson(
      context,
      await ask('teacher', { messages, replyTokens: subject.replyTokens }),
      shown,
    );
    if ('steps' in read) return read.steps;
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
  const { at, job, items, emit } = context;
  const steps = job.from ?? (await askForSteps(context));
  const id = await saveSteps(context, steps);
  await items.initialSteps(at.job).put(id);
  await emit({ type: 'initial-steps', steps });
  return { steps: id };
}

export async function closeTeaching({ at, items }: TeachContext) {
  await items.ended(at.job).put(true);
  return {};
}
