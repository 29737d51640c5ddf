import type { Context } from '../../../engine/context.ts';
import type { CallEstimate } from '../../../engine/estimate.ts';
import type { Items } from '../../../engine/items.ts';
import type { Run } from '../../../engine/run.ts';
import type { Nanos } from '../../../models/cost.ts';
import type { Taught } from '../../../procedures/procedure.ts';
import type { HardExample, HardExamples, TeachContext, TeachingPlan, TeachJob } from './job.ts';
import type { ProcedureKind } from './procedure-kind.ts';
import type { Proof } from './proof.ts';

/** A teaching as far as it has got. */
export interface Standing {
  /** The procedure to use, once there is one. */
  taught?: Taught;
  validation?: Proof;
}

/** All that differs between the methods of teaching. `../methods.ts` lists them. */
export interface Method {
  /** Refuses a procedure that quotes a training row or is too long. */
  guards: boolean;
  /** While checking, losing candidates are dropped after every so many examples. */
  checkedAtATime: number;
  /** Carries the best candidate into the next attempt even if it fixes nothing. */
  keepsUnfixed: boolean;
  /** Asks the teacher about an example that no revision fixed, since its label may be wrong. */
  doubtsLabels: boolean;

  /** How a pass's revisions are asked for and tried. */
  kindFor(context: Context<TeachJob>, pass: number | undefined): Promise<ProcedureKind>;
  findHardExamples(context: TeachContext): Promise<HardExamples>;
  writeInitial(context: TeachContext): Promise<string>;
  /** Scores the procedure that a pass left. Says whether it gained enough for another pass, and its cost a row. */
  validate(context: TeachContext, pass: Pass): Promise<{ improved: boolean; costARow: Nanos }>;
  /** What a pass is to revise on, besides the hard examples that are known. */
  findErrors(context: TeachContext, pass: Pass, known: HardExample[]): Promise<HardExample[]>;
  close?(context: TeachContext): Promise<void>;

  standing(items: Items, name: string): Promise<Standing>;
  estimate(plan: TeachingPlan, models: Run['models']): CallEstimate;
}

export interface Pass {
  pass: number;
  /** The id of the procedure so far. */
  steps: string;
}

/** The plain prompt is validated as the pass before the initial steps, which are pass 0. */
export const PLAIN = -1;
export const PASSES = 4;
export const VALIDATED_AT_A_TIME = 25;
/** A further pass tries so many training rows, and works on so many of their errors. */
export const FRESH = { rows: 60, errors: 5 } as const;

export function passName(pass: number, subject = 'steps'): string {
  return pass === PLAIN ? 'plain prompt' : pass === 0 ? `initial ${subject}` : `pass ${pass}`;
}
