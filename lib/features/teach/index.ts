import { z } from 'zod';
import { TaskSettings } from '../../answers/task.ts';
import { MAIN_JOB } from '../../engine/jobs.ts';
import { DataFile, requestFor, someText, wholeNumber, withFile } from '../../engine/requests.ts';
import { rowsFailure, rowsFindings } from '../../engine/rows-result.ts';
import type { OpenRun, Progress, RunKind } from '../../engine/run-kind.ts';
import { inlineTable } from '../../files/inline-rows.ts';
import { PROBLEM_NAMES } from '../../lwt/problems/problem.ts';
import { Taught } from '../../procedures/procedure.ts';
import { classified, classifyWith } from '../classify/batch.ts';
import { FileOrRows } from '../classify/request.ts';
import { openLabelled } from '../classify/rows.ts';
import { scriptRows } from '../script/handlers.ts';
import { TEACH_HANDLERS } from './handlers.ts';
import type { TeachJob } from './loop/job.ts';
import { readRounds } from './loop/standing.ts';
import { planScriptTeach, planTeach } from './plan.ts';
import { procedureFor, type TeachResult, teachResult } from './result.ts';

const options = {
  task: someText.optional(),
  seed: wholeNumber(0, 2 ** 32),
  attempts: wholeNumber(1, 20),
  passes: wholeNumber(0, 10),
  validationRows: wholeNumber(1, 5000),
  checking: z.boolean().optional(),
  /** Steps or a script to start from. */
  from: z.string().optional(),
};

const stepsRequest = requestFor('teach', {
  train: FileOrRows,
  test: DataFile.optional(),
  method: z.enum(['proven', 'prts']).optional(),
  perClass: wholeNumber(1, 1000),
  ...TaskSettings.shape,
  ...options,
  /** Steps to start from, or all that a steps file holds besides its task. */
  from: z.union([z.string(), Taught]).optional(),
  validation: DataFile.optional(),
  /** The accuracy that the answers which the student keeps must have. */
  target: z.number().min(0.5).max(0.999).optional(),
  /** How many similar rows to show before each text. 0 keeps the training rows out of the result. */
  examples: wholeNumber(0, 50),
  embedder: someText.optional(),
  /** False teaches with examples alone, and calls no teacher. */
  steps: z.boolean().optional(),
  /** False leaves out the contender that reasons before it answers. */
  reasoning: z.boolean().optional(),
});

const scriptRequest = requestFor('script teach', {
  train: DataFile,
  problem: z.enum(PROBLEM_NAMES).optional(),
  /** Whether answers are tags, whose order does not count. By default the file's answers decide. */
  multiLabel: z.boolean().optional(),
  ...options,
});

/** Both commands run the same loop. */
const loop = {
  machine: () => 'teach' as const,
  handlers: TEACH_HANDLERS,
  result: teachResult,
  failure: ({ test }: TeachResult) => test && (rowsFailure(test.before) ?? rowsFailure(test.after)),
  findings: ({ test }: TeachResult) => (test ? rowsFindings(test.before, test.after) : {}),
  async progress({ items }: OpenRun): Promise<Progress> {
    const { rounds } = await readRounds(items, MAIN_JOB);
    return { done: rounds.filter(Boolean).length, of: rounds.length, unit: 'hard examples' };
  },
};

/** Has a teacher write and revise thinking steps for a labelled file. */
export const teach = {
  ...loop,
  command: 'teach',
  request: stepsRequest,
  mapFiles: async (given, replace) => ({
    ...given,
    train: { ...given.train, file: given.train.file && (await replace(given.train.file)) },
    test: given.test && (await withFile(given.test, replace)),
    validation: given.validation && (await withFile(given.validation, replace)),
  }),
  async plan(given, { pathOf }) {
    const { file, rows = [] } = given.train;
    const train = await openLabelled(file ? await pathOf(file) : inlineTable(rows), given, given.train);
    const open = async (data: DataFile) => openLabelled(await pathOf(data.file), given, data, train);
    const [test, validation] = [
      given.test && (await open(given.test)),
      given.validation && (await open(given.validation)),
    ];
    return planTeach(train, { ...given, test, validation });
  },
  batchModes: { classify: classifyWith(procedureFor) },
  answered: async ({ job: { tests } }, cell) =>
    tests && classified([cell === 'before' ? tests.before : tests.after]),
} satisfies RunKind<z.infer<typeof stepsRequest>, TeachJob, TeachResult>;

/** Has a teacher write and revise one script for a file of queries and their answers. */
export const scriptTeach = {
  ...loop,
  command: 'script teach',
  request: scriptRequest,
  mapFiles: async (given, replace) => ({ ...given, train: await withFile(given.train, replace) }),
  async plan(given, { pathOf }) {
    const { readProblems } = await import('../solve/problem-file.ts');
    return planScriptTeach(
      await readProblems(await pathOf(given.train.file), given.problem, given.train),
      given,
    );
  },
  batchModes: { 'script-rows': scriptRows },
} satisfies RunKind<z.infer<typeof scriptRequest>, TeachJob, TeachResult>;
