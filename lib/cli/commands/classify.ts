import { type ClassFlags, neededTaskFrom } from '../classes.ts';
import { type ColumnFlags, fileFrom, type ModelFlags } from '../options.ts';
import type { Outcome } from '../outcome.ts';
import { submit } from '../submit.ts';

interface Flags extends ModelFlags, ColumnFlags, ClassFlags {
  steps?: string;
  reasoning?: boolean;
  batchApi?: boolean;
  out?: string;
}

export async function classify(path: string, flags: Flags): Promise<Outcome> {
  const { steps, reasoning, batchApi } = flags;
  const prompt =
    steps === undefined
      ? await neededTaskFrom(flags, '--steps FILE from teach, or for the plain prompt with ')
      : await (await import('../../procedures/steps-file.ts')).readStepsFile(steps);
  const request = {
    command: 'classify',
    data: fileFrom(path, flags),
    ...prompt,
    reasoning,
    batchApi,
  } as const;
  return submit(request, flags, { reads: [path, steps, flags.classes], result: 'rows', writes: [flags.out] });
}
