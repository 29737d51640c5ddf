import { digest } from '../../digest.ts';
import type { Items } from '../../engine/items.ts';
import type { Subject, TeachJob } from '../../engine/jobs.ts';
import { InputError } from '../../errors.ts';
import type { Dataset } from '../../files/dataset.ts';
import type { Example } from '../../procedures/prompt.ts';
import { ATTEMPTS } from './checking.ts';
import { PASSES, VALIDATION_ROWS } from './methods.ts';
import { type Ranked, sampleBy, setAside } from './sample.ts';

export type Examples = () => AsyncIterable<Example> | Iterable<Example>;

export interface TeachingOptions
  extends Partial<Pick<TeachJob, 'method' | 'checking' | 'attempts' | 'passes' | 'from'>> {
  seed?: number;
  /** How many rows of a class the student may try before we conclude that it has no hard one. */
  perClass?: number;
  validationRows?: number;
}

/** A teach job with the rows that it is given. */
export interface TeachingPlan {
  job: TeachJob;
  sample: Ranked[][];
  validation: Example[];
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
  subject: Subject,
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
  const { perClass = subject.subject === 'steps' ? 50 : 250, validationRows = VALIDATION_ROWS } = options;
  const job: TeachJob = {
    kind: 'teach',
    ...subject,
    method,
    upTo: 'the-end',
    checking,
    attempts,
    passes,
    from,
  };

  const names = subject.subject === 'steps' ? subject.labels : [''];
  const size = perClass + (method === 'proven' ? validationRows : 0);
  const counts = new Map<string, number>();
  const group = ({ label }: Example) => {
    const name = subject.subject === 'steps' ? label : '';
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return name;
  };
  const sampled = await sampleBy(train(), { seed, size, group });
  const groups = names.map((name) => sampled.get(name) ?? []);
  if (groups.every(({ length }) => length === 0)) {
    throw new InputError(
      'no_training_rows',
      'Every training row is also a test row, so none is left to teach on. Give separate files.',
    );
  }
  if (method === 'prts') return { job, sample: groups, validation: [] };

  // A group that fits in its sample is counted without its repeated rows.
  const sizes = groups.map(({ length }, i) => (length < size ? length : (counts.get(names[i] ?? '') ?? 0)));
  const { train: kept, validation } = setAside(groups, sizes, validationRows);
  return { job, sample: kept.map((rows) => rows.slice(0, perClass)), validation };
}

export async function saveTeaching(
  items: Items,
  name: string,
  { job, sample, validation }: TeachingPlan,
): Promise<void> {
  await items.sample(name).put(sample);
  if (job.method === 'proven') await items.validationRows(name).put(validation);
  await items.job(name).put(job);
}
