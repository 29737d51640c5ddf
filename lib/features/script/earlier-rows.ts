import { openRun } from '../../engine/run-kind.ts';
import { InputError } from '../../errors.ts';
import type { Table } from '../../files/row.ts';
import type { Store } from '../../store/store.ts';
import type { ScriptJob } from './job.ts';

/** The file that an earlier run was given, from the run's own copy, and the columns that it read as `input`. */
export async function earlierRows(store: Store, runId: string) {
  const { items, job } = await openRun<ScriptJob>(store, runId);
  if (job.kind !== 'script-rows')
    throw new InputError('no_rows', `Run ${runId} did not run a script on a file, so it has no rows to use.`);
  const { data, textColumns } = job;
  const table: Table = {
    path: `the file of run ${runId}`,
    format: 'JSON',
    unit: 'row',
    columns: data.columns,
    named: true,
    count: data.rows,
    notes: [],
    async *rows() {
      for (let chunk = 0, line = 1; chunk < data.chunks; chunk++)
        for (const { values } of await items.rows(data.name, chunk).need()) yield { line: line++, values };
    },
  };
  return { table, textColumns };
}
