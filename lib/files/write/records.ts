import { mkdir, readFile, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { digest } from '../../digest.ts';
import { writeWhole } from '../../write-whole.ts';
import { hashOf } from './paths.ts';

/** A path that a run is to write, with the hash of what it held when the run began. `holds` is for all but its result. */
const Output = z.object({
  path: z.string(),
  hash: z.string().nullable(),
  holds: z.literal('baseline').optional(),
});
export type Output = z.infer<typeof Output>;

/** `inputs` is absent if the run was started elsewhere, or by the first release. */
const RunFiles = z.object({ inputs: z.array(z.string()).optional(), outputs: z.array(Output) });
export type RunFiles = z.infer<typeof RunFiles>;

const FirstRelease = z.object({
  files: z.array(z.object({ path: z.string(), stamp: z.string().nullable() })),
});

/** What we last wrote at a path. `missing` is the share of the result that had failed or was not reached. */
const Written = z.object({ hash: z.string().nullable(), runId: z.string(), missing: z.number() });
export type Written = z.infer<typeof Written>;

/** The first release kept a file's size and time. A file that no longer has them counts as changed. */
async function upgraded({ path, stamp }: z.infer<typeof FirstRelease>['files'][number]): Promise<Output> {
  const stats = await stat(path).catch(() => undefined);
  return { path, hash: stats && `${stats.size} ${stats.mtimeMs}` === stamp ? await hashOf(path) : null };
}

/**
 * Which files each run read and wrote. Paths belong to this machine, so they are in a folder and not in the store.
 * Losing a record loses nothing else: a file that we do not know is treated as a person's.
 */
export function fileRecords(folder: string) {
  const read = (name: string): Promise<unknown> =>
    readFile(join(folder, name), 'utf8')
      .then(JSON.parse)
      .catch(() => undefined);
  async function write(name: string, record: object): Promise<void> {
    const path = join(folder, name);
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeWhole(path, JSON.stringify({ version: 2, ...record }));
  }
  const nameOf = (target: string) => join('written', `${digest(target)}.json`);
  return {
    async ofRun(runId: string): Promise<RunFiles> {
      const record = await read(`${runId}.json`);
      const old = FirstRelease.safeParse(record).data?.files ?? [];
      return RunFiles.safeParse(record).data ?? { outputs: await Promise.all(old.map(upgraded)) };
    },
    setRun: (runId: string, files: RunFiles) => write(`${runId}.json`, files),
    forgetRun: (runId: string) => rm(join(folder, `${runId}.json`), { force: true }).catch(() => {}),
    writtenAt: async (target: string) => Written.safeParse(await read(nameOf(target))).data,
    setWritten: (target: string, written: Written) => write(nameOf(target), written).catch(() => {}),
  };
}

export type FileRecords = ReturnType<typeof fileRecords>;
