// @module-tag slow
import { afterAll, afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { TIMEOUTS } from '../../lib/aws-sdk.ts';
import { DynamoStore } from '../../lib/store/dynamo.ts';
import type { Key, Store } from '../../lib/store/store.ts';
import { startAwsStore } from '../support/aws-servers.ts';
import { collect, newKey, storeContract } from './contract.ts';
import { type Fault, startFaultyProxy } from './faulty-proxy.ts';

// Backing off takes no time here.
vi.mock('node:timers/promises', () => ({ setTimeout: async () => {} }));

const aws = await startAwsStore();
afterAll(aws.stop);

describe('the contract', () => storeContract(aws.open));

test('no request waits for a socket in the SDK, and one that times out is sent again', async () => {
  const seen = { requests: 0, inFlight: 0, peak: 0 };
  async function send() {
    seen.peak = Math.max(seen.peak, ++seen.inFlight);
    await new Promise(setImmediate);
    seen.inFlight--;
    if (++seen.requests <= 14) throw Object.assign(new Error('Timed out.'), { name: 'TimeoutError' });
    return {};
  }
  const store = new DynamoStore({ table: 'items', bucket: 'values', dynamo: { send } });
  await Promise.all(Array.from({ length: 1024 }, () => store.get(newKey())));
  expect(seen).toEqual({
    requests: 1024 + 14,
    inFlight: 0,
    peak: TIMEOUTS.requestHandler.httpsAgent.maxSockets,
  });
});

describe('on the wire', () => {
  const large = (name: string) => name.padEnd(40_000);
  const lost: Fault = { loseAnswer: async () => {} };
  const dynamoError = (type: string): Fault => ({
    refuse: { status: 400, body: JSON.stringify({ __type: `com.amazonaws.dynamodb.v20120810#${type}` }) },
  });
  const s3Error = (status: number, code: string): Fault => ({
    refuse: { status, body: `<Error><Code>${code}</Code></Error>` },
  });
  const other = aws.store;
  let proxy: Record<'dynamo' | 's3', Awaited<ReturnType<typeof startFaultyProxy>>>;
  let store: Store;
  let key: Key;

  beforeEach(async () => {
    proxy = {
      dynamo: await startFaultyProxy(aws.endpoints.dynamo),
      s3: await startFaultyProxy(aws.endpoints.s3),
    };
    store = aws.open({ dynamo: proxy.dynamo.url, s3: proxy.s3.url });
    key = newKey();
    aws.objects.clear();
  });
  afterEach(async () => {
    await Promise.all([proxy.dynamo.stop(), proxy.s3.stop()]);
    expect(proxy.dynamo.unused() + proxy.s3.unused(), 'faults that never happened').toBe(0);
  });

  test('a value goes to S3 past 32 KB, and only the current object is kept', async () => {
    const objectsAfter = (write: Promise<unknown>) => write.then(() => aws.objects.size);
    expect(await objectsAfter(store.put(key, 'x'.repeat(32 * 1024 - 2)))).toBe(0);
    expect(await objectsAfter(store.put(key, 'x'.repeat(32 * 1024 - 1)))).toBe(1);
    expect(await objectsAfter(store.swap(key, 'stale', large('loser')))).toBe(1);
    expect(await objectsAfter(Promise.all([...'abcd'].map((name) => store.put(key, large(name)))))).toBe(1);
    expect(await objectsAfter(store.put(key, 'small'))).toBe(0);
    expect(await objectsAfter(store.put(key, large('e')).then(() => store.delete(key)))).toBe(0);
  });

  test('the sweep removes an object that a failed write left, once it is a day old, and no other', async () => {
    await store.put(key, large('kept'));
    const { version } = await store.get(key);
    proxy.dynamo.plan('PutItem', dynamoError('AccessDeniedException'));
    await expect(store.swap(key, version, large('stray'))).rejects.toThrow();
    const sweep = (days) => other.sweep({ now: Date.now() + days * 24 * 3600_000, hasTime: () => true });
    expect([await sweep(0), await sweep(0.9), aws.objects.size]).toEqual([0, 0, 2]);

    let removed = 0;
    for (let days = 2; days < 18; days++) removed += await sweep(days);
    expect([removed, aws.objects.size, (await store.get(key)).value]).toEqual([1, 1, large('kept')]);
  });

  test('every read asks to be consistent', async () => {
    await store.get(key);
    await collect(store.list(key.partition));
    expect(proxy.dynamo.requests.map(({ body }) => JSON.parse(body).ConsistentRead)).toEqual([true, true]);
  });

  test('throttling that outlasts the SDK is waited out', async () => {
    store = aws.open({ dynamo: proxy.dynamo.url, s3: proxy.s3.url }, 1);
    const throttled = Array(5).fill(dynamoError('ProvisionedThroughputExceededException'));
    for (const operation of ['PutItem', 'GetItem', 'Query', 'DeleteItem'])
      proxy.dynamo.plan(operation, ...throttled);
    proxy.s3.plan('PUT', ...Array(3).fill(s3Error(503, 'SlowDown')));
    const item = { id: key.id, value: large('a'), version: await store.swap(key, undefined, large('a')) };
    expect(await Promise.all([store.get(key), collect(store.list(key.partition))])).toEqual([item, [item]]);
    await store.delete(key);
    expect(await other.get(key)).toBeUndefined();
  });

  test('a pool of dead sockets is used up, and the read gets through', async () => {
    store = aws.open({ dynamo: proxy.dynamo.url, s3: proxy.s3.url }, 1);
    await other.put(key, 'a');
    proxy.dynamo.plan('GetItem', ...Array(15).fill(lost));
    expect((await store.get(key))?.value).toBe('a');
  });

  test('throttling that never ends is reported, with a fix', async () => {
    store = aws.open({ dynamo: proxy.dynamo.url, s3: proxy.s3.url }, 1);
    proxy.dynamo.plan('GetItem', ...Array(32).fill(dynamoError('ThrottlingException')));
    await expect(store.get(key)).rejects.toMatchObject({
      code: 'store_throttled',
      message: expect.stringContaining('--concurrency'),
    });
  });

  test.each([
    ['small', 0],
    [large('large'), 1],
  ])('a swap whose acknowledgement is lost still succeeds (%#)', async (value, objects) => {
    let version: string | undefined;
    for (const step of ['create', 'replace']) {
      proxy.dynamo.plan('PutItem', lost);
      version = await store.swap(key, version, step + value);
      expect(await other.get(key)).toEqual({ id: key.id, value: step + value, version });
      expect(aws.objects.size).toBe(objects);
    }
  });

  test('a write that lands and then throws keeps its object', async () => {
    proxy.dynamo.plan('PutItem', lost, dynamoError('AccessDeniedException'));
    await expect(store.swap(key, undefined, large('a'))).rejects.toMatchObject({
      name: 'AccessDeniedException',
    });
    expect((await other.get(key))?.value).toBe(large('a'));
  });

  test('a resent swap does not undo the write that overtook it', async () => {
    proxy.dynamo.plan('PutItem', { loseAnswer: () => other.put(key, large('theirs')) });
    expect(await store.swap(key, undefined, large('ours'))).toBeUndefined();
    expect((await other.get(key))?.value).toBe(large('theirs'));
  });

  test.each([
    ['replaced', () => other.put(key, large('theirs'))],
    ['deleted', () => other.delete(key)],
  ])('a put that is resent after its item was %s still has its object', async (_, loseAnswer) => {
    proxy.dynamo.plan('PutItem', { loseAnswer });
    await store.put(key, large('ours'));
    expect((await other.get(key))?.value).toBe(large('ours'));
    expect(aws.objects.size).toBe(1);
  });

  test('a failed upload leaves the old value, and a failed clean-up does not fail the write', async () => {
    await store.put(key, large('old'));
    proxy.s3.plan('PUT', s3Error(403, 'AccessDenied'));
    await expect(store.put(key, large('new'))).rejects.toMatchObject({ name: 'AccessDenied' });
    expect((await other.get(key))?.value).toBe(large('old'));
    proxy.s3.plan('DELETE', s3Error(403, 'AccessDenied'));
    await store.put(key, large('new'));
    expect((await other.get(key))?.value).toBe(large('new'));
  });

  test('a reader that races with writers gets what they left', async () => {
    await other.put(key, large('a'));
    proxy.s3.plan('GET', ...['b', 'c'].map((name) => ({ before: () => other.put(key, large(name)) })));
    expect(await store.get(key)).toEqual({ ...(await other.get(key)), value: large('c') });
    proxy.s3.plan('GET', { before: () => other.delete(key) });
    expect(await collect(store.list(key.partition))).toEqual([]);
  });

  test('an object removed from outside is an error, not a missing item', async () => {
    await store.put(key, large('a'));
    aws.objects.clear();
    await expect(store.get(key)).rejects.toMatchObject({ code: 'store_corrupt' });
  });
});
