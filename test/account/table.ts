import { pass } from './clock.ts';

/** Keys, attribute names and the version. */
const ITEM_OVERHEAD = 150;
const IN_S3_FROM = 32 * 1024;
const MS = { table: 5, s3: 30 };
const UNITS = {
  writeUnits: { bytes: 1024, aSecond: 1000 },
  readUnits: { bytes: 4096, aSecond: 3000 },
};

const isInS3 = (item) => item?.json.length > IN_S3_FROM;
const bytesOf = (item) => ITEM_OVERHEAD + (item && !isInS3(item) ? item.json.length : 0);

/**
 * A store in memory that takes time, is billed and is throttled as DynamoDB and S3 document. Each partition has one
 * physical partition's limits, which is no more than each of its items has.
 */
export function simulatedTable() {
  const items = new Map();
  /** The ids in each partition but the calls', which are never listed. */
  const ids = new Map();
  const used = { writeUnits: 0, readUnits: 0, puts: 0, gets: 0, requests: 0, throttles: 0 };
  /** The most write units that a partition was asked for in one second, by the start of its name. */
  const peaks = {};
  let [second, load, versions] = [0, new Map(), 0];

  async function request(kind, partition, bytes) {
    await pass(MS.table);
    const units = Math.ceil(bytes / UNITS[kind].bytes);
    for (;;) {
      if (second !== Math.floor(Date.now() / 1000))
        [second, load] = [Math.floor(Date.now() / 1000), new Map()];
      const total = (load.get(kind + partition) ?? 0) + units;
      load.set(kind + partition, total);
      const [name] = partition.split('#');
      if (kind === 'writeUnits') peaks[name] = Math.max(peaks[name] ?? 0, total);
      if (total <= UNITS[kind].aSecond) break;
      used.throttles++;
      await pass(1000 * Math.random());
    }
    used[kind] += units;
    used.requests++;
  }
  async function opened(id, item) {
    if (isInS3(item)) await pass(MS.s3).then(() => used.gets++);
    return item && { id, version: item.version, value: JSON.parse(item.json) };
  }
  /** A write that loses its condition is billed too. */
  async function write({ partition, id }, value, allowed) {
    const [name, item] = [`${partition} ${id}`, { json: JSON.stringify(value), version: `${++versions}` }];
    if (isInS3(item)) await pass(MS.s3).then(() => used.puts++);
    await request('writeUnits', partition, Math.max(bytesOf(item), bytesOf(items.get(name))));
    if (!allowed(items.get(name)?.version)) return undefined;
    items.set(name, item);
    if (!partition.startsWith('call#')) ids.set(partition, (ids.get(partition) ?? new Set()).add(id));
    return item.version;
  }

  const store = {
    async get({ partition, id }) {
      // The item is read before its answer travels back, so that another write can come in between.
      const item = items.get(`${partition} ${id}`);
      await request('readUnits', partition, bytesOf(item));
      return opened(id, item);
    },
    put: async (key, value) => void (await write(key, value, () => true)),
    swap: (key, expected, value) => write(key, value, (version) => version === expected),
    async delete({ partition, id }) {
      await request('writeUnits', partition, bytesOf(items.get(`${partition} ${id}`)));
      items.delete(`${partition} ${id}`);
      ids.get(partition)?.delete(id);
    },
    async *list(partition, { prefix = '', after, reverse = false } = {}) {
      const isPast = (id) => after === undefined || (reverse ? id < after : id > after);
      const left = [...(ids.get(partition) ?? [])].filter((id) => id.startsWith(prefix) && isPast(id)).sort();
      if (!reverse) left.reverse();
      for (let most = 50; most === 50 || left.length > 0; most = Infinity) {
        const page = [];
        let bytes = 1;
        while (left.length > 0 && page.length < most && bytes < 1e6) {
          const id = left.pop();
          page.push([id, items.get(`${partition} ${id}`)]);
          bytes += bytesOf(page.at(-1)[1]);
        }
        await request('readUnits', partition, bytes);
        for (const [id, item] of page) if (item) yield await opened(id, item);
      }
    },
  };
  return { store, used, peaks, names: () => [...items.keys()] };
}
