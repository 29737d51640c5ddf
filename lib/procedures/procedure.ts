import { z } from 'zod';
import { ShapeSettings, type Task } from '../answers/task.ts';

export interface Example {
  text: string;
  label: string;
}

/** A solved example in the student's prompt. */
export interface Demonstration extends Example {
  explanation?: string;
}

/** All that decides how a text is answered, but for the model. */
export interface Procedure extends Task {
  /** Absent or empty for the plain prompt. */
  steps?: string;
  /** The solved examples to show before an input. */
  examplesFor?(input: string): Promise<Demonstration[]>;
  /** Ask so many times at a temperature, and take the vote. */
  samples?: number;
}

/** In place of steps, this asks the student to find its own way: the paper's Auto. */
export const AUTO = 'Think step by step.';

/** What a steps file holds. Its steps are empty if teaching did not beat the plain prompt. */
export const StepsFile = z.object({
  task: z.string().min(1),
  ...ShapeSettings.shape,
  steps: z.union([z.string(), z.array(z.string()).transform((lines) => lines.join('\n'))]),
});
export type StepsFile = z.infer<typeof StepsFile>;
