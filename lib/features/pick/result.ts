import type { Items } from '../../engine/items.ts';
import { MAIN_JOB, type PickJob } from '../../engine/jobs.ts';
import { type RowsResult, rowsResult } from '../../engine/rows-result.ts';

export const PICK_JOBS = { samples: 'samples', labels: 'labels' } as const;

export interface PickResult {
  kind: 'pick';
  sampled: RowsResult;
  /** How many rows were picked, and how many of those the teacher labelled. */
  picked: number;
  modelLabelled: number;
  /** The picked rows, by the class that the student leaned to. */
  guesses: Record<string, number>;
}

/** The picked rows, each with the teacher's label if it gave one. */
export async function pickedRows(items: Items) {
  const labels = await items.results(PICK_JOBS.labels, 0).get();
  return ((await items.picked(MAIN_JOB).get()) ?? []).map((row, i) => ({
    ...row,
    label: labels?.[i]?.output ?? null,
  }));
}

export async function pickResult(items: Items, { data }: PickJob): Promise<PickResult> {
  const rows = await pickedRows(items);
  const guesses = new Map<string, number>();
  for (const { guess } of rows) if (guess !== null) guesses.set(guess, (guesses.get(guess) ?? 0) + 1);
  return {
    kind: 'pick',
    sampled: await rowsResult(items, PICK_JOBS.samples, { data }),
    picked: rows.length,
    modelLabelled: rows.filter(({ label }) => label !== null).length,
    guesses: Object.fromEntries(guesses),
  };
}
