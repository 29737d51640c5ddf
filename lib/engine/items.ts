import type { Doubt } from '../features/pick/least-sure.ts';
import type { Candidate } from '../features/teach/checking.ts';
import type { Ranked } from '../features/teach/sample.ts';
import type { Failure } from '../models/client/call-record.ts';
import type { Nanos } from '../models/cost.ts';
import type { Example } from '../procedures/prompt.ts';
import { partitionOf } from '../store/keys.ts';
import type { Store } from '../store/store.ts';
import { update } from '../store/update.ts';
import type { At, DataRow, Job } from './jobs.ts';
import type { Result } from './results.ts';

export interface RowResult {
  /** The predicted class or the script's answer; null if there is none. */
  output: string | null;
  label?: string;
  failure?: Failure;
  warning?: string;
  reasoning?: string;
  /** The share of samples that gave the output. */
  agreement?: number;
}

export interface Attempt {
  reasoning: string;
  prediction: string | null;
  analysis: string;
  candidates: Candidate[];
  /** Why each of the teacher's other revisions was of no use. */
  rejected: string[];
}

/** How a hard example ended, and the id of the steps that it left. */
export interface Round {
  attempts: number;
  right: boolean;
  steps: string;
  /** The teacher's own answer, where no revision helped and it differs from the label. */
  disputed?: string;
}

/** How some steps did on the validation rows. There are fewer outcomes than rows if they were losing. */
export interface Validation {
  steps: string;
  outcomes: { output: string | null; right: boolean; failed: boolean }[];
  cost: Nanos;
}

/** What was decided after a pass, and what the run had spent by then. */
export interface Decision {
  again: boolean;
  spent: Nanos;
}

/** What each call cost when it was bought, and how long it took, by the call's name. */
export type CallNotes = Record<string, [cost: Nanos, ms: number]>;

/** One step's output for one row. Null where a step that it reads has none. */
export type NodeOutput = string | Failure | null;

export interface StoredNode {
  cells: NodeOutput[];
  startedAt: number;
  endedAt: number;
}

export interface Verdict {
  answer: string | null;
  /** With an answer, the script missed some items; without, this is why there is none. */
  fault?: Failure;
}

/** Starts the names of the notes that a teaching made up to its initial steps, which is all that `its` costs. */
export const BEFORE_REVISION = 'start-';

/** Where one script's run is kept. */
export type Place = Pick<At, 'job' | 'chunk' | 'revision'>;

/** Everything that a run stores, by name. Each has a stable key, so writing it again is harmless. */
export function itemsOf(store: Store, runId: string) {
  const item = <T>(...path: (string | number)[]) => {
    const key = { partition: partitionOf(runId), id: path.join('#') };
    const get = async () => (await store.get<T>(key))?.value;
    return {
      get,
      put: (value: T) => store.put(key, value),
      update: (change: (current: T | undefined) => T | undefined) => update(store, key, change),
      /** For an item that an earlier state wrote. */
      async need(): Promise<T> {
        const value = await get();
        if (value === undefined) throw new Error(`Run ${runId} has no item ${key.id}.`);
        return value;
      },
    };
  };
  return {
    job: (job: string) => item<Job>('job', job),
    rows: (data: string, chunk: number) => item<DataRow[]>('rows', data, chunk),
    /** In the order of the rows; null for one not reached yet. */
    results: (job: string, chunk: number) => item<(RowResult | null)[]>('results', job, chunk),
    result: (epoch: number) => item<Result>('result', epoch),
    /** The last unexpected error, since a Distributed Map does not pass its children's on. */
    crash: (epoch: number) => item<string>('crash', epoch),

    calls: (job: string, part: string) => item<CallNotes>('calls', job, part),
    /** The calls that a measured job used, each once. */
    async allCalls(job: string, part = ''): Promise<CallNotes> {
      const all: CallNotes = {};
      for await (const { value } of store.list<CallNotes>(partitionOf(runId), {
        prefix: `calls#${job}#${part}`,
      })) {
        Object.assign(all, value);
      }
      return all;
    },

    /** A teaching's training rows, by class and in seeded order. */
    sample: (job: string) => item<Ranked[][]>('sample', job),
    /** The rows among which similar demonstrations are sought, for the test rows of this name. */
    pool: (data: string) => item<Example[]>('pool', data),
    validationRows: (job: string) => item<Example[]>('validation-rows', job),
    /** All the hard examples up to and including a pass, which counts from 1. */
    hard: (job: string, pass: number) =>
      item<{ examples: Example[]; classesWithoutMiss: string[] }>('hard', job, pass),
    steps: (id: string) => item<string>('steps', id),
    initialSteps: (job: string) => item<string>('initial', job),
    attempt: (job: string, example: number, attempt: number) =>
      item<Attempt>('attempt', job, example, attempt),
    /** A teaching that has ended is not replayed, so its steps cannot change under the rows that used them. */
    ended: (job: string) => item<true>('ended', job),
    round: (job: string, example: number) => item<Round>('round', job, example),
    /** Pass 0 is the initial steps, and pass -1 the plain prompt. */
    validation: (job: string, pass: number) => item<Validation>('validation', job, pass),
    decision: (job: string, pass: number) => item<Decision>('decision', job, pass),
    picked: (job: string) => item<(Doubt & DataRow)[]>('picked', job),

    plan: ({ job, chunk }: Place) => item<string | Failure>('plan', job, chunk),
    script: ({ job, chunk, revision }: Place) =>
      item<{ text: string; failure?: Failure }>('script', job, chunk, revision),
    verdict: ({ job, chunk, revision }: Place) => item<Verdict>('verdict', job, chunk, revision),
    /** When an EACH began, which is before the Task that stores its node. */
    opened: ({ job, chunk, revision }: Place, position: number) =>
      item<number>('opened', job, chunk, revision, position),
    node: ({ job, chunk, revision }: Place, position: number) =>
      item<StoredNode>('node', job, chunk, revision, position),
  };
}

export type Items = ReturnType<typeof itemsOf>;

export function totalOf(notes: CallNotes): { calls: number; cost: Nanos; ms: number } {
  const calls = Object.values(notes);
  const sum = (field: 0 | 1) => calls.reduce((total, call) => total + call[field], 0);
  return { calls: calls.length, cost: sum(0), ms: sum(1) };
}
