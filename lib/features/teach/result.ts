import type { Items, Validation } from '../../engine/items.ts';
import type { ClassifyJob, Subject, TeachJob } from '../../engine/jobs.ts';
import { type RowsResult, rowsResult } from '../../engine/rows-result.ts';
import { mapPool } from '../../pool.ts';
import type { Example } from '../../procedures/prompt.ts';
import { PLAIN } from './methods.ts';
import { bestOf, type Proof, proofOf } from './proof.ts';

export type TeachResult = Subject & {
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
export async function readLesson(items: Items, name: string) {
  const job = (await items.job(name).need()) as TeachJob;
  const validations: Validation[] = [];
  for (let pass = job.subject === 'steps' ? PLAIN : 0; pass <= job.passes; pass++) {
    const validation = await items.validation(name, pass).get();
    if (!validation) break;
    validations.push(validation);
  }
  let hard = (await items.hard(name, 1).get()) ?? { examples: [], classesWithoutMiss: [] };
  for (let pass = 2; pass <= job.passes; pass++) hard = (await items.hard(name, pass).get()) ?? hard;
  const rounds = await mapPool(hard.examples, 16, (_, example) => items.round(name, example).get());
  const rows = validations.length > 0 ? await items.validationRows(name).need() : [];
  const initial = await items.initialSteps(name).get();
  const after = (count: number) => rounds.slice(0, count).findLast((round) => round)?.steps ?? initial;
  // Until some steps have a score, the plain prompt has beaten nothing.
  const judged = validations.length > (job.subject === 'steps' ? 1 : 0);
  const best = judged ? validations[bestOf(job, rows, validations)]?.steps : after(rounds.length);
  return { job, ...hard, rounds, rows, validations, initial, after, best };
}

/** The steps that a teaching returned, or those that it had after so many hard examples. */
export async function taughtSteps(items: Items, name: string, rounds?: number): Promise<string> {
  const lesson = await readLesson(items, name);
  const id = rounds === undefined ? lesson.best : lesson.after(rounds);
  if (id === undefined) throw new Error(`${name} has no steps.`);
  return items.steps(id).need();
}

export async function teachResult(items: Items, name: string): Promise<TeachResult> {
  const { job, examples, classesWithoutMiss, rounds, rows, validations, initial, best } = await readLesson(
    items,
    name,
  );
  const textOf = async (id: string | undefined) => (id === undefined ? null : items.steps(id).need());
  const tested = async (test: string) =>
    rowsResult(items, test, (await items.job(test).need()) as ClassifyJob);
  const { task, tests } = job;
  return {
    kind: 'teach',
    ...(job.subject === 'steps'
      ? { subject: 'steps', task, labels: job.labels, descriptions: job.descriptions }
      : { subject: 'script', task }),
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
      validations.length > 0 ? proofOf(job, rows, validations, await items.ended(name).get()) : undefined,
    test: tests && { before: await tested(tests.before), after: await tested(tests.after) },
  };
}
