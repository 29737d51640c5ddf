import { rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** Ends the name of a file that is still being written. */
export const PARTIAL = '.thinksteps-partial';

/** The path holds its old content or all of the new, whenever the process ends and whoever else writes it. */
export async function writeWhole(path: string, content: Parameters<typeof writeFile>[1]): Promise<void> {
  const partial = join(dirname(path), `.${crypto.randomUUID()}${PARTIAL}`);
  const mode = (await stat(path).catch(() => undefined))?.mode;
  try {
    await writeFile(partial, content, { flag: 'wx', mode, flush: true });
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}
