import { ThinkstepsError } from '../../../errors.ts';

/** A definition that Step Functions would reject (`invalid_asl`) or that this runner lacks (`unsupported_asl`). */
export class InvalidDefinition extends ThinkstepsError {
  override name = 'InvalidDefinition';
}

/** A start that Step Functions would refuse, under the name that its SDK gives the error. */
export class StartRefused extends ThinkstepsError {
  constructor(
    name: 'StateMachineDoesNotExist' | 'ExecutionAlreadyExists' | 'InvalidName' | 'InvalidExecutionInput',
    message: string,
  ) {
    super('start_refused', message);
    this.name = name;
  }
}

/** What a state fails with, and what `Retry` and `Catch` match. A Fail state may omit either part. */
export class Failure extends Error {
  override name = 'Failure';
  readonly error: string | undefined;
  override readonly cause: string | undefined;

  constructor(error: string | undefined, cause: string | undefined) {
    super(`${error}: ${cause}`);
    this.error = error;
    this.cause = cause;
  }
}
