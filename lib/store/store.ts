/** Items of one partition are listed together, in the UTF-8 byte order of their ids. */
export interface Key {
  partition: string;
  id: string;
}

export interface Item<T> {
  id: string;
  value: T;
  /** Opaque, and new with every write. */
  version: string;
}

export interface ListOptions {
  prefix?: string;
  /** Start past this id, in the direction of the listing. */
  after?: string;
  reverse?: boolean;
}

/**
 * All the state there is: JSON values of any size, with strongly consistent reads.
 *
 * A write that throws may still have landed, so callers write only what is safe to write twice.
 */
export interface Store {
  get<T>(key: Key): Promise<Item<T> | undefined>;
  put(key: Key, value: unknown): Promise<void>;
  /**
   * Writes only if the item is still at version `expected` (`undefined`: only if there is no item).
   * Gives the new version, or `undefined` if the item had moved on, which may be after this write landed
   * without an acknowledgement.
   */
  swap(key: Key, expected: string | undefined, value: unknown): Promise<string | undefined>;
  /** Removing an item that does not exist is no error. */
  delete(key: Key): Promise<void>;
  /** Reads a page at a time, so memory stays flat and a caller may stop early or write meanwhile. */
  list<T>(partition: string, options?: ListOptions): AsyncIterable<Item<T>>;
  /**
   * For a store that can fill up. Throws `store_full` unless it has room for new work of this size, and besides
   * that for the replies in flight.
   */
  checkRoom?(bytes?: number): void;
  /** For a store in which deleted items leave traces: removes those from the disk. */
  compact?(): void;
}
