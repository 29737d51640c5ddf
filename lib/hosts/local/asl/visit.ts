import { z } from 'zod';
import { evaluate } from '../../../../statemachines/asl/expressions.ts';
import { messageOf } from '../../../errors.ts';
import type { Json } from '../../../json.ts';
import { unlessAborted } from './abort.ts';
import { Failure } from './errors.ts';
import type { Execution } from './execution.ts';
import { bytesOf, checkSize } from './payload.ts';
import type { Variables } from './variables.ts';

/** Where a workflow runs. */
export interface Scope {
  execution: Execution;
  variables: Variables;
  signal: AbortSignal;
  /** In a branch or an inline iteration. */
  nested: boolean;
}

/** A way out of a state: the state's own, a Choice's rule or a catcher. */
interface Exit {
  Assign?: Record<string, Json>;
  Output?: Json;
  Next?: string;
}

export interface Transition {
  output: Json;
  next: string | undefined;
}

/** What only some fields find in `$states`. */
interface Extras {
  result?: Json;
  errorOutput?: Json;
  context?: { Map: Json };
}

const assignments = z.custom<Record<string, Json>>();

/** One stay in one state, from entry to exit. */
export class Visit {
  readonly name: string;
  readonly input: Json;
  readonly scope: Scope;
  retries = 0;
  readonly #enteredTime = new Date().toISOString();

  constructor(name: string, input: Json, scope: Scope) {
    this.name = name;
    this.input = input;
    this.scope = scope;
  }

  record(event: string): void {
    this.scope.execution.record(event);
  }

  sleep(seconds: number): Promise<void> {
    const { execution, signal } = this.scope;
    return unlessAborted(execution.host.sleep(seconds * 1000, signal), signal);
  }

  async evaluate(field: string, template: Json, extras: Extras = {}): Promise<Json> {
    const { execution, variables } = this.scope;
    const State = { Name: this.name, EnteredTime: this.#enteredTime, RetryCount: this.retries };
    const context = { ...execution.context, State, ...extras.context };
    try {
      return await evaluate(template, {
        ...variables.values,
        states: { ...extras, input: this.input, context },
      });
    } catch (error) {
      throw this.#evaluationFailed(field, messageOf(error));
    }
  }

  /** Evaluates a field that must have a certain type or range. */
  async read<T>(field: string, template: Json, shape: z.ZodType<T>, extras?: Extras): Promise<T> {
    return this.expect(field, await this.evaluate(field, template, extras), shape);
  }

  expect<T>(field: string, value: Json, shape: z.ZodType<T>): T {
    const { success, data, error } = shape.safeParse(value);
    if (success) return data;
    throw this.#evaluationFailed(field, z.prettifyError(error));
  }

  /** Passes on a value that is within the payload limit. */
  payload<T extends Json>(what: string, value: T): T {
    checkSize(`The ${what} of state "${this.name}"`, bytesOf(value));
    return value;
  }

  /** `Output` and `Assign` both see the variables as they were at entry. */
  async leave({ Assign, Output, Next }: Exit, unchanged: Json, extras?: Extras): Promise<Transition> {
    const assigned = Assign && (await this.read('Assign', Assign, assignments, extras));
    const output = Output === undefined ? unchanged : await this.evaluate('Output', Output, extras);
    if (output !== this.input) this.payload('output', output);
    if (assigned) this.scope.variables.assign(assigned, this.name);
    return { output, next: Next };
  }

  #evaluationFailed(field: string, reason: string): Failure {
    this.record('EvaluationFailed');
    return new Failure('States.QueryEvaluationError', `State "${this.name}", ${field}: ${reason}`);
  }
}
