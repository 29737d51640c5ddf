import { taskOf } from '../../answers/task.ts';
import { versionOf } from '../../procedures/format.ts';
import { taughtOf } from '../../procedures/procedure.ts';
import { readStepsFile } from '../../procedures/steps-file.ts';
import { type ClassFlags, taskFrom } from '../classes.ts';
import { type ColumnFlags, fileFrom, type ModelFlags, type TeachingFlags, teachingFrom } from '../options.ts';
import type { Outcome } from '../outcome.ts';
import { submit } from '../submit.ts';
import { say } from '../terminal.ts';

interface Flags extends ModelFlags, ColumnFlags, ClassFlags, TeachingFlags {
  method?: 'proven' | 'prts';
  test?: string;
  perClass?: number;
  validation?: string;
  target?: number;
  examples?: number | false;
  embedder?: string;
  reasoning: boolean;
  steps: boolean;
}

export async function teach(path: string, flags: Flags): Promise<Outcome> {
  const { method, test, validation, perClass, target, examples, embedder, reasoning, steps } = flags;
  const earlier = flags.from === undefined ? undefined : await readStepsFile(flags.from);
  if (earlier && !earlier.steps && !earlier.examples)
    say(
      `warning: ${flags.from} is only the plain prompt, so there is nothing to correct. Teaching starts afresh, from ${path} alone.`,
    );
  const task = { ...(earlier && taskOf(earlier)), ...(await taskFrom(flags)) };
  const files = {
    train: fileFrom(path, flags),
    test: test === undefined ? undefined : fileFrom(test, flags),
    validation: validation === undefined ? undefined : fileFrom(validation, flags),
  };
  const request = {
    command: 'teach',
    ...files,
    ...task,
    ...teachingFrom(flags),
    method,
    perClass,
    target,
    examples: examples === false ? 0 : examples,
    embedder,
    // The next three are sent in the first release's form where they can be, for a deployment that is still on it.
    steps: steps ? undefined : false,
    reasoning: reasoning ? undefined : false,
    from:
      earlier && versionOf(earlier) > 1
        ? { ...taughtOf(earlier), steps: earlier.steps }
        : earlier?.steps || undefined,
  } as const;
  return submit(request, flags, {
    reads: [path, test, validation, flags.classes, flags.schema],
    result: 'teach',
    writes: [flags.out],
  });
}
