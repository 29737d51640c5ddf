import type { SolveMethod } from '../../features/solve/prompts.ts';
import { loadTask } from '../../features/solve/task-file.ts';
import type { ModelFlags } from '../options.ts';
import type { Outcome } from '../outcome.ts';
import { submit } from '../submit.ts';

interface Flags extends ModelFlags {
  task?: string;
  method?: SolveMethod;
  save?: string;
}

export async function solve(query: string, flags: Flags): Promise<Outcome> {
  const { task = 'general', method, save } = flags;
  return submit({ command: 'solve', query, task: await loadTask(task), method }, flags, {
    reads: [task],
    result: 'answer',
    writes: [save],
  });
}
