import { rmSync } from 'node:fs';
import { chmod, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

export type Content = string | AsyncIterable<string | Uint8Array>;

/** Ends the name of a file that is still being written. */
const PARTIAL = '.thinksteps-partial';
const ABANDONED_AFTER_MS = 15 * 60_000;

const drafts = new Set<string>();
function removeDrafts(): void {
  for (const draft of drafts) rmSync(draft, { force: true });
}

/**
 * Writes the content to a hidden file beside `path`, with the same permissions, and has `place` move it.
 * The draft is removed if anything fails, if `signal` aborts or if the process exits.
 */
export async function withDraft<T>(
  path: string,
  content: Content,
  place: (draft: string) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const draft = join(dirname(path), `.${crypto.randomUUID()}${PARTIAL}`);
  const existing = await stat(path).catch(() => undefined);
  const mode = existing?.isFile() ? existing.mode : undefined;
  if (drafts.add(draft).size === 1) process.on('exit', removeDrafts);
  try {
    await writeFile(draft, content, { flag: 'wx', mode, flush: true, signal });
    // The umask has taken bits away, such as a team's right to write. Not every file system keeps modes.
    if (mode !== undefined) await chmod(draft, mode).catch(() => {});
    signal?.throwIfAborted();
    return await place(draft);
  } finally {
    await rm(draft, { force: true }).catch(() => {});
    drafts.delete(draft);
    if (drafts.size === 0) process.off('exit', removeDrafts);
  }
}

/** The path holds its old content or all of the new, whenever the process ends and whoever else writes it. */
export const writeWhole = (path: string, content: Content): Promise<void> =>
  withDraft(path, content, (draft) => rename(draft, path));

/** Removes the drafts that killed processes have left in a folder. */
export async function removeAbandoned(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    if (!name.endsWith(PARTIAL)) continue;
    // Its writer may rename it at any moment.
    const status = await stat(join(folder, name)).catch(() => undefined);
    if (status && Date.now() - status.mtimeMs > ABANDONED_AFTER_MS)
      await rm(join(folder, name), { force: true });
  }
}
