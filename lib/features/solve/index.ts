import { z } from 'zod';
import { MAIN_JOB } from '../../engine/jobs.ts';
import { requestFor } from '../../engine/requests.ts';
import type { RunKind } from '../../engine/run-kind.ts';
import { parseScript } from '../../lwt/parse.ts';
import { printScript } from '../../lwt/print.ts';
import { PROBLEM_NAMES } from '../../lwt/problems/problem.ts';
import { taskSchema } from '../../lwt/task.ts';
import { nodesProgress } from '../script/inspect-graph.ts';
import { type AnswerResult, answerFailure, answerResult } from '../script/result.ts';
import { SOLVE_HANDLERS } from './handlers.ts';
import type { SolveJob } from './job.ts';
import { planSolve } from './plan.ts';

const request = requestFor('solve', {
  query: z.string(),
  task: z.union([z.enum([...PROBLEM_NAMES, 'general']), taskSchema]).optional(),
  method: z.enum(['default', 'knot']).optional(),
});

/** Has a planner write a script for one query, and runs it. */
export const solve = {
  command: 'solve',
  request,
  mapFiles: async (given) => given,
  async plan({ query, task = 'general', method = 'default' }) {
    const { builtInTask } = await import('./task-file.ts');
    return planSolve({ query, method, task: typeof task === 'string' ? await builtInTask(task) : task });
  },
  machine: () => 'solve',
  handlers: SOLVE_HANDLERS,
  batchModes: {},
  async result({ items }) {
    const result = await answerResult(items, { job: MAIN_JOB, chunk: 0 });
    // Without an answer the planner's whole reply is kept, since a fault cites its lines.
    if (result.answer === null || result.script === null) return result;
    return { ...result, script: printScript(parseScript(result.script)).trimEnd() };
  },
  failure: answerFailure,
  progress: nodesProgress,
} satisfies RunKind<z.infer<typeof request>, SolveJob, AnswerResult>;
