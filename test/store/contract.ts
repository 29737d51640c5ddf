import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { ListOptions, Store } from '../../lib/store/store.ts';
import { size } from '../support/size.ts';

export const newKey = () => ({ partition: randomUUID(), id: 'item' });

export async function collect<T>(items: AsyncIterable<T>) {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}

const byBytes = (a: string, b: string) => Buffer.compare(Buffer.from(a), Buffer.from(b));

/** What every store must do. Each call of `open` gives a client of the same data. */
export function storeContract(open: () => Store) {
  const idsOf = async (partition: string, options?: ListOptions) =>
    (await collect(open().list(partition, options))).map((item) => item.id);

  test('an item is missing, then put, overwritten and deleted', async () => {
    const [store, key] = [open(), newKey()];
    expect(await store.get(key)).toBeUndefined();
    await store.put(key, 1);
    await store.put(key, { n: 2 });
    expect(await open().get(key)).toEqual({ id: 'item', value: { n: 2 }, version: expect.any(String) });
    await store.delete(key);
    await store.delete(key);
    expect(await store.get(key)).toBeUndefined();
  });

  test('any JSON value comes back as it went in', async () => {
    const [store, key] = [open(), newKey()];
    const awkward = [
      'a\0b',
      '\ud800',
      'x\udc00',
      '👩‍👩‍👧',
      '\ufeff\r\n',
      '',
      '007',
      null,
      false,
      0,
      1e308,
      [],
    ];
    for (const value of [...awkward, { '\0\ud800': awkward }, awkward.join('').repeat(5000)]) {
      await store.put(key, value);
      expect((await store.get(key))?.value).toEqual(value);
    }
  });

  test('a value grows to megabytes and shrinks again', async () => {
    const [store, key] = [open(), newKey()];
    let version: string | undefined;
    for (const value of [
      'small',
      '語'.repeat(2_000_000),
      'y'.repeat(500_000),
      '語'.repeat(32_000),
      'small',
    ]) {
      version = await store.swap(key, version, value);
      expect(await store.get(key)).toEqual({ id: key.id, value, version });
      expect(await collect(store.list(key.partition))).toEqual([{ id: key.id, value, version }]);
    }
  });

  test('a swap needs the current version, and no version comes back', async () => {
    const [store, key] = [open(), newKey()];
    expect(await store.swap(key, 'made-up', 0)).toBeUndefined();
    const first = await store.swap(key, undefined, 'same');
    expect(await store.swap(key, undefined, 0)).toBeUndefined();
    const second = await store.swap(key, first, 'same');
    expect(await store.swap(key, first, 0)).toBeUndefined();
    expect(await store.get(key)).toMatchObject({ value: 'same', version: second });
    await store.put(key, 'same');
    expect(await store.swap(key, second, 0)).toBeUndefined();
    await store.delete(key);
    expect(await store.swap(key, second, 0)).toBeUndefined();
    expect(new Set([undefined, first, second, await store.swap(key, undefined, 'same')]).size).toBe(4);
  });

  test.each([10, 40_000])('of concurrent swaps of %i bytes, exactly one wins', async (size) => {
    const key = newKey();
    let expected: string | undefined;
    for (const round of ['create', 'replace']) {
      const values = Array.from({ length: 12 }, (_, n) => `${round} ${n}`.padEnd(size));
      const versions = await Promise.all(values.map((value) => open().swap(key, expected, value)));
      expect(versions.filter(Boolean)).toHaveLength(1);
      expected = versions.find(Boolean);
      const value = values[versions.indexOf(expected)];
      expect(await open().get(key)).toMatchObject({ version: expected, value });
    }
  });

  test('a listing follows byte order, with any prefix, start and direction', async () => {
    const [store, { partition }] = [open(), newKey()];
    // By UTF-16 units the emoji would come before U+FFFD; by bytes it comes after.
    const units = ['\0', '%', 'B', 'a', 'é', '\ufffd', '😀', '\u{10ffff}'];
    const ids = units
      .flatMap((first) => [first, ...units.slice(0, 7).map((unit) => first + unit)])
      .sort(byBytes);
    for (const id of ids.toReversed()) await store.put({ partition, id }, id);
    await store.put({ partition: `${partition}a`, id: 'a' }, 'in another partition');
    expect(await idsOf(partition)).toEqual(ids);

    const text = (maxLength: number) =>
      fc.option(fc.string({ unit: fc.constantFrom(...units), maxLength }), { nil: undefined });
    const listings = fc.asyncProperty(
      text(2),
      text(2),
      fc.boolean(),
      fc.boolean(),
      async (prefix, tail, inside, reverse) => {
        const after = inside ? (prefix ?? '') + (tail ?? '') : tail;
        const expected = (reverse ? ids.toReversed() : ids)
          .filter((id) => id.startsWith(prefix ?? ''))
          .filter((id) => after === undefined || byBytes(id, after) === (reverse ? -1 : 1));
        expect(await idsOf(partition, { prefix, after, reverse })).toEqual(expected);
      },
    );
    await fc.assert(listings, { seed: 1, numRuns: size({ small: 40, full: 200 }) });
  });

  test('a listing of over 1 MB is whole, also when each item is deleted as it is read', async () => {
    const [store, { partition }] = [open(), newKey()];
    const ids = Array.from({ length: 120 }, (_, n) => `row/${1000 + n}`);
    for (const id of ids) await store.put({ partition, id }, id.padEnd(20_000));
    expect(await idsOf(partition, { prefix: 'row/', reverse: true })).toEqual(ids.toReversed());
    const seen = [];
    for await (const { id, value } of store.list<string>(partition)) {
      seen.push(value.trim());
      await store.delete({ partition, id });
    }
    expect(seen).toEqual(ids);
    expect(await idsOf(partition)).toEqual([]);
  });

  test("keys have DynamoDB's limits, and undefined is no value", async () => {
    const store = open();
    const longest = { partition: randomUUID().padEnd(2048, 'p'), id: 'é'.repeat(512) };
    await store.put(longest, 'v'.repeat(40_000));
    expect((await store.get(longest))?.value).toHaveLength(40_000);
    for (const bad of [{ id: '' }, { id: `${longest.id}x` }, { id: '\ud800' }, { partition: '' }]) {
      await expect(store.put({ ...longest, ...bad }, 1)).rejects.toMatchObject({ code: 'bad_key' });
      await expect(store.get({ ...longest, ...bad })).rejects.toMatchObject({ code: 'bad_key' });
    }
    await expect(store.put(newKey(), undefined)).rejects.toThrow('JSON');
  });
}
