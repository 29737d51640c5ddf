import { MAIN_JOB } from '../../engine/jobs.ts';
import type { Plan } from '../../engine/run-kind.ts';
import type { HeldOut } from '../teach/reuse.ts';
import { draftClassCells } from './class-cells.ts';
import { Draft } from './draft.ts';
import { datasetKind, datasetNames, expand, invalid } from './grid.ts';
import type { CellPlan, ExperimentJob } from './job.ts';
import { draftQueryCells } from './query-cells.ts';
import type { ExperimentSpec } from './spec.ts';

/** `pathOf` gives the path on this machine of a file that the experiment names. `held` is by data set. */
export async function planExperiment(
  spec: ExperimentSpec,
  pathOf = async (file: string) => file,
  held: (HeldOut | undefined)[] = [],
): Promise<Plan> {
  const grid = expand(spec);
  const names = datasetNames(spec);
  const draft = new Draft();
  const cells: CellPlan[] = [];
  for (const [i, given] of spec.datasets.entries()) {
    const source = {
      ...given,
      train: given.train && (await pathOf(given.train)),
      test: given.test && (await pathOf(given.test)),
      held: held[i],
    };
    const [dataset = '', mine] = [names[i], grid.filter((cell) => cell.dataset === i)];
    const draftCells = datasetKind(given, spec) === 'classes' ? draftClassCells : draftQueryCells;
    const plans = await draftCells(draft, spec, dataset, source, mine);
    mine.forEach(({ id, name: method, setting, teacher, student }, cell) => {
      cells.push({ id, dataset, method, setting, teacher, student, repeats: [], ...plans[cell] });
    });
  }
  const { name = 'experiment', seed = 0, against, gate } = spec;
  if (gate?.failIfWorse && against === undefined)
    throw invalid('gate.failIfWorse needs "against", the name of the method to compare with.');
  if (gate?.saved && !gate.saved.cells.some(({ id }) => cells.some((cell) => cell.id === id)))
    throw invalid("The baseline has none of this experiment's cells. Save a new one with --save-baseline.");
  return {
    command: 'experiment',
    models: draft.models,
    budget: spec.budget,
    // Stored replies would hide the very drift that a gate looks for.
    afresh: Boolean(gate || spec.schedule),
    warnings: [...new Set(draft.warnings)],
    fit: (models, budget) => draft.fit(models, budget),
    estimate: async (models) => draft.estimate(models),
    async save(items) {
      await draft.save(items);
      await items
        .job<ExperimentJob>(MAIN_JOB)
        .put({ kind: 'experiment', name, seed, lessons: draft.teachings, cells, against, gate });
    },
  };
}
