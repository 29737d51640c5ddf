import { existsSync, mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { extname, join, resolve } from 'node:path';
import type { Client } from '../client/client.ts';
import type { RunReport } from '../engine/read.ts';
import type { Result } from '../engine/results.ts';
import { InputError } from '../errors.ts';
import { filesIn } from '../files/data-path.ts';
import { checkWritable, writeRows, writeTextFile } from '../files/write.ts';
import { homeOf } from '../hosts/local/home.ts';
import { say } from './terminal.ts';

const REPORTS = {
  '.html': 'toHtml',
  '.md': 'toMarkdown',
  '.csv': 'toCsv',
  '.xml': 'toJUnit',
  '.json': undefined,
} as const;

const placeOf = (path: string) => (existsSync(path) ? realpathSync(path) : resolve(path));

/** To call before a run, so that its result has somewhere to go and overwrites no input. */
export async function checkOutputs(
  kind: Result['kind'],
  paths: string[],
  inputs: (string | undefined)[] = [],
): Promise<void> {
  for (const path of paths) {
    if (
      inputs
        .flatMap((input) => (input === undefined ? [] : filesIn(input)))
        .some((input) => placeOf(input) === placeOf(path))
    ) {
      throw new InputError(
        'not_writable',
        `${path} is also an input, and would be overwritten. Choose another path.`,
      );
    }
    if (kind === 'experiment' && !Object.hasOwn(REPORTS, extname(path).toLowerCase())) {
      throw new InputError(
        'not_writable',
        `Cannot write a report as ${path}. End its name in one of ${Object.keys(REPORTS).join(', ')}.`,
      );
    }
    await checkWritable(path, kind === 'rows' || kind === 'pick' ? 'rows' : 'text');
  }
}

/** Unfinished steps must not replace finished ones. */
export const wouldSpoil = ({ result, status }: RunReport, path: string): boolean =>
  result.kind === 'teach' && status !== 'succeeded' && existsSync(path);

/** A file of picked rows is where a person's labels go. */
export function checkUnlabelled(paths: string[]): void {
  const taken = paths.find((path) => existsSync(path));
  if (taken === undefined) return;
  throw new InputError(
    'not_writable',
    `${taken} exists, and may hold someone's labels. Move it, or choose another --out.`,
  );
}

const memoryOf = (runId: string) => join(homeOf(process.env), 'outputs', `${runId}.json`);

function stampOf(path: string): string | null {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.size} ${stats.mtimeMs}` : null;
}

/** So that a resume writes where the run was to write. The paths are this machine's, so no store holds them. */
export function rememberOutputs(runId: string, paths: string[]): void {
  if (paths.length === 0) return;
  mkdirSync(join(memoryOf(runId), '..'), { recursive: true, mode: 0o700 });
  const files = paths.map((path) => ({ path: resolve(path), stamp: stampOf(path) }));
  writeFileSync(memoryOf(runId), JSON.stringify({ version: 1, files }));
}

/** Leaves out a file that someone has changed since, since it may hold their edits or labels. */
export function recallOutputs(runId: string): string[] {
  let files: { path: string; stamp: string | null }[];
  try {
    files = JSON.parse(readFileSync(memoryOf(runId), 'utf8')).files;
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

async function textOf(report: RunReport, path: string): Promise<string | undefined> {
  const { runId, status, models, result, warnings } = report;
  if (result.kind === 'experiment') {
    const format = REPORTS[extname(path).toLowerCase() as keyof typeof REPORTS];
    if (!format) return `${JSON.stringify(report, null, 2)}\n`;
    return (await import('../features/experiment/report/index.ts'))[format]({
      ...result,
      runId,
      status,
      notes: warnings,
    });
  }
  if (result.kind === 'teach' && result.steps !== null) {
    if (result.subject === 'script') return `${result.steps}\n`;
    const { formatSteps } = await import('../procedures/steps-file.ts');
    return formatSteps(
      { ...result, steps: result.steps },
      { runId, status, ...models, validation: result.validation?.message },
    );
  }
  if (result.kind !== 'answer' || result.script === null || result.answer === null) return undefined;
  const [{ parseScript }, { printScript }] = await Promise.all([
    import('../lwt/parse.ts'),
    import('../lwt/print.ts'),
  ]);
  return `${printScript(parseScript(result.script)).trimEnd()}\n`;
}

/** Writes a run's steps, script, rows or report. Gives false, and leaves the file alone, if the run has none. */
export async function saveResult(client: Client, report: RunReport, path: string): Promise<boolean> {
  const { runId, result } = report;
  if (result.kind === 'rows' || result.kind === 'pick') {
    if (result.kind === 'pick' ? result.picked === 0 : result.pending === result.rows) return false;
    await saveRows(client, runId, path);
    return true;
  }
  const text = await textOf(report, path);
  if (text !== undefined) await writeTextFile(path, text);
  return text !== undefined;
}
