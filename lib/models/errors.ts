import { ThinkstepsError } from '../errors.ts';
import type { Usage } from './chat.ts';

/** What a request that gave no reply may have cost: nothing, the usage it reported, or anything up to its cap. */
export type Charge = 'nothing' | 'unknown' | Usage;

/**
 * How far a failure reaches.
 * - `moment`: the same request may work if sent again.
 * - `prompt`: this prompt will not work, but others will.
 * - `run`: nothing will work until the user acts.
 */
export type Reach = 'moment' | 'prompt' | 'run';

/** One request gave no usable reply. Providers throw it, and the model client catches it. */
export class RequestError extends ThinkstepsError {
  override name = 'RequestError';
  readonly reach: Reach;
  readonly charge: Charge;
  readonly retryAfterMs: number | undefined;

  constructor(code: string, message: string, facts: { reach: Reach; charge: Charge; retryAfterMs?: number }) {
    super(code, message);
    this.reach = facts.reach;
    this.charge = facts.charge;
    this.retryAfterMs = facts.retryAfterMs;
  }
}

/** A call that the model client gave up on. It concerns one prompt; the caller decides what that means for the run. */
export class CallError extends ThinkstepsError {
  override name = 'CallError';
  /** The provider was at fault rather than the prompt, so a later try may work. */
  readonly transient: boolean;

  constructor(code: string, message: string, transient: boolean) {
    super(code, message);
    this.transient = transient;
  }
}

/** The run makes no more calls: it is at its budget, was cancelled, or failed elsewhere. */
export class RunHalted extends ThinkstepsError {
  override name = 'RunHalted';
}

/** The call is to go in a provider's batch, so whatever needs its reply stays pending. */
export class Deferred extends Error {
  override name = 'Deferred';
}

/** Another request might not end before the handler's deadline. Its Task retries and carries on. */
export class OutOfTime extends Error {
  override name = 'OutOfTime';

  constructor() {
    super('The handler is near its deadline and has stored its progress.');
  }
}

/** A request was not made or was refused, and the run cannot go on until the user acts. */
export const refusal = (code: string, message: string) =>
  new RequestError(code, message, { reach: 'run', charge: 'nothing' });
