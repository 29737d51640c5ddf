import { digest } from '../../../digest.ts';
import type { Items } from '../../../engine/items.ts';
import { InputError } from '../../../errors.ts';
import type { Dataset } from '../../../files/dataset.ts';
import { textKey } from '../../../procedures/examples.ts';
import type { Example } from '../../../procedures/procedure.ts';
import { ATTEMPTS } from './checking.ts';
import { type TeachingPlan, type TeachJob, type TeachTask, teachItems, validates } from './job.ts';
import { PASSES } from './method.ts';
import { procedureKindOf } from './procedure-kinds.ts';
import { sampleBy, setAside } from './sample.ts';

export type RowReader = () => AsyncIterable<Example> | Iterable<Example>;

export interface TeachingOptions
  extends Partial<Pick<TeachJob, 'method' | 'checking' | 'attempts' | 'passes' | 'from'>> {
  seed?: number;
  /** How many rows of a class the student may try before we conclude that it has no hard one. */
  perClass?: number;
  validationRows?: number;
}

export const examplesOf = (dataset: Dataset): RowReader =>
  async function* () {
    for await (const { text, label = '' } of dataset.examples()) yield { text, label };
  };

/** The training rows without those that are also test rows, which must never reach the teacher. */
export async function withoutTestRows(train: RowReader, test: RowReader, name = 'test', from = 'train') {
  const key = (text: string) => digest(textKey(text));
  const tested = new Set<string>();
  for await (const { text } of test()) tested.add(key(text));
  let shared = 0;
  for await (const { text } of train()) if (tested.has(key(text))) shared++;
  const examples: RowReader = async function* () {
    for await (const example of train()) if (!tested.has(key(example.text))) yield example;
  };
  const warning = `Left out of the ${from === 'train' ? 'training' : from} rows because they are in both ${from} and ${name}: ${shared}.`;
  return shared === 0 ? { examples: train, warnings: [] } : { examples, warnings: [warning] };
}

/** Up to `size` distinct rows of each stratum, in seeded order, and how many rows each stratum has in all. */
export async function sampleStrata(
  task: TeachTask,
  train: RowReader,
  { seed = 0, size }: { seed?: number; size: number },
) {
  const { strata, stratumOf } = procedureKindOf(task);
  const counts = new Map<string, number>();
  const group = ({ label }: Example) => {
    const name = stratumOf(label);
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return name;
  };
  const sampled = await sampleBy(train(), { seed, size, group });
  const groups = strata.map((name) => sampled.get(name) ?? []);
  if (groups.every(({ length }) => length === 0)) {
    throw new InputError(
      'no_training_rows',
      'Every training row is also a test or validation row, so none is left to teach on. Give separate files.',
    );
  }
  // A sample leaves out repeated rows. Where it holds its whole group, its length is the truer count.
  const sizes = groups.map(({ length }, i) => (length < size ? length : (counts.get(strata[i] ?? '') ?? 0)));
  return { groups, sizes };
}

export function teachJob(task: TeachTask, options: TeachingOptions): TeachJob {
  const { method = 'proven', checking = true, attempts = ATTEMPTS, passes = PASSES, from } = options;
  return { kind: 'teach', ...task, method, upTo: 'the-end', checking, attempts, passes, from };
}

/** Plans a teaching that revises on one hard example at a time. */
export async function planLoop(
  task: TeachTask,
  train: RowReader,
  options: TeachingOptions,
): Promise<TeachingPlan> {
  const job = teachJob(task, options);
  const { defaults } = procedureKindOf(task);
  const { seed, perClass = defaults.perStratum, validationRows = defaults.validationRows } = options;
  const size = perClass + (validates(job) ? validationRows : 0);
  const { groups, sizes } = await sampleStrata(task, train, { seed, size });
  if (!validates(job)) return { job, sample: groups, validation: [] };
  const { train: kept, validation } = setAside(groups, sizes, validationRows);
  return { job, sample: kept.map((rows) => rows.slice(0, perClass)), validation };
}

export async function saveTeaching(
  items: Items,
  name: string,
  { job, sample, validation, calibration, old }: TeachingPlan,
): Promise<void> {
  const stored = teachItems(items, name);
  await stored.sample.put(sample);
  if (validates(job)) await stored.validationRows.put(validation);
  if (calibration) await stored.calibrationRows.put(calibration);
  if (old) await stored.old.put(old);
  await items.job(name).put(job);
}
