import { range } from 'd3-array';
import { shapeOf } from '../../answers/index.ts';
import { keptName } from '../../engine/export.ts';
import type { OpenRun } from '../../engine/run-kind.ts';
import { settingsOf } from '../../engine/run-settings.ts';
import { InputError } from '../../errors.ts';
import { MOST_INLINE_ROWS } from '../../files/inline-rows.ts';
import { mapPool } from '../../pool.ts';
import { AUTO, type Taught } from '../../procedures/procedure.ts';
import { figure } from '../../text/layout.ts';
import type { RunRequest } from '../index.ts';
import { correctionsOf } from './corrections.ts';
import type { TeachAgainRequest } from './schemas.ts';
import { type Source, textOf } from './sources.ts';
import { correctedRows } from './tables.ts';

/** What there is to correct. "Think step by step" was never taught, so with only that a teaching starts afresh. */
export function oldProcedure({ taught }: Source): Taught | undefined {
  const { steps = '', examples } = taught;
  return examples || (steps && steps !== AUTO) ? { ...taught, steps } : undefined;
}

/** Cells that `inputOf` joins into this text again, so that what is taught reads the same columns. */
function cellsOf(text: string, columns: string[]): Record<string, string> | undefined {
  if (columns.length === 1) return { [columns.join()]: text };
  const cells: [string, string][] = [];
  let rest = text;
  for (const [i, name] of columns.entries()) {
    const end = i === columns.length - 1 ? rest.length : rest.indexOf(`\n${columns[i + 1]}: `);
    if (end < 0 || !rest.startsWith(`${name}: `)) return undefined;
    cells.push([name, rest.slice(`${name}: `.length, end)]);
    rest = rest.slice(end + 1);
  }
  return Object.fromEntries(cells);
}

/** The request that teaches from a run's corrections, starting from the procedure that gave its answers. */
export async function teachingFrom(
  run: OpenRun,
  source: Source,
  given: TeachAgainRequest,
): Promise<RunRequest> {
  const corrections = await correctionsOf(run).list();
  const { toJson, inFile } = shapeOf(source.task);
  if (corrections.length === 0)
    throw new InputError('no_corrections', 'No row of this run has been reviewed. Review some first.');
  if (corrections.every(({ label }) => label === inFile?.nested?.none))
    throw new InputError('no_corrections', 'No reviewed row has a tag. Review some that have one.');
  if (corrections.length > MOST_INLINE_ROWS) {
    const message = `More than ${figure(MOST_INLINE_ROWS)} rows are reviewed. Download the corrections, and teach from that file.`;
    throw new InputError('too_many_rows', message);
  }
  const reviewed = (await mapPool(range(source.chunks), 16, correctedRows(source, corrections))).flat();
  const texts = reviewed.map(({ data }) => textOf(data));

  const { inputColumns: columns, ...task } = source.task;
  // The run may have been given other columns than those that its procedure names.
  const inputColumns = columns && texts.every((text) => cellsOf(text, columns)) ? columns : undefined;
  const labelColumn = keptName('label', inputColumns ?? [], inputColumns ?? []);
  const rows = reviewed.map(({ data, label }) => ({
    ...cellsOf(textOf(data), inputColumns ?? ['text']),
    [labelColumn]: toJson(label),
  }));
  const { student, teacher, prices = [] } = await settingsOf(run.store, run.run.runId);
  return {
    command: 'teach',
    ...task,
    inputColumns,
    train: { rows, labelColumn },
    from: oldProcedure(source),
    ...given,
    student: given.student ?? student,
    teacher: given.teacher ?? teacher,
    prices: [...prices, ...(given.prices ?? [])],
  };
}
