import { shapeOf } from '../../answers/index.ts';
import { type Task, taskOf } from '../../answers/task.ts';
import { batchInvocations, sumOf } from '../../engine/estimate.ts';
import { MAIN_JOB } from '../../engine/jobs.ts';
import { ROWS_A_CHUNK, storeRows } from '../../engine/rows.ts';
import type { Plan } from '../../engine/run-kind.ts';
import { InputError } from '../../errors.ts';
import type { Dataset } from '../../files/dataset.ts';
import { listOf } from '../../files/row.ts';
import { parseScript } from '../../lwt/parse.ts';
import type { Problem, ProblemName } from '../../lwt/problems/problem.ts';
import { labelKey } from '../../text/labels.ts';
import { answerCalls, meanTextBytes } from '../classify/estimate.ts';
import { rowsToClassify } from '../classify/plan.ts';
import { estimateTeaching, procedureTokens } from './loop/estimate.ts';
import type { TaughtJob, TeachingPlan } from './loop/job.ts';
import {
  type Examples,
  examplesOf,
  planTeaching,
  saveTeaching,
  type TeachingOptions,
  withoutTestRows,
} from './loop/plan.ts';
import { methodOf } from './loop/rules.ts';
import { DEFAULT_SCRIPT_TASK } from './loop/script-prompts.ts';

export interface TeachOptions extends TeachingOptions, Partial<Task> {
  test?: Dataset;
}

/** The classes that are named, in their order and spelling, and then any others that the rows have. */
export function classesOf(dataset: Dataset, named: string[] = []): { labels: string[]; examples: Examples } {
  const spelling = new Map(named.map((label) => [labelKey(label), label]));
  const others = [...dataset.labels.keys()].filter((label) => !spelling.has(labelKey(label))).sort();
  if (named.length > 0 && others.length === dataset.labels.size) {
    const message = `None of the labels in ${dataset.table.path} is among the classes (${named.slice(0, 12).join(', ')}). Rename them, or check the label column.`;
    throw new InputError('unknown_labels', message);
  }
  const labels = [...named, ...others];
  shapeOf({ labels }).check(dataset.table.path);
  return {
    labels,
    async *examples() {
      for await (const { text, label } of examplesOf(dataset)())
        yield { text, label: spelling.get(labelKey(label)) ?? label };
    },
  };
}

function cautions({ job, sample }: TeachingPlan): string[] {
  const empty = job.subject === 'steps' ? job.labels.filter((_, i) => sample[i]?.length === 0) : [];
  return [
    empty.length > 0 && `There are no training rows for ${listOf(empty)}.`,
    job.from !== undefined &&
      methodOf(job).validates &&
      'If what you start from was taught on this file with another seed, its teacher may have seen validation rows.',
  ].filter((caution) => typeof caution === 'string');
}

export async function planTeach(train: Dataset, options: TeachOptions = {}): Promise<Plan> {
  const { labels, examples } = classesOf(train, options.labels);
  const task = taskOf({ ...options, labels });
  const test = options.test && rowsToClassify(options.test, task);
  const apart = options.test && (await withoutTestRows(examples, examplesOf(options.test)));
  const teaching = await planTeaching({ subject: 'steps', ...task }, apart?.examples ?? examples, options);
  return {
    command: 'teach',
    models: ['teacher', 'student'],
    warnings: [...train.notes, ...(test?.warnings ?? []), ...(apart?.warnings ?? []), ...cautions(teaching)],
    async estimate(models) {
      const taught = estimateTeaching(teaching, models);
      if (!test) return taught;
      const rows = {
        likely: test.count,
        most: test.count,
        textBytes: await meanTextBytes(test),
      };
      const tests = [undefined, procedureTokens(models, teaching.job)].map((steps) => ({
        calls: answerCalls(task, models, { ...rows, steps }),
        invocations: batchInvocations(test.count),
      }));
      return sumOf([taught, ...tests]);
    },
    async save(items) {
      const tests = test && { before: 'before', after: 'after' };
      if (test && tests) {
        const job = {
          kind: 'classify',
          ...task,
          data: await storeRows(items, 'test', test, ROWS_A_CHUNK),
        } as const;
        await items.job(tests.before).put(job);
        await items.job<TaughtJob>(tests.after).put({ ...job, steps: { taughtBy: MAIN_JOB } });
      }
      await saveTeaching(items, MAIN_JOB, { ...teaching, job: { ...teaching.job, tests } });
    },
  };
}

export async function planScriptTeach(
  { problems, notes }: { problems: Problem[]; notes: string[] },
  {
    task = DEFAULT_SCRIPT_TASK,
    problem,
    ...options
  }: TeachingOptions & { task?: string; problem?: ProblemName } = {},
): Promise<Plan> {
  // Every 25 rows are a trial, whose events count towards the limit on the teaching's execution history.
  if ((options.validationRows ?? 0) > 1000)
    throw new InputError('invalid_option', 'A script takes at most 1000 validation rows.');
  if (options.from !== undefined) parseScript(options.from, { inputs: ['input'] });
  const examples = () => problems.map(({ query, answer }) => ({ text: query, label: answer }));
  const teaching = await planTeaching({ subject: 'script', task, problem }, examples, options);
  return {
    command: 'script teach',
    models: ['teacher', 'student'],
    warnings: [...notes, ...cautions(teaching)],
    estimate: async (models) => estimateTeaching(teaching, models),
    save: (items) => saveTeaching(items, MAIN_JOB, teaching),
  };
}
