import type { Calls, Range } from '../../../engine/estimate.ts';
import type { Run } from '../../../engine/run.ts';
import type { Message, Reply } from '../../../models/chat.ts';
import type { Nanos } from '../../../models/cost.ts';
import type { Example } from '../../../procedures/procedure.ts';
import type { Metric } from '../../../stats/analysis-data.ts';
import type { TeachContext } from './job.ts';
import type { Mistake } from './steps-prompts.ts';

export interface Outcome {
  prediction: string | null;
  right: boolean;
  partly?: number;
  failed: boolean;
  /** What the teacher is shown of how the student got there. */
  reasoning: string;
}

/** The text of a procedure, and the rows to try it on. */
export interface Trial {
  procedure: string;
  rows: Example[];
}

export type Reading = { procedure: string } | { fault: string };

/** All that the teaching loop knows of what it teaches: thinking steps, or a script. */
export interface ProcedureKind {
  /** Whether the student can answer with no procedure. If so, its misses are the first hard examples. */
  hasPlainPrompt: boolean;
  /** Whether a row that got no answer shows a fault in the procedure, and not in the row. */
  failuresTeach: boolean;
  metric: Metric;
  /** The groups that training rows are sampled from, and the group of a row. */
  strata: string[];
  stratumOf(truth: string): string;
  defaults: { perStratum: number; validationRows: number };

  /** The student follows each trial's procedure on its rows. */
  try(context: TeachContext, trials: Trial[]): Promise<{ outcomes: Outcome[]; cost: Nanos }[]>;
  /** The teacher answers an example without seeing its label. Gives that answer if it differs from the label. */
  dispute(context: TeachContext, example: Example): Promise<string | undefined>;

  /** `fault` is why the first try was of no use. */
  initialMessages(examples: Example[], fault?: string): Message[];
  analysisMessages(mistake: Mistake): Message[];
  /** One request for each candidate. */
  revisions: string[];
  replyTokens: number;
  mostCharacters: number;
  /** `current` is the procedure that the reply revises. */
  read(reply: Reply, current?: string): Reading;

  /** For a dry run: the calls for so many tries by the student, and so many disputes. */
  estimate(
    models: Run['models'],
    work: { tried: Range; disputes: Range; textBytes: number; tokens: Range },
  ): Calls[];
  /** For a dry run: the handlers that one trial needs besides the one that asks for it. */
  handlersATrial: number;
}

export const CUT_OFF = 'It was cut off at the output cap.';
