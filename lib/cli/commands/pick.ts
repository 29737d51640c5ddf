import { type ClassFlags, procedureFrom } from '../classes.ts';
import { type ColumnFlags, fileFrom, type ModelFlags } from '../options.ts';
import type { Outcome } from '../outcome.ts';
import { checkUnlabelled } from '../outputs.ts';
import { submit } from '../submit.ts';

interface Flags extends ModelFlags, ColumnFlags, ClassFlags {
  steps?: string;
  count?: number;
  samples?: number;
  teacherLabels?: boolean;
  out: string;
}

export async function pick(path: string, flags: Flags): Promise<Outcome> {
  const { count, samples, teacherLabels, out } = flags;
  if (!flags.dryRun) checkUnlabelled('pick', [out]);
  const request = {
    command: 'pick',
    data: fileFrom(path, flags),
    ...(await procedureFrom(flags)),
    count,
    samples,
    teacherLabels,
  } as const;
  return submit(request, flags, {
    reads: [path, flags.steps, flags.classes, flags.schema],
    result: 'pick',
    writes: [out],
  });
}
