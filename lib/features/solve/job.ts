import type { RowsJob } from '../../engine/jobs.ts';
import type { PlannerTask } from '../../lwt/task.ts';
import type { ScriptEvent } from '../script/job.ts';
import type { PromptPart, SolveMethod } from './prompts.ts';

/** `solve` has one row, and `solve-rows` plans afresh for each chunk of one row. A row's `input` is its query. */
export interface SolveJob extends RowsJob {
  kind: 'solve' | 'solve-rows';
  task: PlannerTask;
  method: SolveMethod;
  omit?: PromptPart[];
}

export type SolveEvent =
  ScriptEvent | { type: 'plan'; plan: string } | { type: 'script'; revision: number; script: string };
