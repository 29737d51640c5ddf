import { z } from 'zod';
import { taskOf } from '../answers/task.ts';
import { readSettingsFile } from '../files/settings-file.ts';
import { checkProcedure } from './check.ts';
import { StepsFile } from './procedure.ts';

export async function readStepsFile(path: string): Promise<StepsFile> {
  const form = 'A steps file, as "teach --out" writes it, is JSON with version, task, labels and steps.';
  const schema = StepsFile.extend({ version: z.literal([1, 2]) });
  const {
    version: _,
    steps,
    ...rest
  } = await readSettingsFile(path, schema, { code: 'invalid_steps', newest: 2, form });
  return checkProcedure({ ...rest, ...taskOf(rest), steps: steps.trim() === '' ? '' : steps }, path);
}
