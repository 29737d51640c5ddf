import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import Database from 'libsql';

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

/**
 * Each process locks an empty SQLite file, and the system releases the lock however the process ends.
 * A process id would mislead after a reboot or between containers, and a heartbeat takes time to be missed.
 */
export function enter(home: string) {
  const folder = resolve(home, 'processes');
  mkdirSync(folder, { recursive: true });
  const id = randomBytes(8).toString('hex');
  const lock = new Database(join(folder, id));
  lock.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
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
      rmSync(join(folder, other), { force: true });
      dead.add(other);
      return true;
    },
    leave() {
      lock.close();
      rmSync(join(folder, id), { force: true });
    },
  };
}
