import { z } from 'zod';

const label = z.union([z.string().trim().max(200), z.number().transform(String)]);

/** The settings that decide what an answer looks like. Requests and steps files take all of them. */
export const ShapeSettings = z.object({
  labels: z.array(label).max(1000),
  /** What some or all of the classes mean. */
  descriptions: z.record(z.string(), z.string()).optional(),
});
export type ShapeSettings = z.infer<typeof ShapeSettings>;

export interface Task extends ShapeSettings {
  /** What to decide, in the user's words. */
  task: string;
}

export const DEFAULT_TASK = 'Classify the text.';

/** The task in a request, a job or a steps file, without its other fields. */
export function taskOf(source: ShapeSettings & { task?: string }): Task {
  const { task = DEFAULT_TASK, labels, descriptions } = source;
  return { task, labels, descriptions };
}

/** Turns a classes file's names and descriptions into a task's settings. */
export function classesFrom(described: Record<string, string>): ShapeSettings {
  const descriptions = Object.entries(described).filter(([, description]) => description !== '');
  return {
    labels: Object.keys(described),
    descriptions: descriptions.length > 0 ? Object.fromEntries(descriptions) : undefined,
  };
}
