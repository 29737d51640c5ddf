import { basename, dirname, extname, isAbsolute, join } from 'node:path';
import { z } from 'zod';
import { readClassesFile } from '../../files/classes-file.ts';
import { readSchemaFile } from '../../files/schema-file.ts';
import { readSettingsFile } from '../../files/settings-file.ts';
import { readTextFile } from '../../files/text.ts';
import { readStepsFile } from '../../procedures/steps-file.ts';
import { loadTask } from '../solve/task-file.ts';
import { type ExperimentSpec, experimentSchema } from './spec.ts';

const stem = (path: string) => basename(path, extname(path));

/**
 * Reads an experiment file with the steps, scripts, classes and tasks that it names.
 * Their paths are relative to the file, and `onFile` is called with each.
 */
export async function readExperimentFile(
  path: string,
  onFile = (_path: string) => {},
): Promise<ExperimentSpec> {
  const file = z
    .string()
    .min(1)
    .transform((given) => {
      const found = isAbsolute(given) ? given : join(dirname(path), given);
      onFile(found);
      return found;
    });
  const names = new Map<unknown, string>();
  const named = <T>(read: (path: string) => Promise<T>) =>
    file.transform(async (given) => {
      const value = await read(given);
      names.set(value, basename(given));
      return value;
    });
  const schema = experimentSchema({
    file,
    steps: named(readStepsFile),
    script: named(readTextFile),
    classes: z
      .union([file, z.record(z.string(), z.string())])
      .transform((given) => (typeof given === 'string' ? readClassesFile(given) : given)),
    schema: z
      .union([file, z.record(z.string(), z.unknown())])
      .transform((given) => (typeof given === 'string' ? readSchemaFile(given) : given)),
    planner: file.transform(loadTask),
  });
  const form = 'An experiment file needs datasets and methods (see docs/reference/config.md).';
  const spec = await readSettingsFile(path, schema, { code: 'invalid_experiment', form });
  const methods = spec.methods.map((method) => ({
    ...method,
    name: method.name ?? names.get(method.steps ?? method.script),
  }));
  return { ...spec, name: spec.name ?? stem(path), methods };
}
