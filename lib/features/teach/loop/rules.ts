/** All that differs between the methods of teaching. */
export interface Method {
  /** Sets rows aside, makes further passes, and returns the procedure that does best on those rows. */
  validates: boolean;
  /** Refuses a procedure that quotes a training row or is too long. */
  guards: boolean;
  /** While checking, losing candidates are dropped after every so many examples. */
  checkedAtATime: number;
  /** Asks the teacher about an example that no revision fixed, since its label may be wrong. */
  doubtsLabels: boolean;
}

export const METHODS = {
  /** The paper, exactly. */
  prts: { validates: false, guards: false, checkedAtATime: Infinity, doubtsLabels: false },
  proven: { validates: true, guards: true, checkedAtATime: 10, doubtsLabels: true },
} satisfies Record<string, Method>;

export type MethodName = keyof typeof METHODS;
export const methodOf = (job: { method: MethodName }): Method => METHODS[job.method];

/** The plain prompt is validated as the pass before the initial steps, which are pass 0. */
export const PLAIN = -1;
export const PASSES = 4;
export const VALIDATED_AT_A_TIME = 25;
/** A further pass tries so many training rows, and works on so many of their errors. */
export const FRESH = { rows: 60, errors: 5 } as const;

export function passName(pass: number, subject = 'steps'): string {
  return pass === PLAIN ? 'plain prompt' : pass === 0 ? `initial ${subject}` : `pass ${pass}`;
}
