import { z } from 'zod';
import { readSettingsFile } from '../files/settings-file.ts';
import { StepsFile } from './procedure.ts';

export async function readStepsFile(path: string): Promise<StepsFile> {
  const form = 'A steps file, as "teach --out" writes it, is JSON with version, task, labels and steps.';
  const schema = StepsFile.extend({ version: z.literal(1) });
  const {
    version: _,
    steps,
    ...task
  } = await readSettingsFile(path, schema, { code: 'invalid_steps', form });
  return { ...task, steps: steps.trim() === '' ? '' : steps };
}

/** A line of the steps to a line of the file, so that people can read, edit and diff it. */
export function formatSteps(
  { task, labels, descriptions, steps }: StepsFile,
  origin: Record<string, unknown>,
): string {
  const lines = steps === '' ? [] : steps.split('\n');
  return `${JSON.stringify({ version: 1, task, labels, descriptions, steps: lines, origin }, null, 2)}\n`;
}
