import { existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import Database from 'libsql';
import { ThinkstepsError } from '../errors.ts';
import { isStoreDown } from './failures.ts';
import { Reserve } from './reserve.ts';
import { explain, failure, mayLackRoom, primaryCode } from './sqlite-errors.ts';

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

export const pragma = (db: Database.Database, name: string): number =>
  (db.prepare(`PRAGMA ${name}`).raw().get() as [number])[0];

/**
 * Opens the store's file, creating it if need be. Other processes may be doing the same. A file that can be read
 * but not written is opened all the same, with the reason in `unwritable`, so that its runs can still be seen.
 */
export function openDatabase(path: string): { db: Database.Database; unwritable?: ThinkstepsError } {
  try {
    return { db: openToWrite(path) };
  } catch (cause) {
    if (mayLackRoom(cause) && new Reserve(path).giveWay()) return openDatabase(path);
    const error = explain(cause, path);
    if (!isStoreDown(error) || error.code === 'store_corrupt' || !existsSync(path)) throw error;
    try {
      return { db: openToRead(path), unwritable: error };
    } catch {
      throw error;
    }
  }
}

function openToWrite(path: string): Database.Database {
  return setUp(connect(path), path, (db) => {
    enterWalMode(db);
    // NORMAL loses nothing when a process is killed. A power cut may lose the last writes, never the file.
    db.exec('PRAGMA synchronous = NORMAL');
    // Deleted text is overwritten. A file that can shrink need not do that for whole pages: `compact` cuts them off.
    db.exec(`PRAGMA secure_delete = ${pragma(db, 'auto_vacuum') ? 'FAST' : 'ON'}`);
    // Written on every start, so that a read-only file is found before any money is spent.
    db.exec(`BEGIN IMMEDIATE; ${SCHEMA} COMMIT`);
  });
}

function openToRead(path: string): Database.Database {
  // SQLite would create a log even to read, unless it is told that the file cannot change.
  const hasLog = statSync(`${path}-wal`, { throwIfNoEntry: false })?.size;
  const db = new Database(`${pathToFileURL(path)}?${hasLog ? 'mode=ro' : 'immutable=1'}`);
  return setUp(db, path, () => db.exec('SELECT 1 FROM items LIMIT 1'));
}

function setUp(db: Database.Database, path: string, steps: (db: Database.Database) => void) {
  try {
    refuseNewerSchema(db, path);
    steps(db);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

function connect(path: string): Database.Database {
  if (path === ':memory:') return new Database(path);
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    // libsql takes a path that looks like a URL for a remote database; an absolute one never does.
    return new Database(resolve(path), { timeout: BUSY_TIMEOUT_MS });
  } catch (cause) {
    throw failure(Object(cause).code === 'ENOSPC' ? 'SQLITE_FULL' : 'SQLITE_CANTOPEN', path, cause);
  }
}

function refuseNewerSchema(db: Database.Database, path: string): void {
  const found = pragma(db, 'user_version');
  if (found <= SCHEMA_VERSION) return;
  throw new ThinkstepsError(
    'store_too_new',
    `The store ${path} was written by a newer thinksteps (schema ${found}; this one reads ${SCHEMA_VERSION}). ` +
      'Upgrade thinksteps, or set THINKSTEPS_HOME to another folder.',
  );
}

/** Repeats a step that SQLite refuses at once, whatever the busy timeout, while another process is at the same. */
export function untilDone(attempt: () => boolean): boolean {
  const deadline = Date.now() + BUSY_TIMEOUT_MS;
  while (!attempt()) {
    if (Date.now() > deadline) return false;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1 + Math.random() * 10);
  }
  return true;
}

function enterWalMode(db: Database.Database): void {
  let refusal: unknown;
  const entered = untilDone(() => {
    try {
      // This lets the file shrink without being copied. It must come before the first page is written.
      if (pragma(db, 'page_count') === 0) db.exec('PRAGMA auto_vacuum = INCREMENTAL');
      db.exec('PRAGMA journal_mode = WAL');
      return true;
    } catch (error) {
      if (primaryCode(error) !== 'SQLITE_BUSY') throw error;
      refusal = error;
      return false;
    }
  });
  if (!entered) throw refusal;
}
