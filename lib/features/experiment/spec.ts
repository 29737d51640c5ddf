import { z } from 'zod';
import { TaskSettings } from '../../answers/task.ts';
import { Columns } from '../../engine/requests.ts';
import { PROBLEM_NAMES } from '../../lwt/problems/problem.ts';
import type { PlannerTask } from '../../lwt/task.ts';
import { Budget } from '../../models/config.ts';
import type { StepsFile } from '../../procedures/procedure.ts';
import { BASELINES } from './baselines/baseline.ts';
import { SavedBaseline } from './saved-baseline.ts';

export const SETTINGS = ['zero-shot', 'few-shot', 'few-shot-cot'] as const;
export const CLASS_METHODS = ['default', 'auto', 'its', 'prts', 'proven'] as const;
export const QUERY_METHODS = [...BASELINES, 'knot', 'default'] as const;

const name = z.string().trim().min(1).max(200);
const names = z.array(name).min(1).max(50);
const methodName = z.enum([...new Set([...CLASS_METHODS, ...QUERY_METHODS])]);
const setting = z.enum(SETTINGS);

/** How the things that an experiment refers to are given: by path in a file, and in full in a request. */
interface References {
  file: z.ZodType<string>;
  steps: z.ZodType<StepsFile>;
  script: z.ZodType<string>;
  classes: z.ZodType<Record<string, string>>;
  schema: z.ZodType<Record<string, unknown>>;
  planner: z.ZodType<PlannerTask>;
}

export function experimentSchema(refs: References) {
  const dataset = z.strictObject({
    name: name.optional().describe("Default: from the test file's name."),
    train: refs.file.optional().describe('Rows to teach on.'),
    test: refs.file.optional().describe('Rows to score.'),
    heldOut: name
      .optional()
      .describe("In place of files: a teaching's id, for its validation rows, or else its test rows."),
    ...Columns.shape,
    rows: z
      .number()
      .int()
      .min(1)
      .max(100_000)
      .optional()
      .describe('A seeded sample of the test rows, or how many to generate (100).'),
    task: z.string().trim().min(1).optional(),
    classes: refs.classes.optional(),
    multiLabel: z.boolean().optional(),
    scale: TaskSettings.shape.scale,
    schema: refs.schema.optional(),
    problem: z.enum(PROBLEM_NAMES).optional().describe('Generated, or read from `test`.'),
    size: z.number().int().positive().optional().describe('Of a generated query, up to 512.'),
    operators: z.enum(['+', '+*', '+-*/']).optional().describe('For arithmetic.'),
    planner: refs.planner.optional().describe('A task file, for queries of your own.'),
  });
  const method = z
    .strictObject({
      name: name.optional().describe('Its label in reports.'),
      method: methodName.optional().describe('Give this, `steps` or `script`.'),
      steps: refs.steps.optional().describe('A steps file.'),
      taught: z
        .strictObject({ run: name, steps: z.string().optional(), atOnce: z.boolean().optional() })
        .optional()
        .describe('In place of `steps`: what the teaching `run` gave, with any edit to `steps` or `atOnce`.'),
      script: refs.script.optional().describe('A script.'),
      settings: z.array(setting).min(1).optional().describe('Its own settings.'),
      datasets: names.optional().describe('The only data sets that it runs on.'),
      sampler: z
        .enum(['hard', 'easy', 'unbalanced', 'similar'])
        .optional()
        .describe('How demonstrations are chosen (default: `hard`).'),
      checking: z.boolean().optional().describe('`false` teaches without checking.'),
      classNames: z.enum(['plain', 'described']).optional().describe('How the classes are shown.'),
      taughtFor: name.optional().describe("Teach this model, and have the cell's student follow its steps."),
      rounds: z.boolean().optional().describe('Count the test rows that each round puts right.'),
      omit: z
        .array(z.literal([1, 2, 3, 4, 5, 6]))
        .optional()
        .describe(
          "Parts of the planner's prompts to leave out. Planning: 1 context, 2 elementary commands, 3 restrictions. Translating: 4 context, 5 description of LWT, 6 example.",
        ),
    })
    .refine(
      ({ method, steps, taught, script }) =>
        [method, steps, taught, script].filter((part) => part !== undefined).length === 1,
      'give one of method, steps and script',
    );
  return z.strictObject({
    version: z.literal(1).optional(),
    name: name.optional().describe("Default: the file's."),
    datasets: z.array(dataset).min(1).max(100).describe('A list.'),
    methods: z
      .array(z.preprocess((given) => (typeof given === 'string' ? { method: given } : given), method))
      .min(1)
      .max(100)
      .describe('A list of names or maps. Each runs on the data sets that it suits.'),
    settings: z
      .array(setting)
      .min(1)
      .optional()
      .describe('Any of `zero-shot` (the default), `few-shot` and `few-shot-cot`.'),
    teachers: names.optional().describe('A list of models.'),
    students: names.optional().describe('Likewise.'),
    embedder: name.optional(),
    repeats: z.number().int().min(1).max(100).optional().describe('Each has its own seed (default: 1).'),
    seed: z.number().int().nonnegative().optional(),
    attempts: z.number().int().min(1).max(20).optional(),
    perClass: z.number().int().min(1).max(1000).optional(),
    validationRows: z.number().int().min(1).max(5000).optional(),
    passes: z.number().int().min(1).max(10).optional(),
    budget: Budget.optional(),
    batchApi: z.boolean().optional(),
    against: name.optional().describe('Compare the other methods with this one only.'),
    gate: z
      .strictObject({
        floor: z.number().min(0).max(1).optional().describe('The least score that passes.'),
        baseline: name.optional().describe('An earlier run.'),
        saved: SavedBaseline.optional().describe('Or the content of a `--save-baseline` file.'),
        failIfWorse: z
          .boolean()
          .optional()
          .describe('Fail a method that is significantly worse than `against`.'),
      })
      .optional()
      .describe('Exit with status 4 on a drop.'),
    schedule: z
      .strictObject({ cron: name, timeZone: name.optional() })
      .optional()
      .describe('`cron`, and `timeZone` (default: UTC).'),
  });
}

export type ExperimentSpec = z.infer<ReturnType<typeof experimentSchema>>;
export type DatasetSpec = ExperimentSpec['datasets'][number];
export type MethodSpec = ExperimentSpec['methods'][number];
export type Setting = (typeof SETTINGS)[number];
