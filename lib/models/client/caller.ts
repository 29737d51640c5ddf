import type { Key } from '../../store/store.ts';
import type { Nanos } from '../cost.ts';
import type { Warn } from '../provider.ts';
import type { RunModels } from './call-record.ts';
import type { Call } from './send.ts';
import type { Worker } from './worker.ts';

/** One invocation of a handler, as the model client sees it. */
export interface Caller {
  worker: Worker;
  run: RunModels & { epoch: number; retryFrom: number };
  /** When the handler must be done, in epoch milliseconds. */
  deadline: number;
  warn: Warn;
  /** Which repeat of an experiment's cell this is. Repeats share no call. */
  repeat?: number;
  /** Awaited before the run writes to a call record. */
  onBuy?(key: Key): Promise<void>;
  /** Hears of each reply that is taken from another run. */
  onReuse?(key: Key): void;
  /** Hears of each reply that is used, with what it cost when it was bought. */
  onReply?(call: string, cost: Nanos, ms: number): void;
  /** If given, a chat call with no stored reply is not sent: it is passed here, and `Deferred` is thrown. */
  defer?(call: Missing): void;
}

/** A call with no stored reply, and the key and version of its record. */
export interface Missing extends Call {
  key: Key;
  version: string | undefined;
  inBatch?: { runId: string; token: string };
}
