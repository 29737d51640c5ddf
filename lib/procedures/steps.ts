import { z } from 'zod';

const label = z.union([z.string().trim().max(200), z.number().transform(String)]);

export const Classes = z.object({
  labels: z.array(label).max(1000),
  descriptions: z.record(z.string(), z.string()).optional(),
});

/** What `teach` gives and `classify` takes. No steps means the plain prompt, which teaching failed to beat. */
export const Steps = z.object({
  task: z.string().min(1),
  ...Classes.shape,
  steps: z.union([z.string(), z.array(z.string()).transform((lines) => lines.join('\n'))]),
});
export type Steps = z.infer<typeof Steps>;

/** Names and descriptions, as a classes file gives them, in the form that a task has. */
export function classesFrom(described: Record<string, string>): z.infer<typeof Classes> {
  const descriptions = Object.entries(described).filter(([, description]) => description !== '');
  return {
    labels: Object.keys(described),
    descriptions: descriptions.length > 0 ? Object.fromEntries(descriptions) : undefined,
  };
}
