/** What each kind of run offers for review. */
import { range } from 'd3-array';
import { shapeOf } from '../../answers/index.ts';
import { type Task, taskOf } from '../../answers/task.ts';
import type { RowResult } from '../../engine/items.ts';
import { type DataRow, MAIN_JOB } from '../../engine/jobs.ts';
import type { OpenRun } from '../../engine/run-kind.ts';
import { InputError } from '../../errors.ts';
import { type Example, type Taught, taughtOf } from '../../procedures/procedure.ts';
import type { ClassifyJob } from '../classify/job.ts';
import { PICK_JOBS, type PickJob, pickedItem } from '../pick/job.ts';
import { type TeachJob, teachItems } from '../teach/loop/job.ts';
import { readRounds } from '../teach/loop/standing.ts';
import { methodOf } from '../teach/methods.ts';
import type { Doubt } from './schemas.ts';

export interface Source {
  task: Task;
  /** The procedure that gave the answers. */
  taught: Partial<Taught>;
  columns: string[];
  chunks: number;
  /** In the order of the rows; null for one that has nothing to review. */
  results(chunk: number): Promise<(RowResult | null)[]>;
  rows(chunk: number): Promise<DataRow[]>;
  /** Why a row needs a person, if it does. */
  doubtOf(result: RowResult): Doubt | undefined;
  /** Labelled rows to compare a row with, for a procedure that has no examples. */
  labelled(): Promise<Example[]>;
}

/** For a procedure with no threshold. Where confidence is agreement, one dissent in five is under it. */
const USUAL_THRESHOLD = 0.9;
const LABELLED_CHUNKS = 4;

export const textOf = (row: DataRow | undefined): string => row?.inputs.text ?? '';

async function classified({ items, job }: OpenRun<ClassifyJob>): Promise<Source> {
  const { name, columns, chunks } = job.data;
  const { score } = shapeOf(job);
  const rows = async (chunk: number) => (await items.rows(name, chunk).get()) ?? [];
  return {
    task: taskOf(job),
    taught: taughtOf(job),
    columns,
    chunks,
    results: async (chunk) => (await items.results(MAIN_JOB, chunk).get()) ?? [],
    rows,
    doubtOf({ output, guess, label, failure, confidence = 1, answeredBy }) {
      const answer = output ?? guess ?? null;
      if (label !== undefined) return answer !== null && score(answer, label) < 1 ? 'disputed' : undefined;
      if (failure) return 'failed';
      if (answer === null && answeredBy !== 'nobody') return 'unanswered';
      const isSure = output !== null && confidence >= (job.threshold?.confidence ?? USUAL_THRESHOLD);
      return isSure ? undefined : 'unsure';
    },
    async labelled() {
      const first = await Promise.all(range(Math.min(chunks, LABELLED_CHUNKS)).map(rows));
      return first.flat().flatMap((row) => (row.label ? { text: textOf(row), label: row.label } : []));
    },
  };
}

async function picked({ items, job }: OpenRun<PickJob>): Promise<Source> {
  const rows = (await pickedItem(items).get()) ?? [];
  const labels = await items.results(PICK_JOBS.labels, 0).get();
  const results = rows.map(({ guess, agreement: confidence, reasoning, label }, i): RowResult => {
    const teacher = labels?.[i];
    return teacher?.output
      ? { ...teacher, confidence, answeredBy: 'teacher' }
      : { output: guess, confidence, reasoning, label };
  });
  return {
    task: taskOf(job),
    taught: taughtOf(job),
    columns: job.data.columns,
    chunks: 1,
    results: async () => results,
    rows: async () => rows,
    doubtOf: () => 'picked',
    labelled: async () => [],
  };
}

/** A teaching's possible label errors. */
async function disputed({ items, job }: OpenRun<TeachJob>): Promise<Source> {
  if (job.subject !== 'steps') throw nothingToReview();
  const stored = teachItems(items, MAIN_JOB);
  const { examples, rounds } = await readRounds(items, MAIN_JOB);
  async function resultOf({ label }: Example, i: number): Promise<RowResult | null> {
    const round = rounds[i];
    if (round?.disputed === undefined) return null;
    const reasoning = (await stored.attempt(i, round.attempts).get())?.analysis;
    return { output: round.disputed, label, reasoning, answeredBy: 'teacher' };
  }
  return {
    task: taskOf(job),
    taught: (await methodOf(job).standing(items, MAIN_JOB)).taught ?? {},
    columns: ['text', 'label'],
    chunks: 1,
    results: () => Promise.all(examples.map(resultOf)),
    rows: async () =>
      examples.map(({ text, label }) => ({ values: { text, label }, inputs: { text }, label })),
    doubtOf: () => 'disputed',
    labelled: async () => (await stored.sample.need()).flat(),
  };
}

const nothingToReview = () =>
  new InputError('nothing_to_review', 'Only a classify, pick or teach run has answers to review.');

const SOURCES: Record<string, (run: never) => Promise<Source>> = {
  classify: classified,
  pick: picked,
  teach: disputed,
};

export function sourceOf(run: OpenRun): Promise<Source> {
  const open = SOURCES[run.run.command];
  if (!open) throw nothingToReview();
  return open(run as never);
}
