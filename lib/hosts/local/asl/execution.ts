import { LIMITS } from '../../../../statemachines/asl/limits.ts';
import type { Workflow } from '../../../../statemachines/asl/schema.ts';
import type { Json } from '../../../json.ts';
import { Failure } from './errors.ts';
import { Variables } from './variables.ts';
import { runWorkflow } from './workflow.ts';

/** What an execution needs from the runner. */
export interface Host {
  /** Stands in for Lambda. The `name` of an error that it throws is what `Retry` and `Catch` match. */
  invoke(functionName: string, payload: Json): Promise<unknown>;
  /** Does the waiting of Wait states and retries. */
  sleep(ms: number, signal: AbortSignal): Promise<void>;
  /** Hears each history event of each execution, children included. */
  onEvent?(type: string, executionArn: string): void;
  /** A new execution of a defined machine, or `StartRefused`. */
  create(arn: string, input: Json, name: string | undefined, bill: Bill): Execution;
}

/**
 * Billable state transitions, shared by an execution and all of its descendants. AWS charges one for each
 * step executed, each retry and each iteration of a Distributed Map, but none to start an inline iteration
 * (aws.amazon.com/step-functions/pricing). We count every state entered, every retry, and the Start and End
 * of every execution; a Distributed Map child's Start is its iteration's charge. Not checked against a bill.
 */
export interface Bill {
  transitions: number;
}

export interface Ending {
  status: 'SUCCEEDED' | 'FAILED' | 'ABORTED';
  output?: Json;
  error?: string;
  cause?: string;
}

interface Start {
  machineArn: string;
  workflow: Workflow;
  name: string;
  input: Json;
}

/** One run of a workflow, with a history of its own. Events are counted, not kept. */
export class Execution {
  readonly host: Host;
  readonly bill: Bill;
  /** The part of `$states.context` that is the same in every state. */
  readonly context;
  events = 0;
  readonly #workflow: Workflow;

  constructor({ machineArn, workflow, name, input }: Start, host: Host, bill: Bill) {
    this.host = host;
    this.bill = bill;
    this.#workflow = workflow;
    this.context = {
      Execution: {
        Id: `${machineArn.replace(':stateMachine:', ':execution:')}:${name}`,
        Name: name,
        Input: input,
        StartTime: new Date().toISOString(),
        RedriveCount: 0,
      },
      StateMachine: { Id: machineArn, Name: nameIn(machineArn) },
    };
  }

  async run(signal: AbortSignal): Promise<Ending> {
    this.bill.transitions += 2;
    this.record('ExecutionStarted');
    try {
      const scope = { execution: this, variables: new Variables(), signal, nested: false };
      const output = await runWorkflow(this.#workflow, this.context.Execution.Input, scope);
      this.#append('ExecutionSucceeded');
      return { status: 'SUCCEEDED', output };
    } catch (error) {
      if (signal.aborted) {
        this.#append('ExecutionAborted');
        return { status: 'ABORTED' };
      }
      if (!(error instanceof Failure)) throw error;
      this.#append('ExecutionFailed');
      return { status: 'FAILED', error: error.error, cause: error.cause };
    }
  }

  /** Fails one event short of the limit, to leave room for the event that ends the execution. */
  record(type: string): void {
    if (this.events >= LIMITS.historyEvents - 1) {
      throw new Failure('States.Runtime', `The execution reached ${LIMITS.historyEvents} history events.`);
    }
    this.#append(type);
  }

  /** A child of a Distributed Map. */
  child(workflow: Workflow, label: string, name: string, input: Json): Execution {
    const machineArn = `${this.context.StateMachine.Id}/${label}`;
    return new Execution({ machineArn, workflow, name, input }, this.host, this.bill);
  }

  #append(type: string): void {
    this.events++;
    this.host.onEvent?.(type, this.context.Execution.Id);
  }
}

export function nameIn(arn: string): string {
  return arn.slice(arn.lastIndexOf(':') + 1);
}
