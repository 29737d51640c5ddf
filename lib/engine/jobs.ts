import type { Json } from '../json.ts';
import type { Role } from '../models/model.ts';

/** A run is one or more jobs. This one is started, and it starts the others. */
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

/** What every job has. Each feature adds its own fields. */
export interface Job {
  kind: string;
  /** The job's models by role, as keys of the run's models. A role that is left out has the run's own. */
  cast?: Partial<Record<Role, string>>;
  /** Jobs that differ in this share no call. */
  repeat?: number;
  /** In a measured job, failed rows are results rather than a reason to stop, and the calls used are noted. */
  measured?: boolean;
}

/** A job that the batch machine runs, a chunk of rows at a time. */
export interface RowsJob extends Job {
  data: Data;
  /** Ask through the provider's Batch API. */
  batchApi?: boolean;
}
