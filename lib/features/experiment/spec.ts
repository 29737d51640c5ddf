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
    name: name.optional(),
    train: refs.file.optional(),
    test: refs.file.optional(),
    ...Columns.shape,
    /** How many test rows: a seeded sample of a file, or so many generated. */
    rows: z.number().int().min(1).max(100_000).optional(),
    task: z.string().trim().min(1).optional(),
    classes: refs.classes.optional(),
    multiLabel: z.boolean().optional(),
    scale: TaskSettings.shape.scale,
    schema: refs.schema.optional(),
    problem: z.enum(PROBLEM_NAMES).optional(),
    size: z.number().int().positive().optional(),
    operators: z.enum(['+', '+*', '+-*/']).optional(),
    planner: refs.planner.optional(),
  });
  const method = z
    .strictObject({
      name: name.optional(),
      method: methodName.optional(),
      steps: refs.steps.optional(),
      script: refs.script.optional(),
      settings: z.array(setting).min(1).optional(),
      /** The names of the data sets that it runs on. Default: all that it suits. */
      datasets: names.optional(),
      sampler: z.enum(['hard', 'easy', 'unbalanced', 'similar']).optional(),
      checking: z.boolean().optional(),
      classNames: z.enum(['plain', 'described']).optional(),
      taughtFor: name.optional(),
      rounds: z.boolean().optional(),
      omit: z.array(z.literal([1, 2, 3, 4, 5, 6])).optional(),
    })
    .refine(
      ({ method, steps, script }) =>
        [method, steps, script].filter((part) => part !== undefined).length === 1,
      'give one of method, steps and script',
    );
  return z.strictObject({
    version: z.literal(1).optional(),
    name: name.optional(),
    datasets: z.array(dataset).min(1).max(100),
    methods: z
      .array(z.preprocess((given) => (typeof given === 'string' ? { method: given } : given), method))
      .min(1)
      .max(100),
    settings: z.array(setting).min(1).optional(),
    teachers: names.optional(),
    students: names.optional(),
    /** The model whose embeddings find similar demonstrations. Without one, words do. */
    embedder: name.optional(),
    repeats: z.number().int().min(1).max(100).optional(),
    seed: z.number().int().nonnegative().optional(),
    attempts: z.number().int().min(1).max(20).optional(),
    perClass: z.number().int().min(1).max(1000).optional(),
    validationRows: z.number().int().min(1).max(5000).optional(),
    passes: z.number().int().min(1).max(10).optional(),
    budget: Budget.optional(),
    batchApi: z.boolean().optional(),
    /** The name of the method that all others are compared with. */
    against: name.optional(),
    gate: z
      .strictObject({
        floor: z.number().min(0).max(1).optional(),
        /** An earlier run. */
        baseline: name.optional(),
        /** What `--save-baseline` wrote, in place of an earlier run. */
        saved: SavedBaseline.optional(),
        /** Fail if a method is significantly worse than the one that `against` names. */
        failIfWorse: z.boolean().optional(),
      })
      .optional(),
    schedule: z.strictObject({ cron: name, timeZone: name.optional() }).optional(),
  });
}

export type ExperimentSpec = z.infer<ReturnType<typeof experimentSchema>>;
export type DatasetSpec = ExperimentSpec['datasets'][number];
export type MethodSpec = ExperimentSpec['methods'][number];
export type Setting = (typeof SETTINGS)[number];
