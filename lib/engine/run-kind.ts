import { planClassify } from '../features/classify/plan.ts';
import { planPick } from '../features/pick/plan.ts';
import { planScript, planScriptRows } from '../features/script/plan.ts';
import { planSolve } from '../features/solve/plan.ts';
import { planScriptTeach, planTeach } from '../features/teach/plan.ts';
import { openDataset } from '../files/dataset.ts';
import { DEFAULT_TASK } from '../procedures/prompt.ts';
import type { DataFile, RunRequest } from './requests.ts';
import type { Plan } from './start.ts';

/** Gives the path on this machine of a file that a request names. */
export type PathOf = (file: string) => Promise<string>;

/** Reads and checks all that a request names. Nothing is stored or spent. */
export async function orderFor(request: RunRequest, pathOf: PathOf): Promise<Plan> {
  const open = async (data: DataFile, labels?: 'required') =>
    openDataset(await pathOf(data.file), { ...data, labels });
  switch (request.command) {
    case 'teach':
      return planTeach(await open(request.train, 'required'), {
        ...request,
        test: request.test && (await open(request.test, 'required')),
      });
    case 'classify': {
      const { task = DEFAULT_TASK, labels, descriptions, steps, reasoning, batchApi } = request;
      return planClassify(await open(request.data), {
        task,
        labels,
        descriptions,
        steps,
        reasoning,
        batchApi,
      });
    }
    case 'pick': {
      const { task = DEFAULT_TASK, labels, descriptions, count, samples, teacherLabels } = request;
      return planPick(await open(request.data), {
        task,
        labels,
        descriptions,
        count,
        samples,
        teacherLabels,
      });
    }
    case 'solve': {
      const { query, task = 'general', method = 'default' } = request;
      const { builtInTask } = await import('../features/solve/task-file.ts');
      return planSolve({ query, method, task: typeof task === 'string' ? await builtInTask(task) : task });
    }
    case 'script run': {
      const { script, inputs = {}, rows } = request;
      return rows
        ? planScriptRows(script, await pathOf(rows.file), { ...rows, constants: inputs })
        : planScript(script, inputs);
    }
    case 'script teach': {
      const { readProblems } = await import('../features/solve/problem-file.ts');
      return planScriptTeach(
        await readProblems(await pathOf(request.train.file), request.problem, request.train),
        request,
      );
    }
    case 'experiment': {
      // A model given with the request takes the place of the file's.
      const { teacher, student, experiment } = request;
      const spec = {
        ...experiment,
        ...(teacher && { teachers: undefined }),
        ...(student && { students: undefined }),
      };
      return (await import('../features/experiment/plan.ts')).planExperiment(spec, pathOf);
    }
  }
}
