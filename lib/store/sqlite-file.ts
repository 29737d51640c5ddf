import { mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import Database from 'libsql';
import { messageOf, ThinkstepsError } from '../errors.ts';

const SCHEMA_VERSION = 1;
const BUSY_TIMEOUT_MS = 30_000;

// Not WITHOUT ROWID: there, comparing a key reads its whole row, and a value can be megabytes.
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS items (
    partition TEXT NOT NULL,
    id TEXT NOT NULL,
    version TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (partition, id)
  );
  PRAGMA user_version = ${SCHEMA_VERSION};`;

/** Opens the store's file, creating it if need be. Other processes may be doing the same. */
export function openDatabase(path: string): Database.Database {
  const db = connect(path);
  try {
    refuseNewerSchema(db, path);
    enterWalMode(db);
    // NORMAL loses nothing when a process is killed. A power cut may lose the last writes, never the file.
    db.exec('PRAGMA synchronous = NORMAL');
    // A checkpoint holds up every call in flight, so make one every 32 MB instead of every 4 MB.
    db.exec('PRAGMA wal_autocheckpoint = 8000');
    // Written on every start, so that a read-only file is found before any money is spent.
    db.exec(`BEGIN IMMEDIATE; ${SCHEMA} COMMIT`);
    return db;
  } catch (error) {
    db.close();
    throw explain(error, path);
  }
}

function connect(path: string): Database.Database {
  if (path === ':memory:') return new Database(path);
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    // libsql takes a path that looks like a URL for a remote database; an absolute one never does.
    return new Database(resolve(path), { timeout: BUSY_TIMEOUT_MS });
  } catch (cause) {
    throw failure('SQLITE_CANTOPEN', path, cause);
  }
}

function refuseNewerSchema(db: Database.Database, path: string): void {
  const [found] = db.prepare('PRAGMA user_version').raw().get() as [number];
  if (found <= SCHEMA_VERSION) return;
  throw new ThinkstepsError(
    'store_too_new',
    `The store ${path} was written by a newer thinksteps (schema ${found}; this one reads ${SCHEMA_VERSION}). ` +
      'Upgrade thinksteps, or set THINKSTEPS_HOME to another folder.',
  );
}

/** When two processes switch a new file to WAL, SQLite fails one at once, whatever the busy timeout. */
function enterWalMode(db: Database.Database): void {
  const deadline = Date.now() + BUSY_TIMEOUT_MS;
  for (;;) {
    try {
      db.exec('PRAGMA journal_mode = WAL');
      return;
    } catch (error) {
      if (primaryCode(error) !== 'SQLITE_BUSY' || Date.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1 + Math.random() * 10);
    }
  }
}

const DAMAGED = [
  'store_corrupt',
  'is damaged, or is no thinksteps store',
  'Move it away to start afresh.',
] as const;
const MAKE_WRITABLE = 'Make it and its folder writable, or set THINKSTEPS_HOME to another folder.';
const FAILURES = {
  SQLITE_CORRUPT: DAMAGED,
  SQLITE_NOTADB: DAMAGED,
  SQLITE_READONLY: ['store_unwritable', 'is read-only', MAKE_WRITABLE],
  SQLITE_CANTOPEN: ['store_unwritable', 'cannot be opened', MAKE_WRITABLE],
  SQLITE_FULL: ['store_full', 'has filled its disk', 'Free some space, then resume the run.'],
  SQLITE_BUSY: ['store_busy', 'stayed locked by another process', 'End that process, then try again.'],
} as const;

/** Puts the failures that a user can mend into words; any other error is given back as it is. */
export function explain(error: unknown, path: string): unknown {
  const code = primaryCode(error);
  return code in FAILURES ? failure(code as keyof typeof FAILURES, path, error) : error;
}

function failure(kind: keyof typeof FAILURES, path: string, cause: unknown): ThinkstepsError {
  const [code, problem, fix] = FAILURES[kind];
  return new ThinkstepsError(code, `The store ${path} ${problem} (${messageOf(cause)}). ${fix}`, { cause });
}

/** SQLITE_BUSY for SQLITE_BUSY_RECOVERY. */
function primaryCode(error: unknown): string {
  return error instanceof Database.SqliteError ? error.code.split('_', 2).join('_') : '';
}
