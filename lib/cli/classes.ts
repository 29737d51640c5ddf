import { shapeOf } from '../answers/index.ts';
import { classesFrom, Scale, type Task } from '../answers/task.ts';
import { InputError } from '../errors.ts';
import type { StepsFile } from '../procedures/procedure.ts';

export interface ClassFlags {
  labels?: string;
  classes?: string;
  multiLabel?: boolean;
  scale?: string;
  schema?: string;
  task?: string;
}

function scaleFrom(text: string): Scale {
  const { data } = Scale.safeParse(text);
  if (data) return data;
  throw new InputError('usage', 'Give --scale the lowest and the highest grade, as in 1..5.');
}

async function schemaFrom(path: string) {
  const schema = await (await import('../files/schema-file.ts')).readSchemaFile(path);
  shapeOf({ schema }).check(path);
  return schema;
}

/** The task as far as the flags give it. */
export async function taskFrom(flags: ClassFlags): Promise<Partial<Task>> {
  const { labels, classes, multiLabel, scale, schema, task } = flags;
  const described =
    classes === undefined
      ? undefined
      : await (await import('../files/classes-file.ts')).readClassesFile(classes);
  return {
    ...(task?.trim() && { task }),
    ...(labels !== undefined && { labels: labels.split(',').map((label) => label.trim()) }),
    ...(described && classesFrom(described)),
    ...(multiLabel && { multiLabel }),
    ...(scale !== undefined && { scale: scaleFrom(scale) }),
    ...(schema !== undefined && { schema: await schemaFrom(schema) }),
  };
}

/** A steps file's procedure, or the plain prompt for the task that the flags give. */
export async function procedureFrom(flags: ClassFlags & { steps?: string }): Promise<Partial<StepsFile>> {
  const task = await taskFrom(flags);
  if (flags.steps !== undefined) {
    const steps = await (await import('../procedures/steps-file.ts')).readStepsFile(flags.steps);
    const differing = (['multiLabel', 'scale', 'schema'] as const).some(
      (name) => task[name] && JSON.stringify(task[name]) !== JSON.stringify(steps[name]),
    );
    if (!differing) return steps;
    const message = `${flags.steps} was taught for another shape of answer, which it remembers. Leave out --multi-label, --scale and --schema, or teach again.`;
    throw new InputError('usage', message);
  }
  if (task.labels || task.scale || task.schema) return task;
  const message =
    'Give the classes with --steps FILE from teach, or for the plain prompt with --labels a,b,c or --classes FILE. For grades give --scale 1..5, and for fields --schema FILE.';
  throw new InputError('usage', message);
}
