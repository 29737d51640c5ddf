import { shapeOf } from '../../answers/index.ts';
import { taskOf } from '../../answers/task.ts';
import type { Context } from '../../engine/context.ts';
import type { Items } from '../../engine/items.ts';
import { MAIN_JOB } from '../../engine/jobs.ts';
import type { RowsResult } from '../../engine/rows-result.ts';
import type { OpenRun } from '../../engine/run-kind.ts';
import type { Example, Procedure, Taught } from '../../procedures/procedure.ts';
import { signTest } from '../../stats/significance.ts';
import { classifyResult, NoProcedure } from '../classify/batch.ts';
import { type TaughtJob, type TeachTask, teachItems } from './loop/job.ts';
import type { Proof } from './loop/proof.ts';
import { readRounds } from './loop/standing.ts';
import { methodOf } from './methods.ts';

export type TeachResult = TeachTask &
  Omit<Taught, 'steps'> & {
    kind: 'teach';
    /** The steps or script to use: null until there are any, and empty if the winner has none. */
    steps: string | null;
    initialSteps: string | null;
    hardExamples: (Example & { attempts?: number; right?: boolean })[];
    classesWithoutMiss: string[];
    /** Hard examples that no revision fixed and to which the teacher, not shown the label, gave another. */
    possibleLabelErrors: (Example & { teacher: string })[];
    validation?: Proof;
    /** `before` is the plain prompt, or the procedure that the teaching started from. */
    test?: { before: RowsResult; after: RowsResult; from?: 'plain' | 'old'; change?: Change };
  };

/** How the same rows went before and after, without those that the provider lost. `p` is two-sided, by the exact sign test. */
interface Change {
  fixed: number;
  broken: number;
  p: number;
}

/** A job's procedure, with the parts that it takes from a teaching. */
export async function procedureFor({ items, job }: Context<TaughtJob>): Promise<Procedure> {
  const { steps } = job;
  if (typeof steps !== 'object') return { ...job, steps };
  const failure = await teachItems(items, steps.taughtBy).failure.get();
  if (failure) throw new NoProcedure(failure.code, failure.message, false);

  const teaching = await readRounds(items, steps.taughtBy);
  if (steps.rounds !== undefined) return { ...job, steps: await teaching.after(steps.rounds) };
  const { taught } = await methodOf(teaching.job).standing(items, steps.taughtBy);
  if (!taught) throw new Error(`${steps.taughtBy} has no steps.`);
  return { ...job, ...taught };
}

async function testResult(
  items: Items,
  tests: { before: string; after: string },
  finished: boolean,
): Promise<TeachResult['test']> {
  const [old, fresh] = [
    await items.job<TaughtJob>(tests.before).need(),
    await items.job<TaughtJob>(tests.after).need(),
  ];
  const [before, after] = [
    await classifyResult(items, tests.before, old, finished),
    await classifyResult(items, tests.after, fresh, finished),
  ];
  const test = { before, after, from: old.steps === undefined ? 'plain' : 'old' } as const;
  if (before.pending + after.pending > 0 || after.abridged) return test;

  const { score } = shapeOf(old);
  const gains: number[] = [];
  for (let chunk = 0; chunk < old.data.chunks; chunk++) {
    const scores = async (name: string) =>
      (await items.results(name, chunk).need()).map((row) =>
        row?.failure?.transient ? Number.NaN : score(row?.output ?? null, row?.label ?? ''),
      );
    const [was, is] = [await scores(tests.before), await scores(tests.after)];
    gains.push(...is.map((now, i) => now - (was[i] ?? 0)));
  }
  const [fixed, broken] = [gains.filter((gain) => gain > 0).length, gains.filter((gain) => gain < 0).length];
  return { ...test, change: { fixed, broken, p: signTest(fixed, broken) } };
}

export async function teachResult({ items }: OpenRun, finished: boolean): Promise<TeachResult> {
  const { job, examples, classesWithoutMiss, rounds, after } = await readRounds(items, MAIN_JOB);
  const { taught, validation } = await methodOf(job).standing(items, MAIN_JOB);
  return {
    kind: 'teach',
    ...(job.subject === 'steps'
      ? { subject: 'steps', ...taskOf(job) }
      : { subject: 'script', task: job.task }),
    steps: null,
    initialSteps: (await after(0)) ?? null,
    hardExamples: examples.map(({ text, label }, i) => ({
      text,
      label,
      attempts: rounds[i]?.attempts,
      right: rounds[i]?.right,
    })),
    classesWithoutMiss,
    possibleLabelErrors: examples.flatMap(({ text, label }, i) => {
      const teacher = rounds[i]?.disputed;
      return teacher === undefined ? [] : { text, label, teacher };
    }),
    validation,
    test: job.tests && (await testResult(items, job.tests, finished)),
    ...taught,
  };
}
