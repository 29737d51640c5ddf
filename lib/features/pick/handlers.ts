import { taskOf } from '../../answers/task.ts';
import { digest } from '../../digest.ts';
import type { Context } from '../../engine/context.ts';
import type { RowResult } from '../../engine/items.ts';
import type { DataRow } from '../../engine/jobs.ts';
import { resultsOfTrials } from '../../engine/trials.ts';
import { AUTO, reasons, taughtOf } from '../../procedures/procedure.ts';
import type { ClassifyJob } from '../classify/job.ts';
import { PICK_JOBS, type PickJob, pickedItem } from './job.ts';
import { type Doubt, leastSure } from './least-sure.ts';

async function choose({ job: { data, count }, items }: Context<PickJob>, sampled: RowResult[]) {
  const eachRow = async (visit: (values: DataRow, row: number) => void) => {
    for (let chunk = 0, row = 0; chunk < data.chunks; chunk++) {
      for (const values of await items.rows(data.name, chunk).need()) visit(values, row++);
    }
  };
  // Copies of a text share their replies, so one doubtful text could otherwise fill the file.
  const doubts = new Map<string, Doubt>();
  await eachRow(({ inputs }, row) => {
    const { output = null, agreement = 0, failure, reasoning } = sampled[row] ?? {};
    const text = digest(inputs);
    if (!failure && !doubts.has(text)) doubts.set(text, { row, guess: output, agreement, reasoning });
  });
  const picked = new Map(
    leastSure([...doubts.values()], count).map((doubt) => [doubt.row, { values: {}, inputs: {}, ...doubt }]),
  );
  await eachRow((values, row) => void Object.assign(picked.get(row) ?? {}, values));
  return [...picked.values()];
}

export async function pickRows(context: Context<PickJob>) {
  const { job, items } = context;
  const { data, samples } = job;
  const trial = async (
    name: string,
    fields: Pick<ClassifyJob, 'data' | 'samples' | 'steps' | 'atOnce' | 'answeredBy'>,
  ) => {
    const classify: ClassifyJob = {
      kind: 'classify',
      ...taskOf(job),
      ...taughtOf(job),
      cast: job.cast,
      ...fields,
      // For whoever reviews the picked rows.
      reasoning: reasons({ ...job, ...fields }),
    };
    return (await resultsOfTrials(context, new Map([[name, classify]]))).get(name) ?? [];
  };

  // The first pick stands, since the teacher's labels and a person's are joined to it.
  const picked =
    (await pickedItem(items).get()) ??
    (await choose(context, await trial(PICK_JOBS.samples, { data, samples })));
  await pickedItem(items).put(picked);

  if (job.teacherLabels && picked.length > 0) {
    const name = PICK_JOBS.labels;
    await items.rows(name, 0).put(picked);
    await trial(name, {
      data: { name, columns: data.columns, rows: picked.length, chunks: 1 },
      steps: job.steps || AUTO,
      atOnce: false,
      answeredBy: 'teacher',
    });
  }
  return {};
}
