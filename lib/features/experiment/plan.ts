import { type CellPlan, MAIN_JOB } from '../../engine/jobs.ts';
import type { Plan } from '../../engine/start.ts';
import { draftClassCells } from './class-cells.ts';
import { Draft } from './draft.ts';
import { datasetNames, expand, kindOf } from './grid.ts';
import { draftQueryCells } from './query-cells.ts';
import type { ExperimentSpec } from './spec.ts';

/** `pathOf` gives the path on this machine of a file that the experiment names. */
export async function planExperiment(
  spec: ExperimentSpec,
  pathOf = async (file: string) => file,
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
    };
    const [dataset = '', mine] = [names[i], grid.filter((cell) => cell.dataset === i)];
    const plans = await (kindOf(given, spec) === 'classes' ? draftClassCells : draftQueryCells)(
      draft,
      spec,
      dataset,
      source,
      mine,
    );
    mine.forEach(({ id, name: method, setting, teacher, student }, cell) => {
      cells.push({ id, dataset, method, setting, teacher, student, repeats: [], ...plans[cell] });
    });
  }
  const { name = 'experiment', seed = 0, against, gate } = spec;
  return {
    command: 'experiment',
    cast: draft.cast,
    warnings: [...new Set(draft.warnings)],
    workload: async (models) => draft.workload(models),
    async place(items) {
      await draft.place(items);
      await items
        .job(MAIN_JOB)
        .put({ kind: 'experiment', name, seed, lessons: draft.lessons, cells, against, gate });
    },
  };
}
