import type { z } from 'zod';
import type { MachineName } from '../../statemachines/states.ts';
import type { Ask } from '../models/chat.ts';
import type { Store } from '../store/store.ts';
import type { BatchMode } from './batch.ts';
import type { CallEstimate } from './estimate.ts';
import type { Table } from './export.ts';
import type { HandlerFactory } from './handler.ts';
import type { Answered } from './inspect-answers.ts';
import { type Items, itemsOf } from './items.ts';
import { type Job, MAIN_JOB } from './jobs.ts';
import type { Findings } from './outcome.ts';
import { type ErrorInfo, getRun, type Run } from './run.ts';

/** Gives the path on this machine of a file that a request names. */
export type PathOf = (file: string) => Promise<string>;

/** Work whose input has been checked, and on which nothing has been spent. */
export interface Plan {
  command: string;
  /** The models that it needs: a role alone for the user's choice, or `role:name`. */
  models: string[];
  warnings: string[];
  /** The budget, unless the request gives one. */
  budget?: number;
  /** Reuse no other run's replies, whatever the request says. */
  afresh?: boolean;
  /** Sizes the work to the models and the budget, once those are chosen. Gives any further warnings. */
  fit?(models: Run['models'], budget: number): string[];
  estimate(models: Run['models']): Promise<CallEstimate>;
  /** Stores the jobs and their data. */
  save(items: Items): Promise<void>;
}

/** A run with its main job, for reading. */
export interface OpenRun<J extends Job = Job> {
  store: Store;
  run: Run;
  items: Items;
  job: J;
}

export async function openRun<J extends Job>(store: Store, runId: string): Promise<OpenRun<J>> {
  const run = await getRun(store, runId);
  const items = itemsOf(store, runId);
  return { store, run, items, job: await items.job<J>(MAIN_JOB).need() };
}

/** `of` is 0 while it is unknown, and may grow. */
export interface Progress {
  done: number;
  of: number;
  unit: string;
  /** The part of the work that is under way, if it has a count of its own. */
  stage?: { name: string; done: number; of: number };
}

/** A command that starts a run. Features implement this, and `features/index.ts` lists them. */
export interface RunKind<Request = unknown, J extends Job = Job, Result = unknown> {
  command: string;
  request: z.ZodType<Request>;
  /** The same request with each file that it names replaced, as by an upload's id. */
  mapFiles(request: Request, replace: (file: string) => Promise<string>): Promise<Request>;
  /** Fills in what a request leaves to a stored procedure or a steps file. `plan` gets the result. */
  complete?(request: Request, store: Store): Promise<Request>;
  /** Reads and checks all that a request names. Nothing is stored or spent. */
  plan(request: Request, sources: { pathOf: PathOf; store: Store }): Promise<Plan>;

  /** The machine that runs the main job. */
  machine(job: J): MachineName;
  /** The handlers that it adds, by the names that its machines invoke. */
  handlers: Record<string, HandlerFactory>;
  /** How the batch machine answers the rows of its jobs, by the job's kind. */
  batchModes: Record<string, BatchMode>;

  /** What the run has to show, finished or not. */
  result(run: OpenRun<J>, finished: boolean): Promise<Result>;
  /** Why work that ran to its end is still a failure. */
  failure(result: Result): ErrorInfo | undefined;
  /** The failed rows and the gate of a finished result, if it can have either. */
  findings?(result: Result): Findings;
  progress(run: OpenRun<J>): Promise<Progress>;
  /** The rows that `--out` writes, if it has any. */
  table?(run: OpenRun<J>): Table | undefined;
  /** The jobs whose answers can be browsed, if it has any. `cell` chooses among several. */
  answered?(run: OpenRun<J>, cell: string | undefined): Promise<Answered | undefined>;
  /** Asks a run's questions again, to find the replies that a run of format 1 reused. */
  replay?(run: OpenRun<J>, ask: Ask): Promise<void>;
}

export type KindOf = (command: string) => RunKind;
