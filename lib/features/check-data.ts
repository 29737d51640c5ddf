/** How a run would read a file. Each reading calls the code that its run calls, so that the two cannot differ. */
import { z } from 'zod';
import { shapeOf } from '../answers/index.ts';
import { TaskSettings, taskOf } from '../answers/task.ts';
import { DataFile } from '../engine/requests.ts';
import { checkData as checkTexts, type DataReport, reportOf } from '../files/report.ts';
import { openTable } from '../files/table.ts';

export const DataCheck = DataFile.extend({
  ...TaskSettings.shape,
  readAs: z
    .enum(['labelled', 'queries', 'columns'])
    .optional()
    .describe(
      'Rows to teach or test on, queries with their answers, or only the columns. Default: rows to answer.',
    ),
  script: z.string().optional().describe("Read the rows as this script's inputs."),
  inputs: z
    .record(z.string(), z.string())
    .optional()
    .describe("The script's inputs that are not in the file."),
});
export type DataCheck = z.infer<typeof DataCheck>;

async function checkInputs(path: string, script: string, data: DataCheck): Promise<DataReport> {
  const { fileAsInputs } = await import('./script/plan.ts');
  const source = await fileAsInputs(script, path, { ...data, constants: data.inputs });
  async function* rows() {
    for await (const { inputs } of source.rows())
      yield { text: source.fromRows.map((name) => `{(${name})}: ${inputs[name]}`).join('\n') };
  }
  return reportOf(source.table, rows(), { textColumns: source.inputColumns, notes: source.warnings });
}

async function checkQueries(path: string, data: DataCheck): Promise<DataReport> {
  const { readProblems } = await import('./solve/problem-file.ts');
  const { problems, table, ...read } = await readProblems(path, undefined, data);
  const rows = problems.map(({ query, answer }) => ({ text: query, label: answer }));
  return reportOf(table, rows, { ...read, rows: rows.length });
}

export async function checkData(path: string, data: DataCheck): Promise<DataReport> {
  const { readAs, script, header } = data;
  if (readAs === 'columns') {
    const table = await openTable(path, { header });
    return reportOf(table, [], { notes: table.notes });
  }
  if (readAs === 'queries') return checkQueries(path, data);
  if (script !== undefined) return checkInputs(path, script, data);

  const { check, inFile } = shapeOf(data);
  if (data.scale || data.schema) check('The task');
  const labels = readAs === 'labelled' ? 'required' : undefined;
  return checkTexts(path, { ...data, labels, classes: taskOf(data).labels, truths: inFile });
}
