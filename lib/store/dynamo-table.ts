import {
  type AttributeValue,
  DeleteItemCommand,
  type DynamoDBClient,
  GetItemCommand,
  PutItemCommand,
  type PutItemCommandInput,
  QueryCommand,
} from '@aws-sdk/client-dynamodb';
import { allow } from '../aws-sdk.ts';
import { patientSender } from './dynamo-retry.ts';
import type { Key, ListOptions } from './store.ts';

/** An item as the table holds it. It has no `json` if its value is in S3. */
export interface Row extends Key {
  version: string;
  json: string | undefined;
}

type Attributes = Record<string, AttributeValue>;

/** A caller that wants only the newest few items should not pay for a megabyte. */
const FIRST_PAGE_ITEMS = 50;

/** The requests that the store makes of its table, whose string keys are `pk` and `sk`. */
export class Table {
  readonly #dynamo: DynamoDBClient;
  readonly #name: string;
  readonly #patiently = patientSender();

  constructor(dynamo: DynamoDBClient, name: string) {
    this.#dynamo = dynamo;
    this.#name = name;
  }

  async get(key: Key): Promise<Row | undefined> {
    const input = { TableName: this.#name, Key: keyOf(key), ConsistentRead: true };
    const { Item } = await this.#patiently(() => this.#dynamo.send(new GetItemCommand(input)));
    return Item && rowOf(Item);
  }

  /** Gives the version that was replaced. */
  async put(row: Row): Promise<string | undefined> {
    const { Attributes } = await this.#put(row, { ReturnValues: 'ALL_OLD' });
    return Attributes?.version?.S;
  }

  async swap(row: Row, expected: string | undefined): Promise<'written' | 'resent' | 'refused'> {
    const unchanged = expected === undefined ? 'attribute_not_exists(pk)' : 'version = :expected';
    const written = await this.#put(row, {
      // If the reply is lost, the SDK sends the write again. `:own` lets that second copy succeed too.
      ConditionExpression: `${unchanged} OR version = :own`,
      ExpressionAttributeValues: {
        ':own': { S: row.version },
        ...(expected !== undefined && { ':expected': { S: expected } }),
      },
    }).catch(allow('ConditionalCheckFailedException'));
    if (!written) return 'refused';
    return written.resent ? 'resent' : 'written';
  }

  /** Gives the version that was deleted. */
  async delete(key: Key): Promise<string | undefined> {
    const input = { TableName: this.#name, Key: keyOf(key), ReturnValues: 'ALL_OLD' } as const;
    const { Attributes } = await this.#patiently(() => this.#dynamo.send(new DeleteItemCommand(input)));
    return Attributes?.version?.S;
  }

  async *list(partition: string, { prefix = '', after, reverse = false }: ListOptions): AsyncIterable<Row> {
    // DynamoDB refuses a start key outside the prefix. Such a key is before all the prefix's ids, or after them all.
    let start = after !== '' && after?.startsWith(prefix) ? keyOf({ partition, id: after }) : undefined;
    if (after !== undefined && !start) {
      const isPastPrefix = Buffer.compare(Buffer.from(after), Buffer.from(prefix)) > 0;
      if (isPastPrefix !== reverse) return;
    }
    const query = {
      TableName: this.#name,
      KeyConditionExpression: prefix ? 'pk = :pk AND begins_with(sk, :prefix)' : 'pk = :pk',
      ExpressionAttributeValues: { ':pk': { S: partition }, ...(prefix && { ':prefix': { S: prefix } }) },
      ScanIndexForward: !reverse,
      ConsistentRead: true,
    };
    let limit: number | undefined = FIRST_PAGE_ITEMS;
    do {
      const input = { ...query, ExclusiveStartKey: start, Limit: limit };
      const page = await this.#patiently(() => this.#dynamo.send(new QueryCommand(input)));
      yield* (page.Items ?? []).map(rowOf);
      start = page.LastEvaluatedKey;
      limit = undefined;
    } while (start);
  }

  #put(row: Row, options: Partial<PutItemCommandInput>) {
    const Item = { ...keyOf(row), version: { S: row.version }, ...(row.json && { json: { S: row.json } }) };
    return this.#patiently(async (attempt) => {
      const output = await this.#dynamo.send(new PutItemCommand({ ...options, TableName: this.#name, Item }));
      return { ...output, resent: attempt > 1 || output.$metadata.attempts !== 1 };
    });
  }
}

function keyOf({ partition, id }: Key): Attributes {
  return { pk: { S: partition }, sk: { S: id } };
}

function rowOf({ pk, sk, version, json }: Attributes): Row {
  if (!pk?.S || !sk?.S || !version?.S) {
    throw new Error(
      `The item ${pk?.S} / ${sk?.S} was not written by thinksteps. Give it a table of its own.`,
    );
  }
  return { partition: pk.S, id: sk.S, version: version.S, json: json?.S };
}
