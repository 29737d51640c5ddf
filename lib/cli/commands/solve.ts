import { InputError } from '../../errors.ts';
import type { SolveMethod } from '../../features/solve/prompts.ts';
import { askingAbout, loadTask } from '../../features/solve/task-file.ts';
import { readTextFile } from '../../files/text.ts';
import type { ModelFlags } from '../options.ts';
import type { Outcome } from '../outcome.ts';
import { submit } from '../submit.ts';

interface Flags extends ModelFlags {
  task?: string;
  method?: SolveMethod;
  inputFile?: string;
  save?: string;
}

export async function solve(given: string | undefined, flags: Flags): Promise<Outcome> {
  const { task: name = 'general', inputFile, method, save } = flags;
  const query = inputFile === undefined ? given : await readTextFile(inputFile);
  if (query === undefined)
    throw new InputError('usage', 'Give the problem to solve, in quotes or with --input-file FILE.');
  const loaded = await loadTask(name);
  const task = inputFile !== undefined && given?.trim() ? askingAbout(loaded, given) : loaded;
  return submit({ command: 'solve', query, task, method }, flags, {
    reads: [name, inputFile],
    result: 'answer',
    writes: [save],
  });
}
