import { messageOf, ThinkstepsError } from '../errors.ts';
import { diskOf } from './disk.ts';

/** Less than SQLite needs for the index of its log. */
const NEARLY_NOTHING = 64 * 1024;

const DAMAGED = [
  'store_corrupt',
  'is damaged, or is no thinksteps store',
  'Move it away to start afresh.',
] as const;
const ELSEWHERE = 'or set THINKSTEPS_HOME to another folder.';
const MAKE_WRITABLE = `Make it and its folder writable, ${ELSEWHERE}`;
const FAILURES = {
  SQLITE_CORRUPT: DAMAGED,
  SQLITE_NOTADB: DAMAGED,
  SQLITE_READONLY: ['store_unwritable', 'is read-only', MAKE_WRITABLE],
  SQLITE_CANTOPEN: ['store_unwritable', 'cannot be opened', MAKE_WRITABLE],
  SQLITE_FULL: ['store_full', 'has no room left', 'Free some space, or use "thinksteps runs delete".'],
  SQLITE_IOERR: [
    'store_failed',
    'cannot be read or written',
    `Check that its disk works and is within any quota or "ulimit -f", ${ELSEWHERE}`,
  ],
  SQLITE_BUSY: ['store_busy', 'stayed locked by another process', 'End that process, then try again.'],
} as const;

/** Puts the failures that a user can mend into words; any other error is given back as it is. */
export function explain(error: unknown, path: string): unknown {
  const code = Object(error).code === 'SQLITE_IOERR_SHORT_READ' ? 'SQLITE_CORRUPT' : primaryCode(error);
  if (code === 'SQLITE_IOERR' && diskOf(path).free < NEARLY_NOTHING)
    return failure('SQLITE_FULL', path, 'its disk is full');
  return code in FAILURES ? failure(code as keyof typeof FAILURES, path, error) : error;
}

export function failure(kind: keyof typeof FAILURES, path: string, cause: unknown): ThinkstepsError {
  const [code, problem, fix] = FAILURES[kind];
  return new ThinkstepsError(code, `The store ${path} ${problem} (${messageOf(cause)}). ${fix}`, { cause });
}

/** SQLITE_BUSY for SQLITE_BUSY_RECOVERY. */
export const primaryCode = (error: unknown): string => String(Object(error).code).split('_', 2).join('_');

/** SQLite reports a quota or a limit on a file's size as an I/O error. */
export const mayLackRoom = (error: unknown): boolean =>
  ['SQLITE_FULL', 'SQLITE_IOERR'].includes(primaryCode(error));
