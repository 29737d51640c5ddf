/** The numbers of the `proven` method. */

/** The plain prompt is validated as the pass before the initial steps, which are pass 0. */
export const PLAIN = -1;
export const PASSES = 4;

export const VALIDATION_ROWS = 200;
export const VALIDATED_AT_A_TIME = 25;

/** A further pass tries so many training rows, and works on so many of their errors. */
export const FRESH = { rows: 60, errors: 5 } as const;

export function passName(pass: number, subject = 'steps'): string {
  return pass === PLAIN ? 'plain prompt' : pass === 0 ? `initial ${subject}` : `pass ${pass}`;
}
