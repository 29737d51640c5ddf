import type { Json } from '../json.ts';
import type { Script } from '../lwt/script.ts';
import type { IsLive } from '../models/budget/ledger.ts';
import type { Connection } from '../models/provider.ts';
import type { Store } from '../store/store.ts';
import type { KindOf } from './run-kind.ts';

/** Executions of the `run` machine: Step Functions, or the embedded runner. */
export interface Executions {
  /** The id that an execution of this name will have. */
  idOf(name: string): string;
  start(name: string, input: Json): Promise<void>;
  stop(id: string): Promise<void>;
  stateOf(id: string): Promise<'running' | 'ended' | 'unknown'>;
}

/** Gives the ARN of a machine that runs scripts of this shape on at most `width` handlers, creating it if need be. */
export type MachineFor = (script: Script, width?: number) => Promise<string>;

/** What starting, reading and ending runs needs from this machine or a deployment. */
export interface Host {
  store: Store;
  executions: Executions;
  isLive: IsLive;
  kindOf: KindOf;
  /** For a host that can read the models' keys, and so can answer without a run. */
  connection?: Connection;
  /** For a host whose uploads can be removed before they expire. */
  uploads?: { sweep(isUnwanted: (hash: string, savedAt: number) => boolean): Promise<void> };
}
