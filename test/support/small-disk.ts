import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const UNSHARE = ['--map-root-user', '--mount'];

/** Linux lets any user mount a tmpfs in a namespace of their own, unless the system has turned that off. */
export const canMount =
  spawnSync('unshare', [...UNSHARE, 'mount', '-t', 'tmpfs', 'none', '/tmp']).status === 0;

/** A real file system of so many megabytes at `path`. Only commands that start with `prefix` see it there. */
export async function smallDisk(path: string, megabytes: number) {
  mkdirSync(path, { recursive: true });
  const script = `mount -t tmpfs -o size=${megabytes}m none "$0" && echo && read _`;
  const holder = spawn('unshare', [...UNSHARE, 'sh', '-c', script, path]);
  await once(holder.stdout, 'data');
  const enter = ['--target', `${holder.pid}`, '--user', '--mount', '--preserve-credentials'];
  /** Where this process finds it. */
  const folder = `/proc/${holder.pid}/root${path}`;
  const filler = join(folder, 'filler');
  const zeros = Buffer.alloc(megabytes * 1024 * 1024);
  return {
    folder,
    prefix: (cwd: string) => ['nsenter', ...enter, `--wd=${cwd}`],
    /** Takes every byte that is left, as another program might. */
    fill() {
      try {
        appendFileSync(filler, zeros);
      } catch (error) {
        if (Object(error).code !== 'ENOSPC') throw error;
      }
    },
    free: () => rmSync(filler),
    makeReadOnly: () => execFileSync('nsenter', [...enter, 'mount', '-o', 'remount,bind,ro', path]),
    remove: () => void holder.kill(),
  };
}

/** Starts a command under `ulimit -f`. */
export const withFileLimit = (kilobytes: number) => [
  'bash',
  '-c',
  `ulimit -f ${kilobytes} && exec "$@"`,
  'bash',
];
