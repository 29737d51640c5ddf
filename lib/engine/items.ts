import type { Failure } from '../models/client/call-record.ts';
import type { Nanos } from '../models/cost.ts';
import { partitionOf } from '../store/keys.ts';
import type { Store } from '../store/store.ts';
import { update } from '../store/update.ts';
import type { DataRow, Job } from './jobs.ts';
import { type PackedRow, packRow, unpackRow } from './packed-rows.ts';

export interface RowResult {
  /** The prediction or the script's answer; null if there is none. */
  output: string | null;
  label?: string;
  failure?: Failure;
  warning?: string;
  reasoning?: string;
  /** The share of samples that gave the output. */
  agreement?: number;
  confidence?: number;
  /** `nobody` is an unsure row that is left for a person. */
  answeredBy?: 'student' | 'teacher' | 'nobody';
  /** The student's answer to a row that is left for a person. */
  guess?: string;
}

/** What each call cost when it was bought, and how long it took, by the call's name. */
export type CallNotes = Record<string, [cost: Nanos, ms: number]>;

/** What a run stores. Each item has a stable key, so writing it again is harmless. */
export function itemsOf(store: Store, runId: string) {
  const partition = partitionOf(runId);
  const item = <T>(...path: (string | number)[]) => {
    const key = { partition, id: path.join('#') };
    const get = async () => (await store.get<T>(key))?.value;
    return {
      get,
      put: (value: T) => store.put(key, value),
      update: (change: (current: T | undefined) => T | undefined | Promise<T | undefined>) =>
        update(store, key, change),
      /** For an item that an earlier state wrote. */
      async need(): Promise<T> {
        const value = await get();
        if (value === undefined) throw new Error(`Run ${runId} has no item ${key.id}.`);
        return value;
      },
    };
  };
  const list = <T>(prefix: string) => store.list<T>(partition, { prefix });

  return {
    /** A feature names its own items with these two. */
    item,
    list,
    job: <J extends Job>(job: string) => item<J>('job', job),
    rows(data: string, chunk: number) {
      const packed = item<PackedRow[]>('rows', data, chunk);
      return {
        get: async () => (await packed.get())?.map(unpackRow),
        need: async () => (await packed.need()).map(unpackRow),
        async put(rows: DataRow[]) {
          const value = rows.map(packRow);
          store.checkRoom?.(Buffer.byteLength(JSON.stringify(value)));
          await packed.put(value);
        },
      };
    },
    /** In the order of the rows; null for one not reached yet. */
    results: (job: string, chunk: number) => item<(RowResult | null)[]>('results', job, chunk),
    result: <Result>(epoch: number) => item<Result>('result', epoch),
    /** The last unexpected error, since its message is kept out of the execution's history. */
    crash: (epoch: number) => item<string>('crash', epoch),
    calls: (job: string, part: string) => item<CallNotes>('calls', job, part),
    /** The calls that a measured job used, each once. `prefix` selects some handlers' notes. */
    async allCalls(job: string, prefix = ''): Promise<CallNotes> {
      const all: CallNotes = {};
      for await (const { value } of list<CallNotes>(`calls#${job}#${prefix}`)) Object.assign(all, value);
      return all;
    },
  };
}

export type Items = ReturnType<typeof itemsOf>;

export function totalOf(notes: CallNotes): { calls: number; cost: Nanos; ms: number } {
  const calls = Object.values(notes);
  const sum = (field: 0 | 1) => calls.reduce((total, call) => total + call[field], 0);
  return { calls: calls.length, cost: sum(0), ms: sum(1) };
}
