import { digest } from '../../digest.ts';
import { type CallEstimate, modelsFor, sumOf } from '../../engine/estimate.ts';
import type { Items } from '../../engine/items.ts';
import type { Data, Job } from '../../engine/jobs.ts';
import { type RowSource, storeRows } from '../../engine/rows.ts';
import type { Run } from '../../engine/run.ts';
import { InputError } from '../../errors.ts';
import { estimateTeaching } from '../teach/loop/estimate.ts';
import type { TeachingPlan, TeachJob } from '../teach/loop/job.ts';
import { saveTeaching } from '../teach/loop/plan.ts';
import type { CellJob } from './job.ts';

type Cost = (models: Run['models']) => CallEstimate;
type WithoutData<J> = J extends unknown ? Omit<J, 'data'> : never;

/** How far a teaching must go, least first. At `sample` only its training rows are wanted, and it is not run. */
const DEPTHS = ['sample', 'hard-examples', 'initial-steps', 'the-end'] as const;
export type Depth = (typeof DEPTHS)[number];

/** Their names are a state's payload, which holds 256 KiB. */
const MOST_JOBS = 12_000;

export interface Rows {
  name: string;
  source: RowSource;
  rowsAChunk: number;
}

/** The jobs of an experiment as its cells ask for them. Cells that ask for the same thing share it. */
export class Draft {
  readonly warnings: string[] = [];
  readonly #teachings = new Map<string, { plan: TeachingPlan; depth: Depth }>();
  readonly #jobs = new Map<string, { job: WithoutData<CellJob>; rows: Rows; cost: Cost }>();
  readonly #extras: ((items: Items) => Promise<void>)[] = [];

  /** `key` names all that decides a teaching but its depth. */
  async teaching(key: unknown, depth: Depth, plan: () => Promise<TeachingPlan>) {
    const name = `t${digest(key).slice(0, 12)}`;
    const known = this.#teachings.get(name);
    const deeper =
      known && DEPTHS.indexOf(known.depth) >= DEPTHS.indexOf(depth) ? known : { plan: await plan(), depth };
    this.#teachings.set(name, deeper);
    return { name, plan: deeper.plan };
  }

  job(job: WithoutData<CellJob>, rows: Rows, cost: Cost): string {
    const name = `c${digest([job, rows.name]).slice(0, 12)}`;
    this.#jobs.set(name, { job: { ...job, measured: true }, rows, cost });
    if (this.#jobs.size + this.#teachings.size > MOST_JOBS) {
      throw new InputError(
        'invalid_experiment',
        `Cells × repeats, rounds and teachings come to over ${MOST_JOBS} jobs. Split the experiment.`,
      );
    }
    return name;
  }

  alsoStore(store: (items: Items) => Promise<void>): void {
    this.#extras.push(store);
  }

  #plans(): [string, TeachingPlan, boolean][] {
    return [...this.#teachings].map(([name, { plan, depth }]) => {
      const job: TeachJob = {
        ...plan.job,
        upTo: depth === 'sample' ? 'hard-examples' : depth,
        measured: true,
      };
      return [name, { ...plan, job }, depth !== 'sample'];
    });
  }

  get teachings(): string[] {
    return this.#plans().flatMap(([name, , runs]) => (runs ? name : []));
  }

  get models(): string[] {
    const jobs = [
      ...this.#plans().flatMap(([, { job }, runs]) => (runs ? job : [])),
      ...[...this.#jobs.values()].map(({ job }) => job),
    ];
    return [...new Set(jobs.flatMap(({ cast = {} }) => Object.values(cast)))].sort().reverse();
  }

  estimate(models: Run['models']): CallEstimate {
    const played = (job: Job, cost: Cost): CallEstimate => {
      const cast = modelsFor(models, job);
      const { calls, invocations } = cost(cast);
      const batched = 'batchApi' in job && job.batchApi === true;
      return { calls: calls.map((kind) => ({ ...kind, model: cast[kind.role], batched })), invocations };
    };
    return sumOf([
      ...this.#plans().flatMap(([, plan, runs]) =>
        runs ? played(plan.job, (cast) => estimateTeaching(plan, cast)) : [],
      ),
      ...[...this.#jobs.values()].map(({ job, cost }) => played(job, cost)),
    ]);
  }

  async save(items: Items): Promise<void> {
    const stored = new Map<string, Data>();
    for (const [name, { job, rows }] of this.#jobs) {
      const data = stored.get(rows.name) ?? (await storeRows(items, rows.name, rows.source, rows.rowsAChunk));
      stored.set(rows.name, data);
      await items.job<CellJob>(name).put({ ...job, data });
    }
    for (const [name, plan] of this.#plans()) await saveTeaching(items, name, plan);
    for (const store of this.#extras) await store(items);
  }
}

/** So many of a file's rows, chosen by the seed and their content, in the file's order. */
export function someOf<T>(
  rows: T[],
  count: number | undefined,
  seed: number,
  textOf: (row: T) => string,
): T[] {
  const ranked = rows.map((row, i) => ({ row, i, rank: digest(['test', seed, textOf(row)]) }));
  const chosen = ranked.sort((a, b) => (a.rank < b.rank ? -1 : Number(a.rank > b.rank))).slice(0, count);
  return chosen.sort((a, b) => a.i - b.i).map(({ row }) => row);
}
