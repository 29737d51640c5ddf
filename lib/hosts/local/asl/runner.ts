import { randomUUID } from 'node:crypto';
import { LIMITS } from '../../../../statemachines/asl/limits.ts';
import { type Definition, resourceName, type Workflow } from '../../../../statemachines/asl/schema.ts';
import type { Json } from '../../../json.ts';
import { sleep } from '../../../time.ts';
import { StartRefused } from './errors.ts';
import { type Bill, type Ending, Execution, type Host, nameIn } from './execution.ts';
import { bytesOf, throughJson } from './payload.ts';
import { validate } from './validate.ts';

export interface RunnerOptions extends Pick<Host, 'invoke'>, Partial<Pick<Host, 'sleep' | 'onEvent'>> {
  /** Machines by their ARNs, each made and checked only when it is first started. */
  machines?: Map<string, () => Definition>;
}

export interface Outcome extends Ending {
  /** The length of this execution's own history. */
  events: number;
  /** Billable state transitions, with retries and all child executions. */
  transitions: number;
}

/**
 * Runs Step Functions definitions (Standard, JSONata) in this process, within AWS's limits, except those on an
 * expression's time and memory. It need not survive a crash, since a resume finds the finished work in the store.
 */
export class Runner {
  readonly #host: Host;
  readonly #machines = new Map<string, Workflow>();
  readonly #onDemand: RunnerOptions['machines'];
  readonly #namesTaken = new Set<string>();
  readonly #invocations = new Set<Promise<unknown>>();

  constructor(options: RunnerOptions) {
    this.#onDemand = options.machines;
    this.#host = {
      sleep: options.sleep ?? sleep,
      onEvent: options.onEvent,
      create: (...start) => this.#create(...start),
      invoke: async (functionName, payload) => {
        const invocation = options.invoke(functionName, payload);
        this.#invocations.add(invocation);
        return Promise.resolve(invocation).finally(() => this.#invocations.delete(invocation));
      },
    };
  }

  /** Creates or replaces a machine. Throws `InvalidDefinition`, naming what is wrong or not implemented. */
  define(arn: string, definition: Definition): void {
    this.#machines.set(arn, validate(nameIn(arn), definition));
  }

  /** Deletes these machines, and lets the names of past executions be used again. */
  forget(arns: Iterable<string>): void {
    for (const arn of arns) this.#machines.delete(arn);
    this.#namesTaken.clear();
  }

  has(arn: string): boolean {
    return this.#machines.has(arn);
  }

  /** Resolves however the execution ends. Rejects with `StartRefused` if it cannot begin. */
  async execute(
    arn: string,
    input: Json,
    options: { name?: string; signal?: AbortSignal } = {},
  ): Promise<Outcome> {
    const bill = { transitions: 0 };
    const execution = this.#create(arn, input, options.name, bill);
    // A derived signal puts no listeners on the caller's, which many executions may share.
    const ending = await execution.run(AbortSignal.any(options.signal ? [options.signal] : []));
    return { ...ending, events: execution.events, transitions: bill.transitions };
  }

  /** Waits for every invocation: as on Lambda, one runs on after its branch or execution is aborted. */
  async idle(): Promise<void> {
    while (this.#invocations.size > 0) await Promise.allSettled(this.#invocations);
  }

  #create(machineArn: string, input: Json, name: string | undefined, bill: Bill): Execution {
    const make = this.#onDemand?.get(machineArn);
    if (make && !this.has(machineArn)) this.define(machineArn, make());
    const workflow = this.#machines.get(machineArn);
    if (!workflow)
      throw new StartRefused('StateMachineDoesNotExist', `Define ${machineArn} before starting it.`);
    if (bytesOf(input) > LIMITS.payloadBytes) {
      throw new StartRefused(
        'InvalidExecutionInput',
        `The input is over ${LIMITS.payloadBytes} bytes; pass ids.`,
      );
    }
    if (name !== undefined) this.#claim(machineArn, name);
    const start = { machineArn, workflow, name: name ?? randomUUID(), input: throughJson(input) };
    return new Execution(start, this.#host, bill);
  }

  #claim(machineArn: string, name: string): void {
    const { error } = resourceName.safeParse(name);
    if (error) throw new StartRefused('InvalidName', `Execution "${name}": ${error.issues[0]?.message}.`);
    const key = `${machineArn}:${name}`;
    if (this.#namesTaken.has(key)) {
      throw new StartRefused('ExecutionAlreadyExists', `${machineArn} has run as "${name}"; use a new name.`);
    }
    this.#namesTaken.add(key);
  }
}
