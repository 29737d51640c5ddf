import type Database from 'libsql';
import { ThinkstepsError } from '../errors.ts';
import { mayLackRoom } from './sqlite-errors.ts';
import { pragma, untilDone } from './sqlite-file.ts';
import type { Room } from './sqlite-room.ts';

/** Few enough that moving them fits in the reserve. */
const PAGES_A_STEP = 16;

/**
 * Leaves nothing of deleted items in the file or its log, and gives their space back. Only a new copy of the
 * file is sure to hold no stale fragment, so one is made if there is room for it.
 */
export function compact(db: Database.Database, room: Room): void {
  if (!rewrite(db) && pragma(db, 'auto_vacuum')) {
    room.emptyLog();
    for (let free = pragma(db, 'freelist_count'); free > 0; free -= PAGES_A_STEP)
      room.write(0, () => db.exec(`PRAGMA incremental_vacuum(${PAGES_A_STEP})`));
  }
  const isLogEmptied = () => room.write(0, () => pragma(db, 'wal_checkpoint(TRUNCATE)')) === 0;
  if (untilDone(isLogEmptied)) return;
  const message =
    "It is deleted, but its text stays in the store's log until another process that is reading the store has ended.";
  throw new ThinkstepsError('store_busy', message);
}

function rewrite(db: Database.Database): boolean {
  try {
    // By default the copy is made in memory. This is also how a file of the first release becomes able to shrink.
    db.exec('PRAGMA temp_store = FILE; PRAGMA auto_vacuum = INCREMENTAL; VACUUM');
    return true;
  } catch (error) {
    if (mayLackRoom(error)) return false;
    throw error;
  }
}
