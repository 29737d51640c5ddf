import { createHash } from 'node:crypto';
import { createReadStream, statSync } from 'node:fs';
import { access, constants, readlink, realpath, stat, statfs } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, sep } from 'node:path';

/** As many as Linux follows. */
const MOST_LINKS = 40;

/** The absolute path of the file that a write would reach, through any links, whether or not it exists yet. */
export async function targetOf(path: string, links = 0): Promise<string> {
  const folder = await realpath(dirname(path)).catch(() => undefined);
  if (folder === undefined) return isAbsolute(path) ? path : `${process.cwd()}${sep}${path}`;
  // A link to a pipe, as /dev/stdout may be, leads to no path.
  const follows = links < MOST_LINKS && statOf(path)?.isFile() !== false;
  const link = follows ? await readlink(path).catch(() => undefined) : undefined;
  if (link === undefined) return join(folder, basename(path));
  // `join` would drop the `..` in a link before the folders that precede it have been followed.
  return targetOf(isAbsolute(link) ? link : `${folder}${sep}${link}`, links + 1);
}

function statOf(path: string) {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

/** By inode, which also sees through hard links and names that differ only in case. */
export function isSameFile(one: string, other: string): boolean {
  const [a, b] = [statOf(one), statOf(other)];
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev;
}

/** Changes with any write, and takes no time to read. */
export function stampOf(path: string): string {
  const stats = statOf(path);
  return `${stats?.ino} ${stats?.size} ${stats?.mtimeNs}`;
}

/** The SHA-256 of a file, or null if it is absent or empty, so that there is nothing to lose. */
export async function hashOf(path: string): Promise<string | null> {
  const stats = statOf(path);
  if (!stats?.isFile() || stats.size === 0n) return null;
  const hash = createHash('sha256');
  for await (const bytes of createReadStream(path)) hash.update(bytes);
  return hash.digest('hex');
}

/** A file system that does not count its blocks reports none at all. */
export async function isDiskFull(target: string): Promise<boolean> {
  const disk = await statfs(dirname(target)).catch(() => undefined);
  return disk !== undefined && disk.blocks > 0 && disk.bfree === 0;
}

/** Why no file can be written at `target`, if none can. */
export async function whyUnwritable(target: string): Promise<string | undefined> {
  const folder = dirname(target);
  if (!statOf(folder)?.isDirectory()) return `the folder ${folder} does not exist`;
  const allows = (path: string, mode: number) =>
    access(path, mode).then(
      () => true,
      () => false,
    );
  if (!(await allows(folder, constants.W_OK))) return `the folder ${folder} is read-only`;
  const found = await stat(target).catch((error: NodeJS.ErrnoException) => error);
  if (found instanceof Error) return found.code === 'ENOENT' ? undefined : `of its path (${found.code})`;
  if (!found.isFile()) return 'it is a folder or a device';
  if (!(await allows(target, constants.W_OK))) return 'it is read-only';
  return (await allows(target, constants.R_OK)) ? undefined : 'it cannot be read';
}
