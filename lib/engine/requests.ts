import { z } from 'zod';
import { InputError } from '../errors.ts';
import { Columns, experimentSchema } from '../features/experiment/spec.ts';
import { PROBLEM_NAMES } from '../lwt/problems/index.ts';
import { taskSchema } from '../lwt/task.ts';
import { Budget, Concurrency } from '../models/config.ts';
import { Classes, Steps } from '../procedures/steps.ts';

const text = z.string().trim().min(1);
const whole = (least: number, most: number) => z.number().int().min(least).max(most).optional();

/** A path on a laptop; through the API, the id of an upload. */
const file = z.string().min(1);
export const DataFile = z.strictObject({ file, ...Columns.shape });

const terms = {
  teacher: text.optional(),
  student: text.optional(),
  budget: Budget.optional(),
  /** Each is `MODEL=IN/OUT`, in dollars per million tokens. */
  prices: z.array(z.string()).optional(),
  concurrency: Concurrency.optional(),
  /** False asks afresh rather than reusing other runs' replies. */
  cache: z.boolean().optional(),
};

const lesson = {
  task: text.optional(),
  seed: whole(0, 2 ** 32),
  attempts: whole(1, 20),
  passes: whole(1, 10),
  validationRows: whole(1, 5000),
  checking: z.boolean().optional(),
  /** Steps or a script to start from. */
  from: z.string().optional(),
};

const request = <Command extends string, Shape extends z.ZodRawShape>(command: Command, shape: Shape) =>
  z.strictObject({ command: z.literal(command), ...shape, ...terms });

/** Everything that can be run, as the CLI, the library and the API all ask for it. */
export const RunRequest = z.discriminatedUnion('command', [
  request('teach', {
    train: DataFile,
    test: DataFile.optional(),
    method: z.enum(['proven', 'prts']).optional(),
    perClass: whole(1, 1000),
    ...Classes.partial().shape,
    ...lesson,
  }),
  request('classify', {
    data: DataFile,
    ...Classes.shape,
    task: text.optional(),
    steps: Steps.shape.steps.optional(),
    reasoning: z.boolean().optional(),
    batchApi: z.boolean().optional(),
  }),
  request('pick', {
    data: DataFile,
    ...Classes.shape,
    task: text.optional(),
    count: whole(1, 5000),
    samples: whole(2, 20),
    teacherLabels: z.boolean().optional(),
  }),
  request('solve', {
    query: z.string(),
    task: z.union([z.enum([...PROBLEM_NAMES, 'general']), taskSchema]).optional(),
    method: z.enum(['default', 'knot']).optional(),
  }),
  request('script run', {
    script: z.string(),
    inputs: z.record(z.string(), z.string()).optional(),
    rows: DataFile.optional(),
  }),
  request('script teach', { train: DataFile, problem: z.enum(PROBLEM_NAMES).optional(), ...lesson }),
  request('experiment', {
    experiment: experimentSchema({
      file,
      steps: Steps,
      script: z.string(),
      classes: z.record(z.string(), z.string()),
      planner: taskSchema,
    }),
  }),
]);

export type DataFile = z.infer<typeof DataFile>;
export type RunRequest = z.infer<typeof RunRequest>;

export const ResumeRequest = z.strictObject({
  /** The new total, with what is already spent. */
  budget: Budget.optional(),
  /** Also try again the rows and calls that failed for their prompt. */
  failed: z.boolean().optional(),
  concurrency: Concurrency.optional(),
});
export type ResumeRequest = z.infer<typeof ResumeRequest>;

export function invalidRequest({ issues }: z.core.$ZodError): InputError {
  const lines = issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  return new InputError('invalid_request', lines.join('\n'));
}

export function checked<T>(schema: z.ZodType<T>, given: unknown): T {
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  throw invalidRequest(result.error);
}
