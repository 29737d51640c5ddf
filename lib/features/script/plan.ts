import { MAIN_JOB } from '../../engine/jobs.ts';
import {
  checkCount,
  meanBytes,
  oneRow,
  ROWS_A_CHUNK,
  type RowSource,
  renamedColumns,
  storeRows,
} from '../../engine/rows.ts';
import type { Plan } from '../../engine/run-kind.ts';
import { InputError } from '../../errors.ts';
import { type ColumnOptions, chooseColumns } from '../../files/columns.ts';
import { nameKey } from '../../files/names.ts';
import { inputOf, listOf, type Table } from '../../files/row.ts';
import { openTable } from '../../files/table.ts';
import { namesTeacher } from '../../lwt/options.ts';
import { parseScript } from '../../lwt/parse.ts';
import { inputsOf } from '../../lwt/references.ts';
import { estimateScript } from './estimate.ts';
import { SCRIPT_COLUMNS, type ScriptJob } from './job.ts';

function planOn(job: Omit<ScriptJob, 'data'>, source: RowSource, warnings: string[]): Plan {
  const { script: text } = job;
  return {
    command: 'script run',
    models: namesTeacher(parseScript(text)) ? ['teacher', 'student'] : ['student'],
    warnings,
    async estimate(models) {
      const size = { rows: source.count, chunks: Math.ceil(source.count / ROWS_A_CHUNK) };
      return estimateScript(parseScript(text), { ...size, inputBytes: await meanBytes(source) }, models);
    },
    async save(items) {
      const data = await storeRows(items, MAIN_JOB, source, ROWS_A_CHUNK);
      await items.job<ScriptJob>(MAIN_JOB).put({ ...job, data });
    },
  };
}

function unused(needed: string[], given: Record<string, string>): string[] {
  const names = Object.keys(given).filter((name) => !needed.includes(name));
  return names.map((name) => `The script never reads {(${name})}.`);
}

/** Runs a script once, on named inputs. */
export function planScript(text: string, inputs: Record<string, string>): Plan {
  const needed = inputsOf(parseScript(text));
  const missing = needed.find((name) => !Object.hasOwn(inputs, name));
  if (missing !== undefined) {
    const flag = missing === 'input' ? '--input TEXT or --input-file FILE' : `--set "${missing}=VALUE"`;
    throw new InputError(
      'missing_input',
      `The script reads {(${missing})}. Give it with ${flag}, or use --rows FILE.`,
    );
  }
  return planOn({ kind: 'script', script: text }, oneRow(inputs), unused(needed, inputs));
}

type RowOptions = ColumnOptions & { constants?: Record<string, string> };

/**
 * A file's rows as a script's inputs. An input is a constant of that name, or else the column of that name;
 * `input` with neither is the file's text column.
 */
export async function rowsAsInputs(
  needed: string[],
  file: string | Table,
  { constants = {}, ...options }: RowOptions,
) {
  const path = typeof file === 'string' ? file : file.path;
  const fromRows = needed.filter((name) => !Object.hasOwn(constants, name));
  if (fromRows.length === 0) {
    throw new InputError(
      'missing_input',
      `The script reads nothing from ${path}. Refer to a column as {(name)}.`,
    );
  }
  const table =
    typeof file === 'string' ? await openTable(path, { header: options.header, expect: fromRows }) : file;
  const { columns } = table;
  const columnOf = (name: string) =>
    name === 'input' && options.textColumns?.length
      ? undefined
      : (columns.find((column) => column === name) ??
        columns.find((column) => nameKey(column) === nameKey(name)));
  const bound = fromRows.map((name) => [name, columnOf(name)] as const);
  const [missing] = bound.find(([name, column]) => column === undefined && name !== 'input') ?? [];
  if (missing !== undefined) {
    const fix = `Its columns are ${listOf(columns)}. Rename one, or give a constant with --set "${missing}=VALUE".`;
    throw new InputError(
      'missing_input',
      `The script reads {(${missing})}, and ${path} has no such column. ${fix}`,
    );
  }
  const lacksInput = bound.some(([, column]) => column === undefined);
  const textColumns = lacksInput ? (await chooseColumns(table, options, false)).textColumns : [];

  const source: RowSource = {
    columns,
    count: table.count,
    async *rows() {
      for await (const { values } of table.rows()) {
        const read = bound.map(([name, column]) => [name, inputOf(values, column ? [column] : textColumns)]);
        yield { values, inputs: { ...constants, ...Object.fromEntries(read) } };
      }
    },
  };
  checkCount(source, ROWS_A_CHUNK);
  const notes = [...table.notes];
  if (lacksInput)
    notes.push(`{(input)} is the column ${listOf(textColumns)}; --text-column chooses another.`);
  const inputColumn = bound.find(([name]) => name === 'input')?.[1];
  return {
    ...source,
    table,
    fromRows,
    /** The columns that are read as `input`. */
    inputColumns: inputColumn === undefined ? textColumns : [inputColumn],
    warnings: [...notes, ...unused(needed, constants)],
  };
}

export const fileAsInputs = (script: string, file: string | Table, options: RowOptions) =>
  rowsAsInputs(inputsOf(parseScript(script)), file, options);

export async function planScriptRows(
  script: string,
  file: string | Table,
  options: RowOptions = {},
): Promise<Plan> {
  const source = await fileAsInputs(script, file, options);
  const job = {
    kind: 'script-rows',
    script,
    constants: options.constants,
    textColumns: source.inputColumns,
  } as const;
  return planOn(job, source, [...source.warnings, ...renamedColumns(source, SCRIPT_COLUMNS)]);
}
