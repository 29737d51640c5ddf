import { digest } from '../digest.ts';
import type { Store } from '../store/store.ts';
import { type CallNotes, itemsOf } from './items.ts';
import type { At } from './jobs.ts';

/**
 * Records the calls that a measured job's handler uses. Work that is stored is never done again, so its calls
 * must be stored first, or a handler that died in between would leave the job looking cheaper than it was.
 */
export function callRecorder(store: Store, { runId, job }: At, prefix: string) {
  const unsaved: CallNotes = {};
  let saving = Promise.resolve();

  async function write(): Promise<void> {
    const calls = Object.keys(unsaved).sort();
    if (calls.length === 0) return;
    await itemsOf(store, runId)
      .calls(job, prefix + digest(calls))
      .put({ ...unsaved });
    for (const call of calls) delete unsaved[call];
  }
  /** One write at a time, which takes all that was noted while the last was under way. */
  function save(): Promise<void> {
    saving = saving.then(write, write);
    return saving;
  }
  const notesFirst: Store = {
    get: (key) => store.get(key),
    list: (partition, options) => store.list(partition, options),
    checkRoom: (bytes) => store.checkRoom?.(bytes),
    delete: (key) => store.delete(key),
    put: (key, value) => save().then(() => store.put(key, value)),
    swap: (key, expected, value) => save().then(() => store.swap(key, expected, value)),
  };
  return { unsaved, save, store: notesFirst };
}
