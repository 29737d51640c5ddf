import { readTextFile } from '../../files/text.ts';
import type { ProblemName } from '../../lwt/problems/problem.ts';
import { type ColumnFlags, fileFrom, type ModelFlags, type TeachingFlags, teachingFrom } from '../options.ts';
import type { Outcome } from '../outcome.ts';
import { submit } from '../submit.ts';

interface Flags extends ModelFlags, ColumnFlags, TeachingFlags {
  problem?: ProblemName;
  multiLabel?: boolean;
}

export async function teach(path: string, flags: Flags): Promise<Outcome> {
  const from = flags.from === undefined ? undefined : await readTextFile(flags.from);
  const teaching = {
    ...teachingFrom(flags),
    task: flags.task?.trim() || undefined,
    problem: flags.problem,
    multiLabel: flags.multiLabel,
    from,
  };
  return submit({ command: 'script teach', train: fileFrom(path, flags), ...teaching }, flags, {
    reads: [path],
    result: 'teach',
    writes: [flags.out],
  });
}
