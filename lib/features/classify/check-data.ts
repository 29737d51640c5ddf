import type { z } from 'zod';
import { shapeOf } from '../../answers/index.ts';
import { TaskSettings } from '../../answers/task.ts';
import { DataFile } from '../../engine/requests.ts';
import { checkData as checkFile } from '../../files/report.ts';

/** A file, with the shape of its labels if they are not one class a row. */
export const DataCheck = DataFile.extend(
  TaskSettings.pick({ multiLabel: true, scale: true, schema: true }).shape,
);
export type DataCheck = z.infer<typeof DataCheck>;

/** How a run would read a file. */
export function checkData(path: string, data: DataCheck) {
  const { check, inFile } = shapeOf(data);
  if (data.scale || data.schema) check('The task');
  return checkFile(path, { ...data, truths: inFile });
}
