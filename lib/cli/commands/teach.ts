import { readStepsFile } from '../../procedures/steps-file.ts';
import { type ClassFlags, taskFrom } from '../classes.ts';
import { type ColumnFlags, fileFrom, type ModelFlags, type TeachingFlags, teachingFrom } from '../options.ts';
import type { Outcome } from '../outcome.ts';
import { submit } from '../submit.ts';

interface Flags extends ModelFlags, ColumnFlags, ClassFlags, TeachingFlags {
  method?: 'proven' | 'prts';
  test?: string;
  perClass?: number;
}

export async function teach(path: string, flags: Flags): Promise<Outcome> {
  const { method, test, perClass } = flags;
  const earlier = flags.from === undefined ? undefined : await readStepsFile(flags.from);
  const { steps, ...task } = { ...earlier, ...(await taskFrom(flags)) };
  const files = {
    train: fileFrom(path, flags),
    test: test === undefined ? undefined : fileFrom(test, flags),
  };
  const request = {
    command: 'teach',
    ...files,
    ...task,
    ...teachingFrom(flags),
    method,
    perClass,
    from: steps || undefined,
  } as const;
  return submit(request, flags, { reads: [path, test, flags.classes], result: 'teach', writes: [flags.out] });
}
