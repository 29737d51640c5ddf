import { existsSync, mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { extname, join, resolve } from 'node:path';
import type { Client } from '../client/client.ts';
import type { RunReport } from '../client/read.ts';
import { InputError } from '../errors.ts';
import type { Result } from '../features/index.ts';
import { filesIn } from '../files/data-path.ts';
import { checkWritable, writeRows, writeTextFile } from '../files/write.ts';
import { homeOf } from '../hosts/local/home.ts';
import { say } from './terminal.ts';
import { viewOf } from './views/index.ts';

const realPathOf = (path: string) => (existsSync(path) ? realpathSync(path) : resolve(path));

/** Checks, before a run, that its result can be written and would overwrite no input. */
export async function checkOutputs(
  kind: Result['kind'],
  paths: string[],
  inputs: (string | undefined)[] = [],
): Promise<void> {
  const { extensions, hasRows } = viewOf(kind);
  const read = inputs.flatMap((input) => (input === undefined ? [] : filesIn(input)));
  for (const path of paths) {
    if (read.some((input) => realPathOf(input) === realPathOf(path))) {
      throw new InputError(
        'not_writable',
        `${path} is also an input, and would be overwritten. Choose another path.`,
      );
    }
    if (extensions && !extensions.includes(extname(path).toLowerCase())) {
      throw new InputError(
        'not_writable',
        `Cannot write a report as ${path}. End its name in one of ${extensions.join(', ')}.`,
      );
    }
    await checkWritable(path, hasRows ? 'rows' : 'text');
  }
}

/** Unfinished steps must not replace finished ones. */
export const wouldSpoil = ({ result, status }: RunReport, path: string): boolean =>
  viewOf(result.kind).keepsFile === 'unfinished' && status !== 'succeeded' && existsSync(path);

/** Throws if a file exists where someone may have typed labels. */
export function checkUnlabelled(kind: Result['kind'], paths: string[]): void {
  const taken = paths.find((path) => viewOf(kind).keepsFile === 'always' && existsSync(path));
  if (taken === undefined) return;
  throw new InputError(
    'not_writable',
    `${taken} exists, and may hold someone's labels. Move it, or choose another --out.`,
  );
}

const recordPathOf = (runId: string) => join(homeOf(process.env), 'outputs', `${runId}.json`);

function stampOf(path: string): string | null {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.size} ${stats.mtimeMs}` : null;
}

/** Records a run's output paths for a later resume. They belong to this machine, so they are not in the store. */
export function rememberOutputs(runId: string, paths: string[]): void {
  if (paths.length === 0) return;
  mkdirSync(join(recordPathOf(runId), '..'), { recursive: true, mode: 0o700 });
  const files = paths.map((path) => ({ path: resolve(path), stamp: stampOf(path) }));
  writeFileSync(recordPathOf(runId), JSON.stringify({ version: 1, files }));
}

/** A run's recorded output paths, without any file that has since been changed: it may hold someone's edits. */
export function recallOutputs(runId: string): string[] {
  let files: { path: string; stamp: string | null }[];
  try {
    files = JSON.parse(readFileSync(recordPathOf(runId), 'utf8')).files;
  } catch {
    return [];
  }
  const edited = files.filter(({ path, stamp }) => existsSync(path) && stampOf(path) !== stamp);
  for (const { path } of edited)
    say(`warning: ${path} has changed, so it is left alone. --out names a file to write.`);
  return files.filter((file) => !edited.includes(file)).map(({ path }) => path);
}

async function saveRows(client: Client, runId: string, path: string): Promise<void> {
  let page = await client.rows(runId);
  async function* rows() {
    yield* page.rows;
    while (page.next !== undefined) {
      page = await client.rows(runId, { after: page.next });
      yield* page.rows;
    }
  }
  await writeRows(path, page.columns, rows());
}

/** Writes a run's steps, script, rows or report. Gives false, and leaves the file alone, if the run has none. */
export async function saveResult(client: Client, report: RunReport, path: string): Promise<boolean> {
  const { runId, result } = report;
  const { hasRows, file } = viewOf(result.kind);
  if (hasRows?.(result)) {
    await saveRows(client, runId, path);
    return true;
  }
  const text = await file?.(report, path);
  if (text !== undefined) await writeTextFile(path, text);
  return text !== undefined;
}
