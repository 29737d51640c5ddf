import { shapeOf } from '../../answers/index.ts';
import type { Table } from '../../engine/export.ts';
import type { Items } from '../../engine/items.ts';
import { type RowsResult, rowsResult } from '../../engine/rows-result.ts';
import type { OpenRun } from '../../engine/run-kind.ts';
import { PICK_COLUMNS, PICK_JOBS, type PickJob, pickedItem } from './job.ts';

export interface PickResult {
  kind: 'pick';
  sampled: RowsResult;
  /** How many rows were picked, and how many of those the teacher labelled. */
  picked: number;
  modelLabelled: number;
  /** The picked rows, by the class that the student leaned to. Empty for tags and fields. */
  guesses: Record<string, number>;
}

/** The picked rows, each with the teacher's label if it gave one. */
async function pickedRows(items: Items) {
  const labels = await items.results(PICK_JOBS.labels, 0).get();
  return ((await pickedItem(items).get()) ?? []).map((row, i) => ({
    ...row,
    label: labels?.[i]?.output ?? null,
  }));
}

export async function pickResult({ items, job }: OpenRun<PickJob>, finished: boolean): Promise<PickResult> {
  const rows = await pickedRows(items);
  const guesses = new Map<string, number>();
  for (const { guess } of shapeOf(job).choices ? rows : [])
    if (guess !== null) guesses.set(guess, (guesses.get(guess) ?? 0) + 1);
  return {
    kind: 'pick',
    sampled: await rowsResult(items, PICK_JOBS.samples, job.data, { finished }),
    picked: rows.length,
    modelLabelled: rows.filter(({ label }) => label !== null).length,
    guesses: Object.fromEntries(guesses),
  };
}

export function pickTable({ items, job }: OpenRun<PickJob>): Table {
  const read = async () =>
    (await pickedRows(items)).map(({ values, label, guess, agreement }) => ({
      values,
      added: {
        label,
        labelled_by: label === null ? null : 'model-labelled',
        student_guess: guess,
        agreement,
      },
    }));
  const answers = { columns: ['label', 'student_guess'], shape: shapeOf(job) };
  return { columns: job.data.columns, added: PICK_COLUMNS, answers, chunks: 1, read };
}
