import { type Task, taskOf } from '../../../answers/task.ts';
import type { Items } from '../../../engine/items.ts';
import type { Nanos } from '../../../models/cost.ts';
import { exampleKey } from '../../../procedures/examples.ts';
import type { Example, Examples, Taught, Threshold } from '../../../procedures/procedure.ts';
import { excerpt } from '../../../procedures/prompt.ts';
import type { ScoredAnswer } from '../../../stats/analysis-data.ts';
import type { Miss } from '../loop/fresh-errors.ts';
import { type Study, type TeachJob, teachItems } from '../loop/job.ts';
import type { Proof } from '../loop/proof.ts';
import { inSeededOrder } from '../loop/sample.ts';

/** How a contender's examples are chosen. `old` are those of the procedure that is being corrected. */
export type ExampleChoice = Examples['choose'] | 'old';

/** What the student is sent, and how it answers. */
export interface Variant {
  steps: string;
  atOnce?: boolean;
  examples?: ExampleChoice;
}

/** A contender, with its answers to the first so many validation rows. */
export interface Entry extends Variant {
  name: string;
  /** Only the student's entries can be returned. */
  by: 'student' | 'teacher' | 'linear';
  outcomes: ScoredAnswer[];
  cost: Nanos;
  /** The characters sent and received, weighted as tokens are priced. It ranks a free student's entries too. */
  size: number;
}

/** The first two contenders when correcting. */
export const OLD = 'old procedure';
export const GROWN = 'old with the new examples';

export const newEntry = (name: string, variant: Variant, by: Entry['by'] = 'student'): Entry => ({
  name,
  by,
  ...variant,
  outcomes: [],
  cost: 0,
  size: 0,
});

/** The standings after a pass. The first entry is what teaching must beat. */
export interface Contest {
  entries: Entry[];
  chosen: string;
  /** The most accurate of the student's entries, whatever it costs. The next pass revises its steps. */
  leader: string;
}

/** What is settled after the last pass. */
export interface Conclusion {
  yardsticks: Entry[];
  threshold?: Threshold;
  target?: Proof['target'];
}

const provenItems = (items: Items, job: string) => ({
  ...teachItems(items, job),
  /** What the student got wrong with the plain prompt, before any steps. */
  survey: items.item<Miss[]>('survey', job),
  contest: (pass: number) => items.item<Contest>('contest', job, pass),
  conclusion: items.item<Conclusion>('conclusion', job),
});

export function studyOf(job: TeachJob): Study & { task: Task } {
  if (!job.study || job.subject !== 'steps') throw new Error('This is not a job of the default method.');
  return { ...job.study, task: taskOf(job) };
}

export function entryNamed({ entries }: Contest, name: string): Entry {
  const entry = entries.find((one) => one.name === name);
  if (!entry) throw new Error(`There is no contender "${name}".`);
  return entry;
}

/** A teaching's rows, and the procedure that each contender stands for. */
export async function openStudy(items: Items, name: string) {
  const job = await items.job<TeachJob>(name).need();
  const stored = provenItems(items, name);
  const { task, examples: show, embedder, ownValidation } = studyOf(job);
  const [sample, rows, old] = [
    await stored.sample.need(),
    await stored.validationRows.need(),
    await stored.old.get(),
  ];

  const training = inSeededOrder(sample.flat());
  const keysOf = (some: Example[]) => new Set(some.map(({ text }) => exampleKey(text)));
  const without = (some: Example[], keys: Set<string>) =>
    some.filter(({ text }) => !keys.has(exampleKey(text)));
  const shortened = (some: Example[]) => some.map(({ text, label }) => ({ text: excerpt(text), label }));
  /** A correction takes the place of an old example with the same text. */
  const merged = (earlier: Example[], later: Example[]) => [
    ...without(earlier, keysOf(later)),
    ...shortened(later),
  ];

  const oldPool = without(old?.examples?.rows ?? [], keysOf(rows));
  const pool = merged(oldPool, training);

  function taughtBy({ steps, atOnce, examples: choice }: Variant, all = pool): Taught {
    const taught = { steps, ...(steps && atOnce && { atOnce }) };
    if (choice === 'old') return { ...taught, examples: old?.examples && { ...old.examples, rows: oldPool } };
    // A row is never its own example, so one more is needed than is shown.
    const shown = Math.max(1, Math.min(show, all.length - 1));
    return { ...taught, examples: choice && { show: shown, choose: choice, embedder, rows: all } };
  }

  /** When correcting, the rows that were held out to compare old with new go back among the examples. */
  function shipped(entry: Entry): Taught {
    if (!old) return taughtBy(entry);
    return entry.name === OLD
      ? old
      : taughtBy(entry, merged(old.examples?.rows ?? [], ownValidation ? training : [...training, ...rows]));
  }

  async function latest(): Promise<Contest | undefined> {
    let contest: Contest | undefined;
    for (let pass = 0; pass <= job.passes; pass++) contest = (await stored.contest(pass).get()) ?? contest;
    return contest;
  }
  return { job, stored, task, training, pool, rows, old, taughtBy, shipped, latest };
}
export type OpenStudy = Awaited<ReturnType<typeof openStudy>>;
