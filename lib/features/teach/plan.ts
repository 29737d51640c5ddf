import { isOneClass, shapeOf } from '../../answers/index.ts';
import { type Task, type TaskSettings, taskOf } from '../../answers/task.ts';
import { batchInvocations, sumOf } from '../../engine/estimate.ts';
import { MAIN_JOB } from '../../engine/jobs.ts';
import { ROWS_A_CHUNK, type RowSource, storeRows } from '../../engine/rows.ts';
import type { Plan } from '../../engine/run-kind.ts';
import { InputError } from '../../errors.ts';
import type { Dataset } from '../../files/dataset.ts';
import { listOf } from '../../files/row.ts';
import { parseScript } from '../../lwt/parse.ts';
import type { Problem } from '../../lwt/problems/problem.ts';
import { looksLikeTags } from '../../lwt/problems/tags.ts';
import { checkProcedure, embedderOf, modelsOf } from '../../procedures/check.ts';
import { type Taught, taughtOf } from '../../procedures/procedure.ts';
import { labelKey } from '../../text/labels.ts';
import { meanTextBytes, procedureCalls } from '../classify/estimate.ts';
import { fittedTo, labelWarnings, rowsToClassify } from '../classify/rows.ts';
import { type ScriptTask, type TaughtJob, type TeachingPlan, validates } from './loop/job.ts';
import {
  examplesOf,
  planLoop,
  type RowReader,
  saveTeaching,
  type TeachingOptions,
  withoutTestRows,
} from './loop/plan.ts';
import { DEFAULT_SCRIPT_TASK } from './loop/script-prompts.ts';
import { estimateTeaching, expectedProcedure, type Options, planTeaching } from './methods.ts';
import { fitStudy } from './proven/plan.ts';

export interface TeachOptions extends Omit<Options, 'validation' | 'from' | 'old'>, Partial<Task> {
  test?: Dataset;
  validation?: Dataset;
  /** Steps to start from, or a whole procedure to correct. */
  from?: string | Taught;
}

/** The classes that are named, in their order and spelling, and then any others that the rows have. */
function classesOf(dataset: Dataset, named: string[] = []): string[] {
  const spelling = new Map(named.map((label) => [labelKey(label), label]));
  const others = [...dataset.labels.keys()].filter((label) => !spelling.has(labelKey(label))).sort();
  if (named.length > 0 && others.length === dataset.labels.size) {
    const message = `None of the labels in ${dataset.table.path} is among the classes (${named.slice(0, 12).join(', ')}). Rename them, or check the label column.`;
    throw new InputError('unknown_labels', message);
  }
  return [...named, ...others];
}

/** The task that a labelled file completes, and the file's rows in its spelling. */
export function taskFor(dataset: Dataset, given: TaskSettings & { task?: string }) {
  const labels = shapeOf(given).meet ? [] : classesOf(dataset, given.labels);
  const inputColumns = dataset.textColumnsNamed ? dataset.textColumns : given.inputColumns;
  const task = taskOf(fittedTo(dataset, taskOf({ ...given, labels, inputColumns })));
  shapeOf(task).check(dataset.table.path);
  return { task, examples: spelledFor(task, examplesOf(dataset)), warnings: labelWarnings(dataset, task) };
}

export const spelledFor = (task: Task, rows: RowReader): RowReader =>
  async function* () {
    const { readTruth } = shapeOf(task);
    for await (const { text, label } of rows()) yield { text, label: readTruth(label) ?? label };
  };

function cautions({ job, sample, old, warnings = [] }: TeachingPlan): string[] {
  const strata = job.subject === 'steps' && !old ? shapeOf(job).strata : [];
  const empty = strata.filter((_, i) => sample[i]?.length === 0);
  return [
    empty.length > 0 && `There are no training rows for ${listOf(empty)}.`,
    job.from !== undefined &&
      validates(job) &&
      'If what you start from was taught on these same rows, it has seen some validation rows, and their scores are too high.',
    ...warnings,
  ].filter((caution) => typeof caution === 'string');
}

function checkOptions(options: TeachOptions): void {
  const { method, validation, target, examples, embedder, steps } = options;
  if (method === 'prts' && !isOneClass(options))
    throw new InputError(
      'invalid_option',
      '--method prts is the paper exactly, and teaches only one class a row. Leave it out to teach tags, grades or fields.',
    );
  if (steps === false && examples === 0)
    throw new InputError(
      'invalid_option',
      'With no steps and no examples there is nothing to teach. Leave out one of them.',
    );
  const [flag] =
    Object.entries({ validation, target, examples, embedder, 'no-steps': steps === false }).find(
      ([, given]) => given,
    ) ?? [];
  if (method === 'prts' && flag)
    throw new InputError(
      'invalid_option',
      `--method prts is the paper exactly, so it takes no --${flag}. Leave out one of them.`,
    );
}

/** The procedure to start from, unless it is only the plain prompt. */
function oldOf({ from, examples, embedder, method }: TeachOptions, task: Task): Taught | undefined {
  if (from === undefined) return undefined;
  const old: Taught = typeof from === 'string' ? { steps: from } : from;
  const own = old.examples?.embedder;
  const clash =
    old.examples && examples === 0 ? '--no-examples' : own && embedder && own !== embedder && '--embedder';
  if (clash) {
    const message = `The steps to start from have examples, and with ${clash} they could not be compared as they are. Leave it out, or teach afresh without --from.`;
    throw new InputError('invalid_option', message);
  }
  if (!old.steps && (!old.examples || method === 'prts')) return undefined;
  return { ...taughtOf(checkProcedure({ ...task, ...old }, 'the steps to start from')), steps: old.steps };
}

const readerOf = (source: RowSource): RowReader =>
  async function* () {
    for await (const { inputs, label = '' } of source.rows()) yield { text: inputs.text ?? '', label };
  };

export async function planTeach(train: Dataset, options: TeachOptions = {}): Promise<Plan> {
  checkOptions(options);
  const { task, examples, warnings } = taskFor(train, options);
  const old = oldOf(options, task);
  warnings.unshift(...train.notes);

  const without = async (rows: RowReader, others: RowReader | undefined, ...names: string[]) => {
    const rest = others && (await withoutTestRows(rows, others, ...names));
    warnings.push(...(rest?.warnings ?? []));
    return rest?.examples ?? rows;
  };
  const test = options.test && rowsToClassify(options.test, task);
  const own = options.validation && rowsToClassify(options.validation, task);
  warnings.push(
    ...(test?.warnings ?? []),
    ...(own?.warnings.map((warning) => warning.replace('count as wrong', 'are left out')) ?? []),
  );
  const tested = options.test && examplesOf(options.test);
  const validation = own && (await without(readerOf(own), tested, 'test', 'validation'));
  const training = await without(await without(examples, tested), validation, 'validation');
  if (
    old?.examples &&
    tested &&
    (await withoutTestRows(() => old.examples?.rows ?? [], tested)).warnings.length > 0
  )
    warnings.push('Some test rows are among the old examples, so the test scores are too high.');

  const teaching = await planTeaching(task, training, {
    ...options,
    from: old?.steps,
    old,
    validation,
  });
  const { cast } = teaching.job;
  // With a target, the report says what it costs to send rows to the teacher.
  const teacher = options.steps === false && options.target === undefined ? [] : ['teacher'];

  return {
    command: 'teach',
    models: [...new Set([...teacher, ...modelsOf(old ?? {}), ...Object.values(cast ?? {})])],
    warnings: [...warnings, ...cautions(teaching)],
    fit(models, budget) {
      fitStudy(teaching, models, budget);
      return [];
    },
    async estimate(models) {
      const taught = estimateTeaching(teaching, models);
      if (!test) return taught;
      const rows = { likely: test.count, most: test.count, textBytes: await meanTextBytes(test) };
      const tests = [{ ...task, ...old }, expectedProcedure(teaching, task, models)].map((procedure) => ({
        calls: procedureCalls(procedure, models, rows),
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
        await items
          .job<TaughtJob>(tests.before)
          .put({ ...job, ...old, ...embedderOf(old?.examples?.embedder) });
        await items.job<TaughtJob>(tests.after).put({ ...job, cast, steps: { taughtBy: MAIN_JOB } });
      }
      await saveTeaching(items, MAIN_JOB, { ...teaching, job: { ...teaching.job, tests } });
    },
  };
}

export async function planScriptTeach(
  { problems, notes }: { problems: Problem[]; notes: string[] },
  { task = DEFAULT_SCRIPT_TASK, problem, multiLabel, ...options }: TeachingOptions & Partial<ScriptTask> = {},
): Promise<Plan> {
  // Every 25 rows are a trial, whose events count towards the limit on the teaching's execution history.
  if ((options.validationRows ?? 0) > 1000)
    throw new InputError('invalid_option', 'A script takes at most 1000 validation rows.');
  if (options.from !== undefined) parseScript(options.from, { inputs: ['input'], studentOnly: true });
  const examples = () => problems.map(({ query, answer }) => ({ text: query, label: answer }));
  const guessed = multiLabel === undefined && !problem && looksLikeTags(problems, task);
  const scored = { task, problem, multiLabel: multiLabel || guessed };
  const teaching = await planLoop({ subject: 'script', ...scored }, examples, options);
  const tags =
    'The answers look like tags, so their order does not count. If it should, pass --no-multi-label.';
  return {
    command: 'script teach',
    models: ['teacher', 'student'],
    warnings: [...notes, ...(guessed ? [tags] : []), ...cautions(teaching)],
    estimate: async (models) => estimateTeaching(teaching, models),
    save: (items) => saveTeaching(items, MAIN_JOB, teaching),
  };
}
