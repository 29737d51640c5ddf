import type { Task } from '../../answers/task.ts';
import type { Context } from '../../engine/context.ts';
import type { CallEstimate } from '../../engine/estimate.ts';
import type { Run } from '../../engine/run.ts';
import { estimateLoop, procedureTokens } from './loop/estimate.ts';
import { type TeachingPlan, type TeachJob, validates } from './loop/job.ts';
import type { Method } from './loop/method.ts';
import { singleErrors, validatePass } from './loop/passes.ts';
import { planLoop, type RowReader, type TeachingOptions } from './loop/plan.ts';
import { procedureKindOf } from './loop/procedure-kinds.ts';
import { loopStanding } from './loop/standing.ts';
import { askForSteps, firstMisses } from './loop/start.ts';
import { conclude } from './proven/conclude.ts';
import { holdContest } from './proven/contest.ts';
import { estimateProven, fullestProcedure } from './proven/estimate.ts';
import { type ProvenOptions, planProven } from './proven/plan.ts';
import { editingKind, errorGroups } from './proven/revision.ts';
import { provenStanding } from './proven/standing.ts';
import { study, survey } from './proven/study.ts';

const loop = {
  keepsUnfixed: true,
  kindFor: async ({ job }: Context<TeachJob>) => procedureKindOf(job),
  findHardExamples: firstMisses,
  writeInitial: askForSteps,
  validate: validatePass,
  findErrors: singleErrors,
  standing: loopStanding,
  estimate: estimateLoop,
};

/** The paper, exactly. */
const PRTS: Method = { ...loop, guards: false, checkedAtATime: Infinity, doubtsLabels: false };

/** The paper's loop with validation and guards. It teaches scripts, and resumes the first release's `proven` runs. */
const VALIDATED: Method = { ...loop, guards: true, checkedAtATime: 10, doubtsLabels: true };

/** The default: the teacher studies the rows, and the cheapest of several contenders that is good enough wins. */
const PROVEN: Method = {
  ...VALIDATED,
  keepsUnfixed: false,
  kindFor: editingKind,
  findHardExamples: survey,
  writeInitial: study,
  validate: holdContest,
  findErrors: errorGroups,
  close: conclude,
  standing: provenStanding,
  estimate: estimateProven,
};

export const methodOf = (job: TeachJob): Method => (job.study ? PROVEN : validates(job) ? VALIDATED : PRTS);

export type Options = TeachingOptions & ProvenOptions;

/** Plans the teaching of thinking steps, by the method that the options name. */
export const planTeaching = (task: Task, train: RowReader, options: Options): Promise<TeachingPlan> =>
  options.method === 'prts'
    ? planLoop({ subject: 'steps', ...task }, train, options)
    : planProven(task, train, options);

export const estimateTeaching = (plan: TeachingPlan, models: Run['models']): CallEstimate =>
  methodOf(plan.job).estimate(plan, models);

/** For a dry run: the procedure that a teaching will give, with its steps as a size in tokens. */
export const expectedProcedure = (plan: TeachingPlan, task: Task, models: Run['models']) =>
  plan.job.study ? fullestProcedure(plan, models) : { ...task, steps: procedureTokens(models, plan.job) };
