import { randomUUID } from 'node:crypto';
import type Database from 'libsql';
import type { ThinkstepsError } from '../errors.ts';
import { isStoreDown } from './failures.ts';
import { checkKey, checkKeyPart } from './keys.ts';
import { compact } from './sqlite-compact.ts';
import { explain, failure } from './sqlite-errors.ts';
import { openDatabase } from './sqlite-file.ts';
import { Room } from './sqlite-room.ts';
import type { Item, Key, ListOptions, Store } from './store.ts';
import { serialize } from './values.ts';

const INSERT = 'INSERT INTO items (partition, id, version, value) VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO';
const AT_KEY = 'partition = ?1 AND id = ?2';
// libsql ends a text at its first NUL, so ids come back quoted.
const SELECT = 'SELECT json_quote(id), version, value FROM items WHERE';
// UTF-8 has no byte FF, so this sorts just past every id that starts with the prefix.
const PAST_PREFIX = "?2 || x'ff'";

const SQL = {
  get: `${SELECT} ${AT_KEY}`,
  put: `${INSERT} UPDATE SET version = ?3, value = ?4`,
  create: `${INSERT} NOTHING`,
  replace: `UPDATE items SET version = ?3, value = ?4 WHERE ${AT_KEY} AND version = ?5`,
  delete: `DELETE FROM items WHERE ${AT_KEY}`,
  // Each side has a single bound. Given two, SQLite would seek to one and scan from there to the other.
  next: `${SELECT} partition = ?1 AND id >= max(?2, ?3 || x'00') AND id < ${PAST_PREFIX} ORDER BY id LIMIT 1`,
  previous: `${SELECT} partition = ?1 AND id >= ?2 AND id < min(${PAST_PREFIX}, coalesce(?3, ${PAST_PREFIX}))
    ORDER BY id DESC LIMIT 1`,
};

type Query = keyof typeof SQL;
type Parameters = (string | null)[];
type Row = [quotedId: string, version: string, json: string];

/** The embedded store: one SQLite file, which several processes may use at once. */
export class SqliteStore implements Store {
  /** Why the file could be opened only for reading. Every write throws this. */
  readonly unwritable: ThinkstepsError | undefined;
  readonly #path: string;
  readonly #room: Room | undefined;
  readonly #onDown: (error: ThinkstepsError) => void;
  readonly #db: Database.Database;
  readonly #statements = new Map<Query, Database.Statement<[Parameters]>>();

  /** `path` is a file, created with its folder if need be, or `:memory:`. `onDown` hears of each lasting failure. */
  constructor(path: string, onDown: (error: ThinkstepsError) => void = () => {}) {
    this.#path = path;
    this.#onDown = onDown;
    const { db, unwritable } = openDatabase(path);
    this.#db = db;
    this.unwritable = unwritable;
    this.#room = unwritable || path === ':memory:' ? undefined : new Room(db, path);
  }

  async get<T>(key: Key): Promise<Item<T> | undefined> {
    checkKey(key);
    return this.#read('get', [key.partition, key.id]);
  }

  async put(key: Key, value: unknown): Promise<void> {
    checkKey(key);
    this.#write('put', [key.partition, key.id, randomUUID(), serialize(value)]);
  }

  async swap(key: Key, expected: string | undefined, value: unknown): Promise<string | undefined> {
    checkKey(key);
    const version = randomUUID();
    const row = [key.partition, key.id, version, serialize(value)];
    const won =
      expected === undefined ? this.#write('create', row) : this.#write('replace', [...row, expected]);
    return won ? version : undefined;
  }

  async delete(key: Key): Promise<void> {
    checkKey(key);
    this.#write('delete', [key.partition, key.id]);
  }

  /** Runs a query for each item, so no cursor stays open while the caller works, and only one value is in memory. */
  async *list<T>(
    partition: string,
    { prefix = '', after, reverse }: ListOptions = {},
  ): AsyncIterable<Item<T>> {
    checkKeyPart('partition', partition);
    const following = (id: string | undefined) =>
      reverse
        ? this.#read<T>('previous', [partition, prefix, id ?? null])
        : this.#read<T>('next', [partition, prefix, id ?? '']);
    for (let item = following(after); item; item = following(item.id)) yield item;
  }

  checkRoom(bytes = 0): void {
    this.#changing(() => this.#room?.check(bytes));
  }

  compact(): void {
    this.#changing(() => this.#room && compact(this.#db, this.#room));
  }

  close(): void {
    if (!this.#db.open) return;
    this.#statements.clear();
    // libsql keeps the connection until its statements are collected, so SQLite's own checkpoint comes late.
    this.#room?.leave();
    this.#db.close();
  }

  #read<T>(query: Query, parameters: Parameters): Item<T> | undefined {
    const get = () => this.#execute(query, (statement) => statement.get(parameters) as Row | undefined);
    const row = this.#explaining(get);
    try {
      return row && { id: JSON.parse(row[0]), version: row[1], value: JSON.parse(row[2]) };
    } catch {
      throw failure('SQLITE_CORRUPT', this.#path, 'an item is not JSON');
    }
  }

  #write(query: Query, parameters: Parameters): boolean {
    const run = () => this.#execute(query, (statement) => statement.run(parameters).changes > 0);
    const bytes = Buffer.byteLength(parameters[3] ?? '');
    return this.#changing(() => (this.#room ? this.#room.write(bytes, run) : run()));
  }

  #changing<T>(work: () => T): T {
    if (this.unwritable) throw this.unwritable;
    return this.#explaining(work);
  }

  #explaining<T>(work: () => T): T {
    if (!this.#db.open) throw new Error(`The store ${this.#path} is closed.`);
    try {
      return work();
    } catch (cause) {
      const error = explain(cause, this.#path);
      if (isStoreDown(error)) this.#onDown(error);
      throw error;
    }
  }

  #execute<T>(query: Query, use: (statement: Database.Statement<[Parameters]>) => T): T {
    try {
      return use(this.#statements.get(query) ?? this.#prepare(query));
    } catch (error) {
      // libsql does not reset a read that failed, and would run it again with its old parameters.
      this.#statements.delete(query);
      throw error;
    }
  }

  #prepare(query: Query): Database.Statement<[Parameters]> {
    const statement = this.#db.prepare<[Parameters]>(SQL[query]);
    if (statement.reader) statement.raw();
    this.#statements.set(query, statement);
    return statement;
  }
}
