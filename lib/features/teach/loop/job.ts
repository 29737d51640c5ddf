import type { Task } from '../../../answers/task.ts';
import { digest } from '../../../digest.ts';
import type { Context } from '../../../engine/context.ts';
import type { Items } from '../../../engine/items.ts';
import type { Job } from '../../../engine/jobs.ts';
import type { ErrorInfo } from '../../../engine/run.ts';
import type { ProblemName } from '../../../lwt/problems/problem.ts';
import type { Nanos } from '../../../models/cost.ts';
import type { Example, Taught } from '../../../procedures/procedure.ts';
import type { ScoredAnswer } from '../../../stats/analysis-data.ts';
import type { AnyClassifyJob } from '../../classify/job.ts';
import type { Candidate } from './checking.ts';
import type { Method } from './method.ts';
import type { ProcedureKind } from './procedure-kind.ts';
import type { Ranked } from './sample.ts';

export interface ScriptTask {
  task: string;
  problem?: ProblemName;
  /** The answers are tags, whose order does not count. */
  multiLabel?: boolean;
}

/** What is taught: thinking steps for a task's classes, or a script for its queries. */
export type TeachTask = ({ subject: 'steps' } & Task) | ({ subject: 'script' } & ScriptTask);

export type TeachJob = Job &
  TeachTask & {
    kind: 'teach';
    method: 'prts' | 'proven';
    /** Absent from `proven` jobs that teach a script, and from those that the first release stored. */
    study?: Study;
    /** An experiment's cells may need only the start of a teaching. */
    upTo: 'hard-examples' | 'initial-steps' | 'the-end';
    checking: boolean;
    /** The most revisions for one hard example. */
    attempts: number;
    passes: number;
    /** The procedure to start from, in place of the teacher's. */
    from?: string;
    /** The jobs that classify the test rows without and with the steps. */
    tests?: { before: string; after: string };
  };

/** The settings of the default method. */
export interface Study {
  /** False teaches with examples alone, and needs no teacher. */
  steps: boolean;
  /** How many examples to show before each text. With 0, no contender has any. */
  examples: number;
  embedder?: string;
  /** Whether answering after reasoning is a contender. */
  reasoning: boolean;
  target?: number;
  /** The validation rows are the user's own file, and never become examples. */
  ownValidation: boolean;
  /** The most bytes of training rows in one request to the teacher. */
  bytes: number;
  /** How many validation rows the teacher answers, as a yardstick. */
  teacherRows: number;
}

/** Whether rows are set aside, and further passes made. The paper does neither. */
export const validates = (job: Pick<TeachJob, 'method'>): boolean => job.method !== 'prts';

/** A classify job that may take its steps from a teaching: its best, or those after so many hard examples. */
export interface TaughtJob extends AnyClassifyJob {
  steps?: string | { taughtBy: string; rounds?: number };
}

/** A teach job with the rows that it is given. */
export interface TeachingPlan {
  job: TeachJob;
  sample: Ranked[][];
  validation: Example[];
  /** The rows on which a threshold is set. */
  calibration?: Example[];
  /** The whole procedure that is being corrected. */
  old?: Taught;
  warnings?: string[];
}

/** A row that the student got wrong. The default method revises for a group, of which this is the first. */
export interface HardExample extends Example {
  /** More rows that were confused in the same way. */
  alike?: Example[];
  /** Rows that were right, and must stay so. */
  beside?: Example[];
}

export interface HardExamples {
  examples: HardExample[];
  classesWithoutMiss: string[];
}

export interface Attempt {
  reasoning: string;
  prediction: string | null;
  analysis: string;
  candidates: Candidate[];
  /** Why each of the teacher's other revisions was of no use. */
  rejected: string[];
}

/** How a hard example ended. */
export interface Round {
  attempts: number;
  right: boolean;
  /** The id of the procedure that it left. */
  steps: string;
  /** The teacher's own answer, where no revision helped and it differs from the label. */
  disputed?: string;
}

/** How a procedure did on the validation rows. There are fewer outcomes than rows if it was dropped early. */
export interface Validation {
  /** The procedure's id. */
  steps: string;
  outcomes: ScoredAnswer[];
  cost: Nanos;
}

export type TeachEvent =
  | { type: 'hard-examples'; found: number; classesWithoutMiss: string[] }
  | { type: 'initial-steps'; steps: string }
  | ({ type: 'example'; example: number; of: number; prediction: string | null; right: boolean } & Example)
  | ({ type: 'attempt'; example: number; attempt: number; before: string; kept: number | null } & Attempt)
  | { type: 'disputed'; example: number; label: string; teacher: string }
  | { type: 'validation'; pass: number; score: number | null; rows: number; of: number }
  | { type: 'fresh-errors'; pass: number; found: number }
  | { type: 'study'; rows: number; of: number; groups: number }
  | { type: 'contest'; pass: number; chosen: string; accuracy: number; rows: number };

export type TeachContext = Context<TeachJob, TeachEvent> & { method: Method; kind: ProcedureKind };

/** Starts the names of the call notes made up to the initial steps, which are all that the `its` method costs. */
export const BEFORE_REVISION = 'start-';

/** What one teach job stores. */
export function teachItems({ item }: Items, job: string) {
  const procedure = (id: string) => item<string>('steps', id);
  return {
    /** The training rows, by stratum and in seeded order. */
    sample: item<Ranked[][]>('sample', job),
    validationRows: item<Example[]>('validation-rows', job),
    /** All the hard examples up to and including a pass, which counts from 1. */
    hard: (pass: number) => item<HardExamples>('hard', job, pass),
    /** The text of steps or a script. States carry only its id. */
    procedure,
    async saveProcedure(text: string): Promise<string> {
      await procedure(digest(text)).put(text);
      return digest(text);
    },
    initial: item<string>('initial', job),
    attempt: (example: number, attempt: number) => item<Attempt>('attempt', job, example, attempt),
    round: (example: number) => item<Round>('round', job, example),
    /** Pass 0 is the initial procedure, and pass -1 the plain prompt. */
    validation: (pass: number) => item<Validation>('validation', job, pass),
    /** Whether another pass followed, and what the run had spent by then. */
    decision: (pass: number) => item<{ again: boolean; spent: Nanos }>('decision', job, pass),
    /** Why a teaching in an experiment gave nothing. */
    failure: item<ErrorInfo>('no-steps', job),
    calibrationRows: item<Example[]>('calibration-rows', job),
    old: item<Taught>('old', job),
    /** A teaching that has ended is not replayed, so its steps cannot change under the rows that used them. */
    ended: item<true>('ended', job),
  };
}

export const storedBy = ({ items, at }: Pick<Context, 'items' | 'at'>) => teachItems(items, at.job);
