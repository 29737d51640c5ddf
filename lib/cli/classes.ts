import { classesFrom, type Task } from '../answers/task.ts';
import { InputError } from '../errors.ts';
import type { StepsFile } from '../procedures/procedure.ts';

export interface ClassFlags {
  labels?: string;
  classes?: string;
  task?: string;
}

/** The task as far as the flags give it. */
export async function taskFrom({ labels, classes, task }: ClassFlags): Promise<Partial<Task>> {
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

/** A steps file's procedure, or the plain prompt for the classes that the flags give. */
export async function procedureFrom(
  flags: ClassFlags & { steps?: string },
): Promise<Partial<StepsFile> & { labels: string[] }> {
  if (flags.steps !== undefined)
    return (await import('../procedures/steps-file.ts')).readStepsFile(flags.steps);
  const { labels, ...task } = await taskFrom(flags);
  if (labels) return { ...task, labels };
  const message =
    'Give the classes with --steps FILE from teach, or for the plain prompt with --labels a,b,c or --classes FILE.';
  throw new InputError('usage', message);
}
