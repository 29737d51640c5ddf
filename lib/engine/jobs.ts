import type { Json } from '../../statemachines/asl.ts';
import type { Baseline } from '../features/experiment/baselines/index.ts';
import type { PromptPart, SolveMethod } from '../features/solve/prompts.ts';
import type { ProblemName } from '../lwt/problems/index.ts';
import type { PlannerTask } from '../lwt/task.ts';
import type { Role } from '../models/model.ts';
import type { Task } from '../procedures/prompt.ts';
import type { CellName } from '../stats/analysis.ts';

/** A run is one or more jobs. This one is started; it starts the others. */
export const MAIN_JOB = 'main';

/** All that a state carries: where in the store its work is. */
export interface At {
  runId: string;
  epoch: number;
  job: string;
  /** Of a script: 0, and one more for each repair. */
  revision: number;
  chunk: number;
}

/** Rows that were copied into the store, so that a run does not depend on the user's file. */
export interface Data {
  name: string;
  columns: string[];
  rows: number;
  chunks: number;
}

export interface DataRow {
  /** As in the file. */
  values: Record<string, Json>;
  /** What the model is given: `text` to classify, or a script's inputs by name. */
  inputs: Record<string, string>;
  label?: string;
}

export interface Common {
  /** Which of the run's models plays each role, where that is not the one named for the role. */
  cast?: Partial<Record<Role, string>>;
  /** Jobs that differ in this share no call. */
  repeat?: number;
  /** The job is being measured: a row that fails is a result, not a reason to stop, and its calls are noted. */
  measured?: boolean;
}

/** What is taught: thinking steps for classes, or a script for queries. Both are "steps" to the loop. */
export type Subject =
  ({ subject: 'steps' } & Task) | { subject: 'script'; task: string; problem?: ProblemName };

export type TeachJob = Common &
  Subject & {
    kind: 'teach';
    /** `prts` is the paper. `proven` validates, makes further passes and guards against memorising. */
    method: 'prts' | 'proven';
    /** An experiment's cells may need only the start of a teaching. */
    upTo: 'hard-examples' | 'initial-steps' | 'the-end';
    checking: boolean;
    /** The most revisions for one hard example. */
    attempts: number;
    passes: number;
    /** Steps to start from, in place of the teacher's. */
    from?: string;
    /** The jobs that classify the test rows without and with the steps. */
    tests?: { before: string; after: string };
  };

export type Sampler = 'hard' | 'easy' | 'unbalanced' | 'similar';

export interface ClassifyJob extends Common, Task {
  kind: 'classify';
  data: Data;
  /** Absent or empty for the plain prompt. `rounds` takes a teaching's steps after so many hard examples. */
  steps?: string | { taughtBy: string; rounds?: number };
  /** Demonstrations, from the training rows of a teach job. */
  shots?: { sampler: Sampler; lesson: string; explained: boolean; embedded?: boolean };
  /** Keep the student's reasoning with each row. */
  reasoning?: boolean;
  /** Ask so many times at a temperature, and keep how far the answers agree. */
  samples?: number;
  answeredBy?: 'teacher';
  /** Ask through the provider's Batch API. */
  batchApi?: boolean;
}

/** `solve` has one row, and `solve-rows` plans afresh for each chunk of one row. A row's `input` is its query. */
export interface SolveJob extends Common {
  kind: 'solve' | 'solve-rows';
  data: Data;
  task: PlannerTask;
  method: SolveMethod;
  omit?: PromptPart[];
}

export interface ScriptJob extends Common {
  kind: 'script' | 'script-rows';
  data: Data;
  script: string;
}

export interface BaselineJob extends Common {
  kind: 'baseline';
  data: Data;
  method: Baseline;
  problem: ProblemName;
  batchApi?: boolean;
}

export interface PickJob extends Common, Task {
  kind: 'pick';
  data: Data;
  count: number;
  samples: number;
  teacherLabels: boolean;
}

/** Its teacher and student are keys of the run's models. */
export interface CellPlan extends CellName {
  id: string;
  problem?: ProblemName;
  /** For each repeat: the job that answers the test rows, and the one that taught it. */
  repeats: { job: string; lesson?: string; rounds?: string[] }[];
  promptTokens?: number;
}

export interface ExperimentJob extends Common {
  kind: 'experiment';
  name: string;
  seed: number;
  /** All of these are done before any of the cells. */
  lessons: string[];
  cells: CellPlan[];
  against?: string;
  gate?: { floor?: number; baseline?: string };
}

export type BatchJob = ClassifyJob | BaselineJob | SolveJob | ScriptJob;
export type Job = TeachJob | BatchJob | PickJob | ExperimentJob;

export const MACHINE_OF = {
  teach: 'teach',
  classify: 'batch',
  baseline: 'batch',
  solve: 'solve',
  'solve-rows': 'batch',
  script: 'script',
  'script-rows': 'batch',
  pick: 'pick',
  experiment: 'experiment',
} as const satisfies Record<Job['kind'], string>;
