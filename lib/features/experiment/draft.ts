import { digest } from '../../digest.ts';
import { type CallEstimate, modelsFor, sumOf } from '../../engine/estimate.ts';
import type { Items } from '../../engine/items.ts';
import type { Data, Job } from '../../engine/jobs.ts';
import { type RowSource, storeRows } from '../../engine/rows.ts';
import type { Run } from '../../engine/run.ts';
import type { TeachingPlan, TeachJob } from '../teach/loop/job.ts';
import { saveTeaching } from '../teach/loop/plan.ts';
import { estimateTeaching } from '../teach/methods.ts';
import { fitStudy } from '../teach/proven/plan.ts';
import { invalid } from './grid.ts';
import type { CellJob } from './job.ts';

type Cost = (models: Run['models']) => CallEstimate;
type WithoutData<J> = J extends unknown ? Omit<J, 'data'> : never;

/** How far a teaching must go, least first. At `sample` only its training rows are wanted, and it is not run. */
const DEPTHS = ['sample', 'hard-examples', 'initial-steps', 'the-end'] as const;
export type Depth = (typeof DEPTHS)[number];

/** The list of the jobs' names is a state's payload, which holds 256 KiB. */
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

  /** Calls with the same `key` share one teaching, which goes as deep as any of them asks. */
  async teaching(key: unknown, depth: Depth, plan: () => Promise<TeachingPlan>) {
    const name = `t${digest(key).slice(0, 12)}`;
    const known = this.#teachings.get(name);
    if (known && DEPTHS.indexOf(known.depth) >= DEPTHS.indexOf(depth)) return { name, plan: known.plan };
    const planned = await plan();
    const job: TeachJob = {
      ...planned.job,
      upTo: depth === 'sample' ? 'hard-examples' : depth,
      measured: true,
    };
    this.#teachings.set(name, { plan: { ...planned, job }, depth });
    return { name, plan: { ...planned, job } };
  }

  job(job: WithoutData<CellJob>, rows: Rows, cost: Cost): string {
    const name = `c${digest([job, rows.name]).slice(0, 12)}`;
    this.#jobs.set(name, { job: { ...job, measured: true }, rows, cost });
    if (this.#jobs.size + this.#teachings.size > MOST_JOBS) {
      throw invalid(
        `Cells × repeats, rounds and teachings come to over ${MOST_JOBS} jobs. Split the experiment.`,
      );
    }
    return name;
  }

  alsoStore(store: (items: Items) => Promise<void>): void {
    this.#extras.push(store);
  }

  /** The teachings that are run, by name. */
  #running() {
    return [...this.#teachings].filter(([, { depth }]) => depth !== 'sample');
  }

  /** Every job that is run, with the estimate of its calls. */
  #work(): { job: Job; cost: Cost }[] {
    const teachings = this.#running().map(([, { plan }]) => ({
      job: plan.job,
      cost: (models: Run['models']) => estimateTeaching(plan, models),
    }));
    return [...teachings, ...this.#jobs.values()];
  }

  get teachings(): string[] {
    return this.#running().map(([name]) => name);
  }

  get models(): string[] {
    return [...new Set(this.#work().flatMap(({ job }) => Object.values(job.cast ?? {})))].sort().reverse();
  }

  /** The teachings share the budget equally. */
  fit(models: Run['models'], budget: number): string[] {
    for (const { plan } of this.#teachings.values())
      fitStudy(plan, modelsFor(models, plan.job), budget / this.#teachings.size);
    return [];
  }

  estimate(models: Run['models']): CallEstimate {
    const estimates = this.#work().map(({ job, cost }) => {
      const byRole = modelsFor(models, job);
      const { calls, invocations } = cost(byRole);
      const batched = 'batchApi' in job && job.batchApi === true;
      return { calls: calls.map((kind) => ({ ...kind, model: byRole[kind.role], batched })), invocations };
    });
    return sumOf(estimates);
  }

  async save(items: Items): Promise<void> {
    const stored = new Map<string, Data>();
    for (const [name, { job, rows }] of this.#jobs) {
      const data = stored.get(rows.name) ?? (await storeRows(items, rows.name, rows.source, rows.rowsAChunk));
      stored.set(rows.name, data);
      await items.job<CellJob>(name).put({ ...job, data });
    }
    for (const [name, { plan }] of this.#teachings) await saveTeaching(items, name, plan);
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
