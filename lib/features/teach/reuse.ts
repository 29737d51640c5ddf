/** What other runs can take from a teaching that has ended. */
import { taskOf } from '../../answers/task.ts';
import { type DataRow, MAIN_JOB } from '../../engine/jobs.ts';
import { openRun } from '../../engine/run-kind.ts';
import { InputError } from '../../errors.ts';
import type { StepsFile } from '../../procedures/procedure.ts';
import type { Store } from '../../store/store.ts';
import { type TaughtJob, type TeachJob, teachItems } from './loop/job.ts';
import { methodOf } from './methods.ts';

async function openTeaching(store: Store, runId: string) {
  const { run, items, job } = await openRun<TeachJob>(store, runId);
  if (job.kind !== 'teach' || job.subject !== 'steps')
    throw new InputError('not_a_teaching', `Run ${runId} did not teach steps. Name a run of teach.`);
  if (run.status === 'running')
    throw new InputError('run_is_running', `Run ${runId} is still teaching. Wait for it, or cancel it.`);
  return { items, job, task: taskOf(job) };
}

/** All that the teaching's steps file would hold. */
export async function taughtIn(store: Store, runId: string): Promise<StepsFile> {
  const { items, job, task } = await openTeaching(store, runId);
  const { taught } = await methodOf(job).standing(items, MAIN_JOB);
  if (!taught) throw new InputError('no_steps', `Run ${runId} ended before it had any steps. Resume it.`);
  return { ...task, ...taught };
}

/** Its validation rows, or if it has none, its test rows. */
export async function heldOutIn(store: Store, runId: string) {
  const { items, job, task } = await openTeaching(store, runId);
  const validation = (await teachItems(items, MAIN_JOB).validationRows.get()) ?? [];
  const rows: DataRow[] = validation.map(({ text, label }) => ({ values: {}, inputs: { text }, label }));
  if (rows.length === 0 && job.tests) {
    const { data } = await items.job<TaughtJob>(job.tests.after).need();
    for (let chunk = 0; chunk < data.chunks; chunk++)
      for (const row of await items.rows(data.name, chunk).need()) rows.push({ ...row, values: {} });
  }
  if (rows.length === 0)
    throw new InputError('no_rows', `Run ${runId} set no rows aside. Give a file of labelled rows.`);
  return { task, rows };
}
export type HeldOut = Awaited<ReturnType<typeof heldOutIn>>;
