/** Every row on which a cell differs from its baseline or from another cell. A result holds only the clearest few. */
import { z } from 'zod';
import { cursor } from '../../engine/requests.ts';
import { findRun } from '../../engine/run.ts';
import type { OpenRun } from '../../engine/run-kind.ts';
import { InputError } from '../../errors.ts';
import { type DifferingRow, differences } from '../../stats/analysis-rows.ts';
import { flipsOf } from './gate-cell.ts';
import { withoutLost } from './gate-outage.ts';
import type { ExperimentJob } from './job.ts';
import { baselineCells, readCells } from './result.ts';

export const FlipsQuery = z.object({
  cell: z.string().describe("The id of one of the experiment's cells."),
  against: z
    .string()
    .optional()
    .describe("The id of another cell of its data set. Default: the gate's baseline."),
  limit: z.coerce.number().int().min(1).max(1000).optional(),
  after: cursor(/^\d{1,9}$/),
});
export type FlipsQuery = z.infer<typeof FlipsQuery>;

const Side = z.object({
  output: z.string().nullable(),
  partly: z.number().optional(),
  right: z.number().int(),
  of: z.number().int(),
});
const Flip = z.object({
  row: z.number().int(),
  text: z.string(),
  truth: z.string(),
  from: Side,
  to: Side,
}) satisfies z.ZodType<DifferingRow>;

/** The rows that got worse come first. */
export const FlipsPage = z.object({ rows: z.array(Flip), next: z.string().optional() });
export type FlipsPage = z.infer<typeof FlipsPage>;

async function allFlips(open: OpenRun<ExperimentJob>, { cell: id, against }: FlipsQuery) {
  const { run, store, job } = open;
  if (run.command !== 'experiment')
    throw new InputError('no_cells', `Run ${run.runId} is not an experiment.`);
  const { cells } = await readCells(open, [id, against ?? id]);
  const cell = cells.find((one) => one.id === id);
  if (!cell) throw new InputError('cell_not_found', 'Give "cell" the id of a cell in the result.');
  if (against !== undefined) {
    const other = cells.find((one) => one.id === against && one.dataset === cell.dataset);
    if (!other)
      throw new InputError('cell_not_found', 'Give "against" the id of a cell of the same data set.');
    return differences(other, cell, cell.rows.length);
  }
  const pinned = job.gate?.baseline;
  if (pinned && !(await findRun(store, pinned)))
    throw new InputError(
      'no_baseline',
      `The baseline, run ${pinned}, has been deleted, so only the clearest rows remain.`,
    );
  const baseline = (await baselineCells(open, [cell], [id]))?.find((one) => one.id === id);
  if (!baseline) throw new InputError('no_baseline', 'This cell has no baseline to differ from.');
  return flipsOf(withoutLost(cell), baseline, cell.rows.length);
}

export async function flipsPage(open: OpenRun<ExperimentJob>, query: FlipsQuery): Promise<FlipsPage> {
  const { differing } = await allFlips(open, query);
  const first = Number(query.after ?? 0);
  const end = first + (query.limit ?? 100);
  return { rows: differing.slice(first, end), next: end < differing.length ? `${end}` : undefined };
}
