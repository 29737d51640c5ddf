import { z } from 'zod';
import { taskOf } from '../answers/task.ts';
import { checkSettings, parseSettingsFile } from '../files/settings-file.ts';
import { checkProcedure } from './check.ts';
import { StepsFile } from './procedure.ts';

const KIND = {
  code: 'invalid_steps',
  newest: 2,
  form: 'A steps file, as "teach --out" writes it, is JSON with version, task, labels and steps.',
};
const Versioned = StepsFile.extend({ version: z.literal([1, 2]) });

/** A steps file's content in a request. `stepsFrom` checks it, and so gives the errors that the file would. */
export const StepsObject = z
  .record(z.string(), z.unknown())
  .describe('A steps file, as `teach --out` writes it.');

/** The procedure that a steps file's content describes. */
export function stepsFrom(content: unknown, where = 'The steps file'): StepsFile {
  const { version: _, steps, ...rest } = checkSettings(content, where, Versioned, KIND);
  return checkProcedure({ ...rest, ...taskOf(rest), steps: steps.trim() === '' ? '' : steps }, where);
}

/** A steps file's content, with the fields that nothing reads, such as `origin`. */
export async function readStepsObject(path: string): Promise<Record<string, unknown>> {
  const content = await parseSettingsFile(path, KIND);
  stepsFrom(content, path);
  return Object(content);
}

export const readStepsFile = async (path: string): Promise<StepsFile> =>
  stepsFrom(await parseSettingsFile(path, KIND), path);
