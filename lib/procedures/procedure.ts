import { z } from 'zod';
import { type Task, TaskSettings } from '../answers/task.ts';
import { cellText } from '../files/row.ts';
import type { Json } from '../json.ts';

/** A label is a class, a grade, a list of tags or an object of fields. All are kept as text. */
const Label = z
  .union([z.string().trim(), z.number(), z.array(z.unknown()), z.record(z.string(), z.unknown())])
  .transform((label) => cellText(label as Json));

const Example = z.object({ text: z.string(), label: Label });
export type Example = z.infer<typeof Example>;

/** A solved example in the student's prompt. */
export interface Demonstration extends Example {
  explanation?: string;
}

/** Labelled rows that travel with a procedure. A few of them are shown before each input. */
const Examples = z.object({
  show: z.number().int().min(1).max(50),
  /** `nearest`: the most similar rows. `likeliest`: the most similar of the classes that a linear model expects. */
  choose: z.enum(['nearest', 'likeliest']).default('nearest'),
  /** The model whose embeddings measure similarity. Without one, spelling does. */
  embedder: z.string().min(1).optional(),
  rows: z.array(Example).min(1),
});
export type Examples = z.infer<typeof Examples>;

/** An answer with less confidence than `confidence` is unsure. The other fields say what it was measured for. */
const Threshold = z.object({
  confidence: z.number().min(0).max(1),
  from: z.enum(['logprobs', 'agreement']).optional(),
  student: z.string().optional(),
  target: z.number().optional(),
  /** The share of rows that were under it. */
  unsure: z.number().min(0).max(1).optional(),
});
export type Threshold = z.infer<typeof Threshold>;

/** What teaching adds to a task. Requests that follow a procedure take the same fields. */
export const Taught = z.object({
  /** Empty for none. */
  steps: z.union([z.string(), z.array(z.string()).transform((lines) => lines.join('\n'))]),
  /** The student follows the steps without writing its reasoning. */
  atOnce: z.boolean().optional(),
  examples: Examples.optional(),
  threshold: Threshold.optional(),
});
export type Taught = z.infer<typeof Taught>;

/** The taught fields of a request, a job or a result, without its others. */
export function taughtOf({ steps, atOnce, examples, threshold }: Partial<Taught>): Partial<Taught> {
  return { steps, atOnce, examples, threshold };
}

/** What a steps file holds. */
export const StepsFile = z.object({
  task: z.string().min(1),
  ...TaskSettings.shape,
  labels: TaskSettings.shape.labels.default([]),
  ...Taught.shape,
});
export type StepsFile = z.infer<typeof StepsFile>;

/** All that decides how a text is answered, but for the model. With none of `Taught`, it is the plain prompt. */
export interface Procedure extends Task, Partial<Taught> {
  /** Chooses the examples for an input, in place of `examples`. */
  examplesFor?(input: string): Promise<Demonstration[]>;
  /** Ask so many times at a temperature, and take the vote. */
  samples?: number;
  /** Give each answer a confidence. */
  confidence?: boolean;
  /** Who answers when the confidence is under the threshold. */
  unsure?: 'teacher' | 'blank';
}

/** In place of steps, this asks the student to find its own way: the paper's Auto. */
export const AUTO = 'Think step by step.';

/** Whether the student writes its reasoning before its answer. */
export const reasons = ({ steps, atOnce }: { steps?: string; atOnce?: boolean }): boolean =>
  Boolean(steps) && !atOnce;
