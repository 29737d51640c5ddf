import { statSync } from 'node:fs';
import type Database from 'libsql';
import { ThinkstepsError } from '../errors.ts';
import { diskOf, fileSizeLimit } from './disk.ts';
import { Reserve } from './reserve.ts';
import { failure, mayLackRoom } from './sqlite-errors.ts';
import { pragma } from './sqlite-file.ts';

const PAGE_BYTES = 4096;
const RESERVE_BYTES = 4 * 1024 * 1024;
/** A checkpoint holds up every call in flight, so where there is room the log grows to 32 MB before one. */
const LOG_PAGES = { least: 8, most: 8000 };
/** What an item takes besides its value: its key, its version and its entry in the index. */
const ITEM_BYTES = 200;

/**
 * Keeps the store usable on a disk that fills. New work is taken only while a reserve file is whole. A write that
 * finds the disk full shortens it, which stops new work and makes room for the replies in flight, or for a delete.
 *
 * SQLite can empty its log only by growing the main file first, so the log is never allowed far ahead of it.
 */
export class Room {
  readonly #db: Database.Database;
  readonly #path: string;
  readonly #reserve: Reserve;
  readonly #fileLimit = fileSizeLimit();
  readonly #reserveBytes: number;
  #writtenSinceCheckpoint = 0;

  constructor(db: Database.Database, path: string) {
    this.#db = db;
    this.#path = path;
    this.#reserve = new Reserve(path);
    this.#reserveBytes = Math.floor(Math.min(RESERVE_BYTES, diskOf(path).size / 4, this.#fileLimit / 4));
    if (this.#fileLimit < Infinity)
      db.exec(`PRAGMA max_page_count = ${Math.floor(this.#fileLimit / PAGE_BYTES)}`);
    this.#sizeLog();
  }

  /** Throws unless `bytes` more can be stored with the reserve to spare. */
  check(bytes: number): void {
    if (this.#fileLimit < Infinity) this.#checkFileLimit(bytes);
    const missing = Math.max(0, this.#reserveBytes - this.#reserve.bytes);
    // A value is in both the log and the main file for a while.
    const wanted = missing + 2 * bytes + this.#reserveBytes / 8;
    const lacking = wanted - this.#freeBytes();
    if (missing === 0 && lacking <= 0) return;
    const logBytes = statSync(`${this.#path}-wal`, { throwIfNoEntry: false })?.size ?? 0;
    if (lacking > 0 && lacking <= logBytes) this.emptyLog();
    if (this.#freeBytes() < wanted || !this.#reserve.growTo(this.#reserveBytes))
      throw failure('SQLITE_FULL', this.#path, 'its disk is full');
    this.#sizeLog();
  }

  /** Does a write of about so many bytes, with the reserve if need be. */
  write<T>(bytes: number, work: () => T): T {
    const result = this.#withReserve(work);
    this.#writtenSinceCheckpoint += bytes + ITEM_BYTES;
    if (this.#writtenSinceCheckpoint > this.#reserveBytes / 2) this.#checkpoint('PASSIVE');
    return result;
  }

  /** Moves all of the log into the main file, and gives its space back. */
  emptyLog(): void {
    this.#checkpoint('TRUNCATE');
  }

  /** Before closing. If the reserve was used, takes back some of what is left, so that a later delete has room. */
  leave(): void {
    // A process that is still using the log will empty it in its turn.
    this.#db.exec('PRAGMA busy_timeout = 0');
    this.emptyLog();
    if (!this.#reserve.exists) return;
    this.#reserve.growTo(
      Math.min(this.#reserveBytes, this.#reserve.bytes + Math.floor(this.#freeBytes() / 2)),
    );
  }

  #withReserve<T>(work: () => T): T {
    for (let isLastTry = false; ; ) {
      try {
        return work();
      } catch (error) {
        if (isLastTry || !mayLackRoom(error)) throw error;
      }
      isLastTry = !this.#reserve.giveWay();
      try {
        // The log keeps the space that it has, and from now on starts again at its beginning after every few writes.
        this.#db.exec(`PRAGMA wal_autocheckpoint = ${LOG_PAGES.least}`);
        this.#db.exec(`PRAGMA wal_checkpoint(${isLastTry ? 'TRUNCATE' : 'RESTART'})`);
      } catch (error) {
        if (!mayLackRoom(error)) throw error;
      }
    }
  }

  #checkpoint(mode: 'PASSIVE' | 'TRUNCATE'): void {
    this.#writtenSinceCheckpoint = 0;
    try {
      this.#withReserve(() => this.#db.exec(`PRAGMA wal_checkpoint(${mode})`));
    } catch {
      // Every write is safe in the log, and the next one that fails will say why.
    }
  }

  #checkFileLimit(bytes: number): void {
    const used = (pragma(this.#db, 'page_count') - pragma(this.#db, 'freelist_count')) * PAGE_BYTES;
    if (used + bytes + this.#reserveBytes <= this.#fileLimit) return;
    throw new ThinkstepsError(
      'store_full',
      `The store ${this.#path} has no room left: a file may hold only ${Math.floor(this.#fileLimit / 1024)} KB. ` +
        'Raise "ulimit -f", or use "thinksteps runs delete".',
    );
  }

  #freeBytes(): number {
    return diskOf(this.#path).free;
  }

  #sizeLog(): void {
    const share = Math.floor(Math.min(this.#freeBytes(), this.#fileLimit) / 8 / PAGE_BYTES);
    const pages = Math.max(LOG_PAGES.least, Math.min(LOG_PAGES.most, share));
    this.#db.exec(
      `PRAGMA wal_autocheckpoint = ${pages}; PRAGMA journal_size_limit = ${2 * pages * PAGE_BYTES}`,
    );
  }
}
