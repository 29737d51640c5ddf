import { existsSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InputError } from '../../errors.ts';
import { readSettingsFile } from '../../files/settings-file.ts';
import { type PlannerTask, taskSchema } from '../../lwt/task.ts';

const FORM =
  'A task file has version: 1, name, context, example and, if you like, paperHint and fullExample. Put a script on indented lines after "example: |".';

const readTask = (path: string) => readSettingsFile(path, taskSchema, { code: 'invalid_task', form: FORM });

/** The path to tasks/ differs between the source or the bundled CLI, the built library, and the Lambda bundle. */
function builtInFolder(): string {
  const folders = ['../../../tasks/', '../../../../tasks/', './tasks/'].map((relative) =>
    fileURLToPath(new URL(relative, import.meta.url)),
  );
  const folder = folders.find((candidate) => existsSync(join(candidate, 'general.yaml')));
  if (!folder) throw new Error('The built-in tasks are missing from this installation.');
  return folder;
}

export const builtInTask = (name: string): Promise<PlannerTask> =>
  readTask(join(builtInFolder(), `${name}.yaml`));

/** A question about a document is part of the task, so that the script reads the document alone and fits any other. */
export const askingAbout = (task: PlannerTask, question: string): PlannerTask => ({
  ...task,
  context: `${task.context}\nThe query is a document. The question about it, which is not part of {(input)}: ${question}`,
});

/** Loads a built-in task by its name, or a task file by its path. */
export async function loadTask(nameOrPath: string): Promise<PlannerTask> {
  const names = (await readdir(builtInFolder())).map((file) => file.replace(/\.yaml$/, ''));
  if (names.includes(nameOrPath)) return builtInTask(nameOrPath);
  if (statSync(nameOrPath, { throwIfNoEntry: false })?.isFile()) return readTask(nameOrPath);
  const fix = `Give the path of a YAML task file, or one of: ${names.join(', ')}.`;
  throw new InputError(
    'unknown_task',
    `Cannot load the task "${nameOrPath}". There is no such task or file. ${fix}`,
  );
}
