import { type ClassFlags, procedureFrom } from '../classes.ts';
import { type ColumnFlags, fileFrom, type ModelFlags } from '../options.ts';
import type { Outcome } from '../outcome.ts';
import { submit } from '../submit.ts';

interface Flags extends ModelFlags, ColumnFlags, ClassFlags {
  steps?: string;
  reasoning?: boolean;
  batchApi?: boolean;
  confidence?: boolean;
  unsure?: 'teacher' | 'blank';
  out?: string;
}

export async function classify(path: string, flags: Flags): Promise<Outcome> {
  const { steps, reasoning, batchApi, confidence, unsure } = flags;
  const request = {
    command: 'classify',
    data: fileFrom(path, flags),
    ...(await procedureFrom(flags)),
    confidence,
    unsure,
    reasoning,
    batchApi,
  } as const;
  return submit(request, flags, {
    reads: [path, steps, flags.classes, flags.schema],
    result: 'rows',
    writes: [flags.out],
  });
}
