import { isOneClass, shapeOf } from '../../answers/index.ts';
import { classesFrom, type TaskSettings, taskOf } from '../../answers/task.ts';
import type { DataRow } from '../../engine/jobs.ts';
import { ROWS_A_CHUNK } from '../../engine/rows.ts';
import { checkProcedure, embedderOf } from '../../procedures/check.ts';
import { POOL_ROWS } from '../../procedures/examples.ts';
import { AUTO, type Example, taughtOf } from '../../procedures/procedure.ts';
import { openLabelled, rowsToClassify } from '../classify/rows.ts';
import type { TeachingPlan } from '../teach/loop/job.ts';
import { examplesOf, withoutTestRows } from '../teach/loop/plan.ts';
import { inSeededOrder, sampleBy } from '../teach/loop/sample.ts';
import { planTeaching } from '../teach/methods.ts';
import { spelledFor, taskFor } from '../teach/plan.ts';
import type { HeldOut } from '../teach/reuse.ts';
import { estimateClassCell } from './class-estimate.ts';
import { type Depth, type Draft, someOf } from './draft.ts';
import { type GridCell, invalid, isTaught } from './grid.ts';
import { type CellPlan, type ClassCellJob, poolItem } from './job.ts';
import type { DatasetSpec, ExperimentSpec } from './spec.ts';

type Source = DatasetSpec & { held?: HeldOut };

/** A data set's labels are read once and its cells are scored alike, so its steps must share this. */
function formOf(settings: TaskSettings): string {
  const { noun, inFile } = shapeOf(settings);
  return JSON.stringify([noun, settings.scale?.min, settings.scale?.max, inFile?.fields?.toSorted()]);
}

function checkShapes(name: string, task: TaskSettings, saved: TaskSettings[]): void {
  if (saved.some((steps) => formOf(steps) !== formOf(task)))
    throw invalid(
      `The data set "${name}" and a steps file differ in the shape, the scale or the fields of their answers. Give each method its datasets.`,
    );
}

async function openClasses(draft: Draft, name: string, source: Source, cells: GridCell[], seed: number) {
  const saved = cells.flatMap(({ method }) => method.steps ?? []);
  const sampled = (all: DataRow[]) => someOf(all, source.rows, seed, ({ inputs }) => inputs.text ?? '');
  if (source.held) {
    checkShapes(name, source.held.task, saved);
    return { task: source.held.task, tested: sampled(source.held.rows) };
  }
  if (!source.test) throw invalid(`The data set "${name}" needs a test file, or a problem to generate.`);
  // A data set that says nothing of its answers takes their shape from the steps that are tested on it.
  const { multiLabel, scale, schema, dateOrder } = isOneClass(source)
    ? (saved[0] ?? {})
    : { dateOrder: undefined, ...source };
  const given = {
    task: source.task,
    ...{ multiLabel, scale, schema, dateOrder, inputColumns: saved[0]?.inputColumns },
    ...(source.classes ? classesFrom(source.classes) : { labels: saved[0]?.labels }),
  };
  checkShapes(name, given, saved);
  const train = source.train === undefined ? undefined : await openLabelled(source.train, given, source);
  const test = await openLabelled(source.test, given, source, train);
  for (const steps of saved) draft.warnings.push(...rowsToClassify(test, steps).warnings);
  const { task, examples } = taskFor(train ?? test, given);
  const whole = rowsToClassify(test, task);
  const all: DataRow[] = [];
  for await (const row of whole.rows()) all.push({ ...row, values: {} });
  const apart = train && (await withoutTestRows(examples, examplesOf(test)));
  draft.warnings.push(
    ...[...(train?.notes ?? []), ...whole.warnings, ...(apart?.warnings ?? [])].map(
      (note) => `${name}: ${note}`,
    ),
  );
  return { task, tested: sampled(all), training: apart?.examples };
}

function depthOf({ method, setting }: GridCell): Depth | undefined {
  if (isTaught(method)) return method.method === 'its' ? 'initial-steps' : 'the-end';
  if (setting === 'zero-shot') return undefined;
  return (method.sampler ?? 'hard') === 'hard' ? 'hard-examples' : 'sample';
}

/** Drafts the jobs of a classification data set's cells, and gives each cell's repeats. */
export async function draftClassCells(
  draft: Draft,
  spec: ExperimentSpec,
  name: string,
  source: Source,
  cells: GridCell[],
) {
  const { seed = 0, repeats = 1, attempts, perClass, passes, validationRows } = spec;
  const { task: described, tested, training } = await openClasses(draft, name, source, cells, seed);
  const data = `d${cells[0]?.dataset}`;
  const rows = {
    name: data,
    source: { columns: [], count: tested.length, rows: () => tested },
    rowsAChunk: ROWS_A_CHUNK,
  };
  let pool: Example[] = [];
  if (training && cells.some(({ method }) => method.sampler === 'similar')) {
    pool = inSeededOrder((await sampleBy(training(), { seed, size: POOL_ROWS })).get('') ?? []);
    draft.alsoStore((items) => poolItem(items, data).put(pool));
  }
  // Methods that need no teacher borrow the hard examples of a teaching that another cell runs anyway.
  const anyTeacher = cells.find(({ teacher }) => teacher)?.teacher;

  async function repeatOf(cell: GridCell, repeat: number): Promise<CellPlan['repeats'][number]> {
    const { method, setting, student } = cell;
    if (method.classNames === 'described' && !described.descriptions) {
      throw invalid(`The method ${cell.name} needs descriptions. Give the data set "${name}" classes.`);
    }
    const saved = method.steps && checkProcedure(method.steps, `the steps of ${cell.name}`);
    const task = taskOf(saved ?? described);
    if (method.classNames === 'plain') task.descriptions = undefined;
    const depth = depthOf(cell);
    const isSimilar = method.sampler === 'similar' && setting === 'few-shot' && !isTaught(method);
    if (depth && !isOneClass(task) && !isSimilar && !(method.method === 'proven' && setting === 'zero-shot'))
      throw invalid(
        `The method ${cell.name} (${setting}) is the paper's, for one class a row. On "${name}" use default, auto, proven or steps, zero-shot; or few-shot with "sampler: similar".`,
      );
    let teaching: { name: string; plan: TeachingPlan } | undefined;
    if (depth) {
      if (!training)
        throw invalid(
          `The method ${cell.name} (${setting}) needs training rows. Give the data set "${name}" a train file.`,
        );
      const teacher = cell.teacher ?? anyTeacher;
      const cast = {
        ...(teacher && { teacher }),
        student: method.taughtFor ? `student:${method.taughtFor}` : student,
      };
      const options = {
        method: method.method === 'proven' ? 'proven' : 'prts',
        checking: method.checking ?? true,
      } as const;
      teaching = await draft.teaching([data, task, cast, options, repeat], depth, async () => {
        const respelled = spelledFor(task, training);
        const limits = { attempts, perClass, passes, validationRows, seed: seed + repeat };
        const plan = await planTeaching(task, respelled, { ...options, ...limits });
        return { ...plan, job: { ...plan.job, cast, repeat } };
      });
    }
    const embedded = method.sampler === 'similar' && spec.embedder !== undefined;
    const embedder = embedded ? spec.embedder : saved?.examples?.embedder;
    const draftJob = (rounds?: number) => {
      const taught = teaching && isTaught(method) ? { taughtBy: teaching.name, rounds } : undefined;
      const job: Omit<ClassCellJob, 'data'> = {
        kind: 'classify',
        ...task,
        ...taughtOf(saved ?? {}),
        steps: taught ?? (method.method === 'auto' ? AUTO : saved?.steps),
        shots:
          teaching && setting !== 'zero-shot'
            ? {
                sampler: method.sampler ?? 'hard',
                lesson: teaching.name,
                explained: setting === 'few-shot-cot',
                embedded,
              }
            : undefined,
        cast: { student, ...embedderOf(embedder).cast },
        repeat,
        batchApi: spec.batchApi,
      };
      const teacher = teaching?.plan.job.cast?.teacher;
      return draft.job(job, rows, (models) =>
        estimateClassCell(
          job,
          { tested, pool, teaching: teaching?.plan },
          { ...models, teacher: models[teacher ?? ''] },
        ),
      );
    };
    return {
      job: draftJob(method.method === 'its' ? 0 : undefined),
      lesson: isTaught(method) ? teaching?.name : undefined,
      rounds:
        method.rounds && repeat === 0
          ? Array.from({ length: task.labels.length + 1 }, (_, round) => draftJob(round))
          : undefined,
    };
  }

  const plans: Pick<CellPlan, 'repeats'>[] = [];
  for (const cell of cells) {
    const drafted: CellPlan['repeats'] = [];
    for (let repeat = 0; repeat < repeats; repeat++) drafted.push(await repeatOf(cell, repeat));
    plans.push({ repeats: drafted });
  }
  return plans;
}
