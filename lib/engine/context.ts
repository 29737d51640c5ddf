import type { Ask } from '../models/chat.ts';
import type { Caller } from '../models/client/caller.ts';
import { openDryClient, openModelClient } from '../models/client/client.ts';
import type { Worker } from '../models/client/worker.ts';
import { RunHalted } from '../models/errors.ts';
import type { Key } from '../store/store.ts';
import { callRecorder } from './call-notes.ts';
import { modelsFor } from './estimate.ts';
import { type EngineEvent, recordEvent } from './events.ts';
import type { MachineFor } from './host.ts';
import { type CallNotes, type Items, itemsOf } from './items.ts';
import type { At, Job } from './jobs.ts';
import { purchaseNotes } from './purchases.ts';
import { noteReuse } from './reuse.ts';
import { getRun, type Run } from './run.ts';

/** What a host gives its handlers. */
export interface Services {
  worker: Worker;
  machineFor: MachineFor;
  /** For a host on which handlers are few and cost money: the most that a run may use at once. */
  maxRunHandlers?: number;
}

/** What one invocation of a handler works with. */
export interface Context<J extends Job = Job, Event = never> extends Services {
  at: At;
  run: Run;
  job: J;
  items: Items;
  ask: Ask;
  /** What `ask` was opened with. */
  caller: Caller;
  /** Stores the calls that this invocation reused, and all that it used if its job is measured. */
  saveNotes(): Promise<void>;
  /** Like `ask`, and also records each call that it uses in the notes given. */
  askNoting(notes: CallNotes): Ask;
  /** Runs `work` with an `ask` that throws `Deferred`, and notes the calls that it would buy in one write. */
  noteAhead(work: (ask: Ask) => Promise<unknown>): Promise<void>;
  emit(event: EngineEvent | Event): Promise<void>;
}

export async function openContext(
  services: Services,
  at: At,
  deadline: number,
  notesPrefix = '',
): Promise<Context> {
  const { worker } = services;
  const items = itemsOf(worker.store, at.runId);
  const run = await getRun(worker.store, at.runId);
  // Lambda may run the last handler twice, which must not fail a run's execution after its success.
  if (run.epoch !== at.epoch || (run.status !== 'running' && run.status !== 'succeeded')) {
    throw new RunHalted('ended', 'The run has ended, or has a newer execution.');
  }
  const job = await items.job(at.job).need();
  const emit = async (event: { type: string; message?: string }) => {
    // The events of hundreds of measured jobs would drown the run's own.
    if (!job.measured || event.type === 'warning') await recordEvent(worker.store, at.runId, event);
  };
  const warned = new Set<string>();
  const warn = async (message: string) => {
    if (warned.has(message)) return;
    warned.add(message);
    // The model client may be holding a paid reply, so a warning that cannot be stored must not throw.
    await emit({ type: 'warning', message }).catch(() => warned.delete(message));
  };
  const recorder = callRecorder(worker.store, at, notesPrefix);
  const reused = new Set<string>();
  const notePurchases = purchaseNotes(worker, items);
  const withModels = { ...run, models: modelsFor(run.models, job) };
  const callerNoting = (mine?: CallNotes): Caller => ({
    worker,
    run: withModels,
    deadline,
    warn,
    repeat: job.repeat,
    onBuy: (key) => notePurchases([key]),
    onReuse: (key) => reused.add(key.partition),
    onReply(call, cost, ms) {
      for (const book of [mine, job.measured && recorder.unsaved]) if (book) book[call] = [cost, ms];
    },
  });
  const askNoting = (mine: CallNotes) => openModelClient(callerNoting(mine));
  const caller = callerNoting();
  return {
    ...services,
    at,
    run: withModels,
    job,
    items: job.measured ? itemsOf(recorder.store, at.runId) : items,
    ask: openModelClient(caller),
    caller,
    saveNotes: () => noteReuse(items, reused).then(recorder.save),
    askNoting,
    async noteAhead(work) {
      const keys: Key[] = [];
      await work(openDryClient(caller, keys));
      await notePurchases(keys);
    },
    emit,
  };
}
