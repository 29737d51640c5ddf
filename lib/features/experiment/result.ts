import { shapeOf } from '../../answers/index.ts';
import { digest } from '../../digest.ts';
import { type Items, totalOf } from '../../engine/items.ts';
import type { Data } from '../../engine/jobs.ts';
import type { Findings } from '../../engine/outcome.ts';
import type { ErrorInfo } from '../../engine/run.ts';
import { type OpenRun, openRun } from '../../engine/run-kind.ts';
import { InputError } from '../../errors.ts';
import { toUsd } from '../../models/cost.ts';
import { mapPool } from '../../pool.ts';
import { type Analysis, analyse } from '../../stats/analysis.ts';
import { type CellData, scored } from '../../stats/analysis-data.ts';
import { counted } from '../../text/layout.ts';
import { classified } from '../classify/batch.ts';
import { solved } from '../script/result.ts';
import { BEFORE_REVISION } from '../teach/loop/job.ts';
import { readRounds } from '../teach/loop/standing.ts';
import { type GateResult, gate } from './gate.ts';
import { gateDespiteOutage, withoutLost } from './gate-outage.ts';
import type { CellJob, CellPlan, ExperimentJob } from './job.ts';
import { fromSaved, type SavedBaseline, toSaved } from './saved-baseline.ts';

export interface ExperimentResult extends Analysis {
  kind: 'experiment';
  name: string;
  gate?: GateResult & { baselineRunId?: string };
  /** Answers that failed because of the provider rather than the method, and the first such failure. */
  lost: { answers: number; of: number; first?: ErrorInfo };
  /** Set if the run is large and unfinished, and only its first cells are given. It says so in words. */
  abridged?: string;
}

/** The most chunks of results that a read of an unfinished run takes. A cell's other items count as two for each job. */
const CHUNKS_READ = 600;

const chunksOf = (data: Data) => [...Array(data.chunks).keys()];

/** Reads the cells of one run. Rows are read once for each data set, and shared. */
class CellReader {
  readonly lost: ExperimentResult['lost'] = { answers: 0, of: 0 };
  readonly #items: Items;
  readonly #rows = new Map<string, CellData['rows'][]>();

  constructor(items: Items) {
    this.#items = items;
  }

  async #rowsOf(data: Data) {
    const known = this.#rows.get(data.name);
    if (known) return known;
    const chunks = await mapPool(chunksOf(data), 16, async (chunk) =>
      (await this.#items.rows(data.name, chunk).need()).map(({ inputs, label: truth = '' }) => {
        const text = inputs.text ?? inputs.input ?? '';
        return { key: digest([text, truth]), text, truth };
      }),
    );
    this.#rows.set(data.name, chunks);
    return chunks;
  }

  async #answers(name: string, { problem }: CellPlan) {
    const job = await this.#items.job<CellJob>(name).need();
    const judge = (job.kind === 'classify' ? classified([name]) : solved([name], problem)).judge(job);
    const rows = await this.#rowsOf(job.data);
    const answers = await mapPool(rows, 16, async (chunk, number) => {
      const results = await this.#items.results(name, number).get();
      return chunk.map(({ truth }, i) => {
        const { output, failure } = results?.[i] ?? {};
        if (output === undefined) return null;
        this.lost.of++;
        if (failure?.transient && this.lost.answers++ === 0) this.lost.first = failure;
        const score = scored(output !== null && judge(output, truth));
        return { output, ...score, failed: failure !== undefined, lost: failure?.transient };
      });
    });
    return { job, rows: rows.flat(), answers: answers.flat() };
  }

  /** For each round of the first repeat: by class, the test rows that it put right, less those that it put wrong. */
  async #rounds(cell: CellPlan) {
    const { lesson: teaching, rounds } = cell.repeats[0] ?? {};
    if (!teaching || !rounds) return undefined;
    const { examples } = await readRounds(this.#items, teaching);
    const stages = await mapPool(rounds.slice(0, examples.length + 1), 1, (name) =>
      this.#answers(name, cell),
    );
    return examples.map(({ label }, round) => {
      const corrected = new Map<string, number>();
      stages[0]?.rows.forEach(({ truth }, i) => {
        const [before, after] = [stages[round]?.answers[i], stages[round + 1]?.answers[i]];
        const gain = before && after ? Number(after.right) - Number(before.right) : 0;
        corrected.set(truth, (corrected.get(truth) ?? 0) + gain);
      });
      return { label, corrected: Object.fromEntries(corrected) };
    });
  }

  async #spent(jobs: string[], part?: string) {
    const notes = await mapPool(jobs, 4, (job) => this.#items.allCalls(job, part));
    const { calls, cost, ms } = totalOf(Object.assign({}, ...notes));
    return { usd: toUsd(cost), calls, modelMs: ms };
  }

  async read(cell: CellPlan): Promise<CellData> {
    const { repeats: plans, problem: _, ...name } = cell;
    const repeats = await mapPool(plans, 1, ({ job }) => this.#answers(job, cell));
    const job = repeats[0]?.job;
    const teachings = plans.flatMap((plan) => plan.lesson ?? []);
    const unrevised = job?.kind === 'classify' && typeof job.steps === 'object' && job.steps.rounds === 0;
    const { usd, calls } = await this.#spent(teachings, unrevised ? BEFORE_REVISION : undefined);
    return {
      ...name,
      ...(job?.kind === 'classify' ? shapeOf(job).metric : { measure: 'exact-match' }),
      rows: repeats[0]?.rows ?? [],
      repeats: repeats.map(({ answers }) => answers),
      cost: await this.#spent(plans.map((plan) => plan.job)),
      ...(teachings.length > 0 && { teaching: { usd, calls, rounds: await this.#rounds(cell) } }),
    };
  }
}

/** All of a run's cells, or only those with the ids given. */
export async function readCells({ run: { models }, items, job }: OpenRun<ExperimentJob>, ids?: string[]) {
  const reader = new CellReader(items);
  const nameOf = (key: string) => models[key]?.id ?? key;
  const named = job.cells
    .filter(({ id }) => ids?.includes(id) ?? true)
    .map((cell) => ({
      ...cell,
      student: nameOf(cell.student),
      teacher: cell.teacher && nameOf(cell.teacher),
    }));
  return { cells: await mapPool(named, 1, (cell) => reader.read(cell)), lost: reader.lost };
}

/** The cells that the gate compares these with, if it has a baseline. */
export async function baselineCells(
  { store, job }: OpenRun<ExperimentJob>,
  cells: CellData[],
  ids?: string[],
) {
  const { saved, baseline } = job.gate ?? {};
  if (!baseline) return saved && fromSaved(saved, cells);
  return (await readCells(await openRun<ExperimentJob>(store, baseline), ids)).cells.map(withoutLost);
}

/** The ids of as many cells as are quick to read. Cells run in order, so these are the furthest along. */
async function firstCells({ items, job }: OpenRun<ExperimentJob>): Promise<string[]> {
  const ids: string[] = [];
  let chunks = 0;
  for (const { id, repeats } of job.cells) {
    const { data } = await items.job<CellJob>(repeats[0]?.job ?? '').need();
    chunks += (repeats.length + (repeats[0]?.rounds?.length ?? 0)) * (data.chunks + 2);
    if (chunks > CHUNKS_READ) break;
    ids.push(id);
  }
  return ids;
}

/** The gate judges only a finished run. */
export async function experimentResult(
  open: OpenRun<ExperimentJob>,
  finished: boolean,
): Promise<ExperimentResult> {
  const { job } = open;
  const { cells, lost } = await readCells(open, finished ? undefined : await firstCells(open));
  const result: ExperimentResult = { kind: 'experiment', name: job.name, ...analyse(cells, job), lost };
  if (cells.length < job.cells.length)
    result.abridged = `Until the run is finished, it is too large to show whole. This has the first ${cells.length} of its ${counted(job.cells.length, 'cell')}.`;
  if (!job.gate || !finished) return result;
  const { floor, failIfWorse, baseline: baselineRunId } = job.gate;
  const baseline = await baselineCells(open, cells);
  const judge = (given: CellData[]) => {
    const against =
      job.against === undefined ? [] : (given === cells ? result : analyse(given, job)).comparisons;
    return gate(given, baseline, { floor, failIfWorse, against });
  };
  return { ...result, gate: { ...gateDespiteOutage(cells, judge, failIfWorse), baselineRunId } };
}

export const experimentFindings = ({ cells, lost, gate }: ExperimentResult): Findings => ({
  rows: lost.of,
  failed: cells.reduce((sum, { failed }) => sum + failed, 0),
  lost: lost.answers,
  gate: gate && (gate.passed ? 'passed' : gate.outage ? 'outage' : 'failed'),
});

/** An experiment's scores, to be the baseline of later runs on any machine. */
export async function savedBaselineOf(open: OpenRun<ExperimentJob>): Promise<SavedBaseline> {
  const { cells, lost } = await readCells(open);
  if (lost.answers === 0) return toSaved(cells);
  const message = `${counted(lost.answers, 'answer')} failed at the provider, and would lower the baseline. Resume the run with --failed.`;
  throw new InputError('invalid_baseline', message);
}
