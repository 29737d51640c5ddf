import { existsSync } from 'node:fs';
import { extname, join } from 'node:path';
import { InputError } from '../errors.ts';
import type { Result, RunRequest } from '../features/index.ts';
import { filesIn } from '../files/data-path.ts';
import { hashOf, isDiskFull, targetOf } from '../files/write/paths.ts';
import { fileRecords, type Output, type RunFiles } from '../files/write/records.ts';
import { rowFormatOf } from '../files/write/rows.ts';
import { cannotWrite, whyRefused } from '../files/write/save.ts';
import { configPathOf, homeOf } from '../hosts/local/home.ts';
import { say } from './terminal.ts';
import { viewOf } from './views/index.ts';

const recordsFolder = () => join(homeOf(process.env), 'outputs');
export const openRecords = () => fileRecords(recordsFolder());

/** Throws unless this kind of result can be written at `path`, which must be none of the inputs. */
async function checkPath(kind: Result['kind'], path: string, inputs: string[]): Promise<void> {
  const { extensions, hasRows } = viewOf(kind);
  if (/(?:^|[/\\])$/.test(path)) throw cannotWrite(path || '""', 'it names no file');
  const target = await targetOf(path);
  const because = await whyRefused(target, inputs);
  if (because) throw cannotWrite(path, because);
  if (await isDiskFull(target)) throw cannotWrite(path, 'its disk is full');
  if (hasRows) rowFormatOf(path);
  if (extensions && !extensions.includes(extname(path).toLowerCase())) {
    throw new InputError(
      'not_writable',
      `Cannot write a report as ${path}. End its name in one of ${extensions.join(', ')}.`,
    );
  }
}

/** Throws if a file exists where someone may have typed labels. */
export function checkUnlabelled(kind: Result['kind'], paths: string[]): void {
  const taken = paths.find((path) => viewOf(kind).keepsFile && existsSync(path));
  if (taken === undefined) return;
  throw new InputError(
    'not_writable',
    `${taken} exists, and may hold someone's labels. Move it, or choose another --out.`,
  );
}

/** Throws if the rows of a run's input would not fit a workbook that it is to write. */
export async function checkWorkbook(work: RunRequest, paths: string[]): Promise<void> {
  const data = 'data' in work ? work.data : 'rows' in work && work.rows;
  if (!data || data.file === undefined || !paths.some((path) => rowFormatOf(path) === '.xlsx')) return;
  const { workbookLimits } = await import('../files/write/workbook.ts');
  const { openTable } = await import('../files/table.ts');
  const table = await openTable(data.file, { header: data.header, expect: data.textColumns });
  const check = workbookLimits();
  check(table.columns);
  for await (const { values } of table.rows()) check(Object.values(values));
}

/** Checks a new run's outputs before anything is spent, and notes what they hold. */
export async function filesOfNewRun(
  kind: Result['kind'],
  paths: string[],
  reads: (string | undefined)[],
): Promise<RunFiles> {
  const named = [...reads, configPathOf(process.env), join(homeOf(process.env), 'store.db')];
  const files = named.flatMap((path) => (path === undefined ? [] : filesIn(path))).filter(existsSync);
  const inputs = await Promise.all(files.map((file) => targetOf(file)));
  const outputs: Output[] = [];
  for (const path of paths) {
    await checkPath(kind, path, inputs);
    outputs.push({ path, hash: await hashOf(path) });
  }
  return { inputs, outputs };
}

/** The same for a run that exists. Without `paths`, its outputs are those that it was started with. */
export async function filesOfRun(runId: string, kind: Result['kind'], paths?: string[]): Promise<RunFiles> {
  const records = openRecords();
  const { inputs, outputs: planned } = await records.ofRun(runId);
  for (const path of paths ?? planned.map(({ path }) => path)) await checkPath(kind, path, inputs ?? []);
  if (!paths) return { inputs, outputs: planned };

  checkUnlabelled(kind, paths);
  const outputs: Output[] = [];
  for (const path of paths) {
    const [target, hash] = [await targetOf(path), await hashOf(path)];
    const earlier = planned.find((output) => output.path === target);
    const foreign = hash !== null && hash !== (await records.writtenAt(target))?.hash;
    if (foreign && !earlier && !inputs)
      throw cannotWrite(path, "it exists, and there is no record here of which files were the run's inputs");
    // A person's edits to the run's own output still count as a change, though the path is named again.
    outputs.push(foreign && earlier ? { path, hash: earlier.hash } : { path, hash });
  }
  return { inputs, outputs };
}

/** Records a run's files for a later resume or export, which may be run from another folder. */
export async function rememberFiles(runId: string, { inputs, outputs }: RunFiles): Promise<void> {
  const absolute = outputs.map(async (output) => ({ ...output, path: await targetOf(output.path) }));
  await openRecords()
    .setRun(runId, { inputs, outputs: await Promise.all(absolute) })
    .catch((error) =>
      say(
        `warning: Cannot keep a record of this run's files in ${recordsFolder()} (${error.code}). A resume will need --out.`,
      ),
    );
}
