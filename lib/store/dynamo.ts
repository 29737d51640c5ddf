import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { S3Client } from '@aws-sdk/client-s3';
import { TIMEOUTS } from '../aws-sdk.ts';
import { ThinkstepsError } from '../errors.ts';
import { mapPool } from '../pool.ts';
import { isInS3, newVersion, valueObjects } from './dynamo-objects.ts';
import { backOff } from './dynamo-retry.ts';
import { type Row, Table } from './dynamo-table.ts';
import { checkKey, checkKeyPart } from './keys.ts';
import type { Item, Key, ListOptions, Store } from './store.ts';
import { serialize } from './values.ts';

const DAY_MS = 24 * 3600_000;

export interface DynamoStoreOptions {
  /** A table with the string keys `pk` and `sk`. */
  table: string;
  /** Holds the values over 32 KB, under `values/`. */
  bucket: string;
  dynamo?: DynamoDBClient;
  s3?: S3Client;
}

/**
 * The store on AWS. A large value's object is written before its item and removed after it, so a crash in
 * between leaves a stray object for `sweep`, never an item without its value.
 */
export class DynamoStore implements Store {
  readonly #table: Table;
  readonly #objects: ReturnType<typeof valueObjects>;

  constructor({ table, bucket, dynamo, s3 }: DynamoStoreOptions) {
    this.#table = new Table(dynamo ?? new DynamoDBClient(TIMEOUTS), table);
    this.#objects = valueObjects(s3 ?? new S3Client(TIMEOUTS), bucket);
  }

  async get<T>(key: Key): Promise<Item<T> | undefined> {
    checkKey(key);
    return this.#load(await this.#table.get(key));
  }

  async put(key: Key, value: unknown): Promise<void> {
    checkKey(key);
    const json = serialize(value);
    const version = newVersion(json);
    if (!isInS3(version)) return this.#objects.discard(key, await this.#table.put({ ...key, version, json }));
    // A plain put, sent again after another writer replaced it, would point at an object that is gone.
    for (let attempt = 1; ; attempt++) {
      if (await this.#swap(key, (await this.#table.get(key))?.version, json)) return;
      await backOff(attempt);
    }
  }

  async swap(key: Key, expected: string | undefined, value: unknown): Promise<string | undefined> {
    checkKey(key);
    return this.#swap(key, expected, serialize(value));
  }

  async delete(key: Key): Promise<void> {
    checkKey(key);
    await this.#objects.discard(key, await this.#table.delete(key));
  }

  async *list<T>(partition: string, options: ListOptions = {}): AsyncIterable<Item<T>> {
    checkKeyPart('partition', partition);
    for await (const row of this.#table.list(partition, options)) {
      const item = await this.#load<T>(row);
      if (item) yield item;
    }
  }

  /**
   * Removes stray objects, and gives their number. It is meant to run daily: each day has a sixteenth of the
   * objects, by their hash, and those of the last day are left, since their items may be yet to be written.
   */
  async sweep({ now, hasTime }: { now: number; hasTime(): boolean }): Promise<number> {
    let removed = 0;
    const share = (Math.floor(now / DAY_MS) % 16).toString(16);
    for await (const names of this.#objects.list(share, now - DAY_MS)) {
      if (!hasTime()) break;
      await mapPool(names, 16, async (name) => {
        const owner = await this.#objects.ownerOf(name);
        if (!owner || (await this.#table.get(owner.key))?.version === owner.version) return;
        await this.#objects.discard(owner.key, owner.version);
        removed++;
      });
    }
    return removed;
  }

  /** If the table's answer never comes, the object stays: the write may have landed. */
  async #swap(key: Key, expected: string | undefined, json: string): Promise<string | undefined> {
    const version = newVersion(json);
    const large = isInS3(version);
    if (large) await this.#objects.write(key, version, json);
    const outcome = await this.#table.swap({ ...key, version, json: large ? undefined : json }, expected);
    if (outcome === 'refused') {
      await this.#objects.discard(key, version);
      return undefined;
    }
    // If the item was deleted between the two sends, its object went with it. Write the object again.
    if (large && outcome === 'resent' && expected === undefined)
      await this.#objects.write(key, version, json);
    await this.#objects.discard(key, expected);
    return version;
  }

  async #load<T>(row: Row | undefined): Promise<Item<T> | undefined> {
    if (!row) return undefined;
    const json = row.json ?? (await this.#objects.read(row, row.version));
    if (json !== undefined) return { id: row.id, version: row.version, value: JSON.parse(json) };
    // The object is gone. Another writer may have replaced the item since we read it.
    const current = await this.#table.get(row);
    if (current?.version !== row.version) return this.#load(current);
    throw new ThinkstepsError(
      'store_corrupt',
      `The value of ${row.partition} / ${row.id} is missing from the bucket. ` +
        'Check that nothing else, such as a lifecycle rule, removes objects under values/.',
    );
  }
}
