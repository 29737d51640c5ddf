import { taskOf } from '../../answers/task.ts';
import type { Context } from '../../engine/context.ts';
import type { Items } from '../../engine/items.ts';
import { MAIN_JOB } from '../../engine/jobs.ts';
import type { RowsResult } from '../../engine/rows-result.ts';
import type { OpenRun } from '../../engine/run-kind.ts';
import { mapPool } from '../../pool.ts';
import type { Example } from '../../procedures/procedure.ts';
import { classifyResult } from '../classify/batch.ts';
import { type TaughtJob, type TeachJob, type TeachTask, teachItems, type Validation } from './loop/job.ts';
import { bestOf, firstPass, type Proof, proofOf } from './loop/proof.ts';

export type TeachResult = TeachTask & {
  kind: 'teach';
  /** The steps or script to use: null until there are any, and empty for the plain prompt. */
  steps: string | null;
  initialSteps: string | null;
  hardExamples: (Example & { attempts?: number; right?: boolean })[];
  classesWithoutMiss: string[];
  /** Hard examples that no revision fixed and to which the teacher, not shown the label, gave another. */
  possibleLabelErrors: (Example & { teacher: string })[];
  validation?: Proof;
  test?: { before: RowsResult; after: RowsResult };
};

/** A teaching as far as it has got. */
export async function readTeaching(items: Items, name: string) {
  const job = await items.job<TeachJob>(name).need();
  const stored = teachItems(items, name);
  const validations: Validation[] = [];
  for (let pass = firstPass(job); pass <= job.passes; pass++) {
    const validation = await stored.validation(pass).get();
    if (!validation) break;
    validations.push(validation);
  }
  let hard = (await stored.hard(1).get()) ?? { examples: [], classesWithoutMiss: [] };
  for (let pass = 2; pass <= job.passes; pass++) hard = (await stored.hard(pass).get()) ?? hard;
  const rounds = await mapPool(hard.examples, 16, (_, example) => stored.round(example).get());
  const rows = validations.length > 0 ? await stored.validationRows.need() : [];
  const initial = await stored.initial.get();
  const after = (count: number) => rounds.slice(0, count).findLast((round) => round)?.steps ?? initial;
  // The plain prompt cannot win before pass 0 has a score.
  const judged = firstPass(job) + validations.length > 0;
  const best = judged ? validations[bestOf(job, rows, validations)]?.steps : after(rounds.length);
  return { job, ...hard, rounds, rows, validations, initial, after, best };
}

/** A job's own steps, or those that it takes from a teaching. */
export async function stepsFor({ items, job: { steps } }: Context<TaughtJob>): Promise<string | undefined> {
  if (typeof steps !== 'object') return steps;
  const teaching = await readTeaching(items, steps.taughtBy);
  const id = steps.rounds === undefined ? teaching.best : teaching.after(steps.rounds);
  if (id === undefined) throw new Error(`${steps.taughtBy} has no steps.`);
  return teachItems(items, steps.taughtBy).procedure(id).need();
}

export async function teachResult({ items }: OpenRun): Promise<TeachResult> {
  const { job, examples, classesWithoutMiss, rounds, rows, validations, initial, best } = await readTeaching(
    items,
    MAIN_JOB,
  );
  const stored = teachItems(items, MAIN_JOB);
  const textOf = async (id: string | undefined) => (id === undefined ? null : stored.procedure(id).need());
  const tested = async (name: string) => classifyResult(items, name, await items.job<TaughtJob>(name).need());
  const { task, tests } = job;
  return {
    kind: 'teach',
    ...(job.subject === 'steps' ? { subject: 'steps', ...taskOf(job) } : { subject: 'script', task }),
    steps: await textOf(best),
    initialSteps: await textOf(initial),
    hardExamples: examples.map((example, i) => ({
      ...example,
      attempts: rounds[i]?.attempts,
      right: rounds[i]?.right,
    })),
    classesWithoutMiss,
    possibleLabelErrors: examples.flatMap((example, i) => {
      const teacher = rounds[i]?.disputed;
      return teacher === undefined ? [] : { ...example, teacher };
    }),
    validation:
      validations.length > 0 ? proofOf(job, rows, validations, await stored.ended.get()) : undefined,
    test: tests && { before: await tested(tests.before), after: await tested(tests.after) },
  };
}
