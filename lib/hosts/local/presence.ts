import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import Database from 'libsql';
import { failure } from '../../store/sqlite-errors.ts';

/** Tells the processes that share a home which of them are alive. */
export type Presence = ReturnType<typeof enter>;

const RECHECK_MS = 250;

function isLocked(path: string): boolean {
  if (!existsSync(path)) return false;
  const db = new Database(path, { timeout: 0 });
  try {
    db.exec('SELECT 1 FROM sqlite_master');
    return false;
  } catch {
    return true;
  } finally {
    db.close();
  }
}

function takeLock(folder: string, id: string): Database.Database {
  try {
    mkdirSync(folder, { recursive: true });
    const lock = new Database(join(folder, id));
    lock.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
    return lock;
  } catch (cause) {
    throw failure(Object(cause).code === 'ENOSPC' ? 'SQLITE_FULL' : 'SQLITE_CANTOPEN', folder, cause);
  }
}

/**
 * Each process locks an empty SQLite file, and the system releases the lock however the process ends.
 * A process id would mislead after a reboot or between containers, and a heartbeat takes time to be missed.
 * A process that hosts no run needs no lock, and leaves the folder as it is.
 */
export function enter(home: string, { hostsRuns = true } = {}) {
  const folder = resolve(home, 'processes');
  const id = randomBytes(8).toString('hex');
  const lock = hostsRuns ? takeLock(folder, id) : undefined;
  const aliveUntil = new Map<string, number>();
  const dead = new Set<string>();
  return {
    id,
    isDead(other: string) {
      if (dead.has(other)) return true;
      if (other === id || (aliveUntil.get(other) ?? 0) > Date.now()) return false;
      if (isLocked(join(folder, other))) {
        aliveUntil.set(other, Date.now() + RECHECK_MS);
        return false;
      }
      if (lock) rmSync(join(folder, other), { force: true });
      dead.add(other);
      return true;
    },
    async leave() {
      lock?.close();
      // On a disk that has become read-only the file stays, and the next process to look finds it unlocked.
      if (lock) await rm(join(folder, id), { force: true }).catch(() => {});
    },
  };
}
