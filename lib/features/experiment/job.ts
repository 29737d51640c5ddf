import type { Items } from '../../engine/items.ts';
import type { Job, RowsJob } from '../../engine/jobs.ts';
import type { ProblemName } from '../../lwt/problems/problem.ts';
import type { Example } from '../../procedures/procedure.ts';
import type { CellName } from '../../stats/analysis-data.ts';
import type { ScriptJob } from '../script/job.ts';
import type { SolveJob } from '../solve/job.ts';
import type { TaughtJob } from '../teach/loop/job.ts';
import type { Baseline } from './baselines/baseline.ts';
import type { ExperimentSpec } from './spec.ts';

/** Demonstrations, from the training rows of the teach job that `lesson` names. */
export interface Shots {
  sampler: 'hard' | 'easy' | 'unbalanced' | 'similar';
  lesson: string;
  explained: boolean;
  embedded?: boolean;
}

/** Answers a classification cell's test rows. */
export interface ClassCellJob extends TaughtJob {
  shots?: Shots;
}

/** Answers a query cell's test rows by one of the papers' baselines. */
export interface BaselineJob extends RowsJob {
  kind: 'baseline';
  method: Baseline;
  problem: ProblemName;
}

export type CellJob = ClassCellJob | BaselineJob | SolveJob | ScriptJob;

/** Its teacher and student are keys of the run's models. */
export interface CellPlan extends CellName {
  id: string;
  problem?: ProblemName;
  /** For each repeat: the job that answers the test rows, the teach job behind it, and a job for each round. */
  repeats: { job: string; lesson?: string; rounds?: string[] }[];
  promptTokens?: number;
}

export interface ExperimentJob extends Job {
  kind: 'experiment';
  name: string;
  seed: number;
  /** The teach jobs, which are all done before any cell. */
  lessons: string[];
  cells: CellPlan[];
  against?: string;
  gate?: ExperimentSpec['gate'];
}

export type ExperimentEvent = { type: 'grid'; cells: number; teachings: number };

/** The rows among which similar demonstrations are sought, for the test rows of this name. */
export const poolItem = (items: Items, data: string) => items.item<Example[]>('pool', data);
