import { digest } from '../../../digest.ts';
import type { Items } from '../../../engine/items.ts';
import { InputError } from '../../../errors.ts';
import type { Dataset } from '../../../files/dataset.ts';
import type { Example } from '../../../procedures/procedure.ts';
import { ATTEMPTS } from './checking.ts';
import { type TeachingPlan, type TeachJob, type TeachTask, teachItems } from './job.ts';
import { procedureKindOf } from './procedure-kinds.ts';
import { methodOf, PASSES } from './rules.ts';
import { sampleBy, setAside } from './sample.ts';

export type Examples = () => AsyncIterable<Example> | Iterable<Example>;

export interface TeachingOptions
  extends Partial<Pick<TeachJob, 'method' | 'checking' | 'attempts' | 'passes' | 'from'>> {
  seed?: number;
  /** How many rows of a class the student may try before we conclude that it has no hard one. */
  perClass?: number;
  validationRows?: number;
}

export const examplesOf = (dataset: Dataset): Examples =>
  async function* () {
    for await (const { text, label = '' } of dataset.examples()) yield { text, label };
  };

/** The training rows without those that are also test rows, which must never reach the teacher. */
export async function withoutTestRows(train: Examples, test: Examples) {
  const key = (text: string) => digest(text.trim());
  const tested = new Set<string>();
  for await (const { text } of test()) tested.add(key(text));
  let shared = 0;
  for await (const { text } of train()) if (tested.has(key(text))) shared++;
  const examples: Examples = async function* () {
    for await (const example of train()) if (!tested.has(key(example.text))) yield example;
  };
  const warning = `Left out of the training rows because they are in both train and test: ${shared}.`;
  return shared === 0 ? { examples: train, warnings: [] } : { examples, warnings: [warning] };
}

export async function planTeaching(
  task: TeachTask,
  train: Examples,
  options: TeachingOptions,
): Promise<TeachingPlan> {
  const {
    method = 'proven',
    checking = true,
    attempts = ATTEMPTS,
    passes = PASSES,
    from,
    seed = 0,
  } = options;
  const { strata, stratumOf, defaults } = procedureKindOf(task);
  const { perClass = defaults.perStratum, validationRows = defaults.validationRows } = options;
  const job: TeachJob = {
    kind: 'teach',
    ...task,
    method,
    upTo: 'the-end',
    checking,
    attempts,
    passes,
    from,
  };

  const { validates } = methodOf(job);
  const size = perClass + (validates ? validationRows : 0);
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
      'Every training row is also a test row, so none is left to teach on. Give separate files.',
    );
  }
  if (!validates) return { job, sample: groups, validation: [] };

  // A sample leaves out repeated rows. Where it holds its whole group, its length is the truer count.
  const sizes = groups.map(({ length }, i) => (length < size ? length : (counts.get(strata[i] ?? '') ?? 0)));
  const { train: kept, validation } = setAside(groups, sizes, validationRows);
  return { job, sample: kept.map((rows) => rows.slice(0, perClass)), validation };
}

export async function saveTeaching(
  items: Items,
  name: string,
  { job, sample, validation }: TeachingPlan,
): Promise<void> {
  const stored = teachItems(items, name);
  await stored.sample.put(sample);
  if (methodOf(job).validates) await stored.validationRows.put(validation);
  await items.job(name).put(job);
}
