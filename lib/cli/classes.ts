import { classesFrom } from '../answers/task.ts';
import { InputError } from '../errors.ts';
import type { StepsFile } from '../procedures/procedure.ts';

export interface ClassFlags {
  labels?: string;
  classes?: string;
  task?: string;
}

/** The task as far as the flags give it. */
export async function taskFrom({ labels, classes, task }: ClassFlags): Promise<Partial<StepsFile>> {
  const described =
    classes === undefined
      ? undefined
      : await (await import('../files/classes-file.ts')).readClassesFile(classes);
  return {
    ...(task?.trim() && { task }),
    ...(labels !== undefined && { labels: labels.split(',').map((label) => label.trim()) }),
    ...(described && classesFrom(described)),
  };
}

export async function neededTaskFrom(
  flags: ClassFlags,
  otherwise = '',
): Promise<Partial<StepsFile> & { labels: string[] }> {
  const { labels, ...task } = await taskFrom(flags);
  if (!labels)
    throw new InputError('usage', `Give the classes with ${otherwise}--labels a,b,c or --classes FILE.`);
  return { ...task, labels };
}
