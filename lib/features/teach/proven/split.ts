import { group, sort, sum } from 'd3-array';
import { shapeOf } from '../../../answers/index.ts';
import type { Task } from '../../../answers/task.ts';
import { digest } from '../../../digest.ts';
import { exampleKey, POOL_ROWS, textKey } from '../../../procedures/examples.ts';
import type { Example, Taught } from '../../../procedures/procedure.ts';
import { excerpt } from '../../../procedures/prompt.ts';
import { fewestRows } from '../../../stats/threshold.ts';
import { type RowReader, sampleStrata, type TeachingOptions } from '../loop/plan.ts';
import { type Ranked, sampleBy } from '../loop/sample.ts';

/** The examples travel in the steps file and in requests, so their size is bounded as well as their number. */
const POOL_BYTES = 2_000_000;
/** The most of a file that is set aside. Corrections are few, and those set aside become examples in the end. */
const SHARES = { validation: 0.3, corrections: 0.5, calibration: 0.25 };

export interface SplitOptions extends Pick<TeachingOptions, 'seed' | 'validationRows'> {
  target?: number;
  /** The user's own validation rows, in place of some set aside. */
  validation?: RowReader;
  /** The procedure to correct. */
  old?: Taught;
}

const plain = (rows: Example[]): Example[] => rows.map(({ text, label }) => ({ text, label }));
const keysOf = (rows: Example[] = [], key = textKey) => new Set(rows.map(({ text }) => key(text)));

/** Up to `size` rows of each class, in an order of which any start has the file's mix of classes. Each text comes once. */
async function spread(
  task: Task,
  rows: RowReader,
  options: { seed?: number; size: number },
): Promise<Ranked[]> {
  const { groups, sizes } = await sampleStrata({ subject: 'steps', ...task }, rows, options);
  const placed = groups.flatMap((own, g) => {
    // Each class starts at its own random offset, so that a rare one has its fair chance of an early place.
    const offset = Number.parseInt(digest(own[0]?.rank ?? '').slice(0, 8), 16) / 2 ** 32;
    return own.map((row, i) => ({ row, place: (i + offset) / (sizes[g] ?? 1) }));
  });
  const seen = new Set<string>();
  return sort(placed, ({ place }) => place)
    .map(({ row }) => row)
    .filter(({ text }) => seen.size < seen.add(textKey(text)).size);
}

/**
 * A plain random sample for the threshold, with the file's repeats and rare classes, since future rows will have
 * them too. An old procedure's examples are passed over: it has already learned from them.
 */
async function thresholdRows(train: RowReader, target: number, { seed = 0, old }: SplitOptions) {
  const learned = keysOf(old?.examples?.rows, exampleKey);
  const copies = new Map<string, number>();
  async function* numbered() {
    for await (const { text, label } of train()) {
      if (learned.has(exampleKey(text))) continue;
      const id = digest(text);
      copies.set(id, (copies.get(id) ?? 0) + 1);
      // The number makes each copy of a text a row of its own to `sampleBy`.
      yield { text: `${copies.get(id)} ${text}`, label };
    }
  }
  const sampled = await sampleBy(numbered(), { seed, size: Math.max(200, 3 * fewestRows(target)) });
  return (sampled.get('') ?? [])
    .slice(0, Math.round(SHARES.calibration * sum(copies.values())))
    .map(({ text, label }) => ({ text: text.replace(/^\d+ /, ''), label }));
}

/** Corrections are mostly rows that the old procedure gets wrong, so some of its own examples are mixed in. */
async function withOldRows(
  held: Example[],
  corrections: Example[],
  { old, seed = 0 }: SplitOptions,
  most: number,
) {
  if (!old?.examples) return held;
  const corrected = keysOf(corrections, exampleKey);
  const standing = old.examples.rows.filter(({ text }) => !corrected.has(exampleKey(text)));
  const size = Math.min(most, Math.floor(SHARES.validation * standing.length));
  const sampled = plain((await sampleBy(standing, { seed, size })).get('') ?? []);
  return sort([...held, ...sampled], ({ text }) => digest(text));
}

/** Shares a file's rows among the threshold, validation and training. No text is in two of them. */
export async function splitRows(task: Task, train: RowReader, options: SplitOptions) {
  const { seed, target, old } = options;
  const { strata, stratumOf } = shapeOf(task);
  const warnings: string[] = [];

  let calibration: Example[] = [];
  if (target !== undefined) {
    const drawn = await thresholdRows(train, target, options);
    if (drawn.length >= fewestRows(target)) calibration = drawn;
    else warnings.push(`No threshold will be set for the target: ${tooFewRows(target)}`);
    if (old && calibration.length > 0)
      warnings.push(`${drawn.length} of the rows are kept for the threshold, and do not become examples.`);
  }

  const usual = options.validation ? 5000 : Math.min(1000, Math.max(200, 8 * strata.length));
  const most = options.validationRows ?? usual;
  const own =
    options.validation && (await spread(task, options.validation, { seed, size: most })).slice(0, most);
  const apart = keysOf(calibration);
  const all = (await spread(task, train, { seed, size: POOL_ROWS + most + calibration.length })).filter(
    ({ text }) => !apart.has(textKey(text)),
  );

  // Every class keeps at least one row to learn from.
  const kept = new Set(
    [...group(all, ({ label }) => stratumOf(label)).values()].flatMap((rows) => rows.slice(-1)),
  );
  const rest = all.filter((row) => !kept.has(row));
  const share = old ? SHARES.corrections : SHARES.validation;
  const held = own
    ? []
    : rest.splice(0, Math.min(most, Math.round(share * (all.length + calibration.length))));

  let bytes = 0;
  const training = [...kept, ...rest].slice(0, POOL_ROWS).filter((row) => {
    bytes += Buffer.byteLength(excerpt(row.text));
    return bytes <= POOL_BYTES || kept.has(row);
  });
  if (2 * keysOf(training, exampleKey).size < training.length) {
    warnings.push(
      'Most texts start with the same 2,000 characters, which is all that an example holds. Put what differs first, as with --text-column.',
    );
  }
  const validation = own ? plain(own) : await withOldRows(plain(held), all, options, most);
  return { training, validation, calibration, warnings };
}

export const tooFewRows = (target: number): string =>
  `showing it takes a file of about ${fewestRows(target) / SHARES.calibration} labelled rows. Label more rows, or lower the target.`;
