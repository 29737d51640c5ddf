// What AWS adds to the default student's bill for `classify`, from the operations of a run on the embedded
// runner. Every store operation is counted and sized as DynamoDB and S3 would bill it. The model is a fake that
// takes no time, so Lambda's time is worked out. Usage: npx tsx bench/aws-cost.ts
//
// Prices are us-east-1's, and a million rows are extended from 1,000 and 3,000. Logs, storage, API requests and
// ledger writes that lose a race are left out. Nothing has been compared with a real bill.
//
// Not measured: at a million rows, the design meets these limits, the nearest first.
// - --concurrency and the provider's rate limit. With 2.4 s replies, 16 calls at once take 42 hours.
// - Lambda's concurrency: a handler for each 64 calls at once, and one more. A new account allows 10.
// - The ledger is one item, and handlers that collide on it retry.
// - A run's partition takes a write for each call, and DynamoDB allows it 1,000 a second.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { AWS_PRICES, HANDLER_MEGABYTES } from '../lib/engine/aws-cost.ts';
import { startRun } from '../lib/engine/start.ts';
import { planClassify } from '../lib/features/classify/plan.ts';
import { openDataset } from '../lib/files/dataset.ts';
import { localHost } from '../lib/hosts/local/host.ts';
import { costOf, toUsd } from '../lib/models/cost.ts';
import { knownPrice } from '../lib/models/providers/openai/prices.ts';
import { SqliteStore } from '../lib/store/sqlite.ts';
import type { Store } from '../lib/store/store.ts';
import { percent, table } from '../lib/text/layout.ts';
import { seededRandom } from '../test/support/graphs.ts';
import { settingsFor } from '../test/support/settings.ts';

const S3 = { put: 0.005 / 1000, get: 0.0004 / 1000, fromBytes: 32 * 1024 };
/** Keys, attribute names and the version. */
const ITEM_OVERHEAD = 150;
const CONCURRENCY = 16;
/** Both of a run's two handlers are billed while they share its calls. */
const LANES = 2;
const PROMPTS = [
  { name: 'With steps', input: 500, output: 150, seconds: 2.4 },
  { name: 'Plain', input: 100, output: 6, seconds: 0.6 },
];

function counting(store: Store) {
  const used = { writeUnits: 0, readUnits: 0, puts: 0, gets: 0 };
  const count = (
    value: unknown,
    unitBytes: number,
    units: 'writeUnits' | 'readUnits',
    object: 'puts' | 'gets',
  ) => {
    const bytes = Buffer.byteLength(JSON.stringify(value ?? ''));
    if (bytes > S3.fromBytes) used[object]++;
    used[units] += Math.ceil(((bytes > S3.fromBytes ? 0 : bytes) + ITEM_OVERHEAD) / unitBytes);
  };
  const wrote = (value: unknown) => count(value, 1024, 'writeUnits', 'puts');
  const counted: Store = {
    async get(key) {
      const item = await store.get(key);
      count(item?.value, 4096, 'readUnits', 'gets');
      return item;
    },
    put: (key, value) => store.put(key, value).then(() => wrote(value)),
    swap: (key, version, value) => store.swap(key, version, value).finally(() => wrote(value)),
    delete: (key) => store.delete(key),
    list: (partition, options) => store.list(partition, options),
  };
  return { counted, used };
}

async function measure(rows: number, { input, output, seconds }: (typeof PROMPTS)[number]) {
  const folder = mkdtempSync(join(tmpdir(), 'thinksteps-bench-'));
  const file = join(folder, 'rows.jsonl');
  writeFileSync(
    file,
    Array.from({ length: rows }, (_, i) => JSON.stringify({ text: `${i} ${'word '.repeat(40)}` })).join('\n'),
  );
  const usage = { input, output, cachedInput: 0, cacheWrite: 0, reasoning: 0 };
  const random = seededRandom(1);
  // Replies arrive apart, as real ones do, so that few share a write of the ledger.
  const send = () =>
    setTimeout(5 + 40 * random(), { text: `${'abc '.repeat(output - 3)}Answer: a`, cutOff: false, usage });
  const { counted, used } = counting(new SqliteStore(':memory:'));
  let invocations = 0;
  const lambda = (call) => {
    invocations++;
    return call(Infinity);
  };
  const host = localHost({
    store: counted,
    connection: { send },
    lambda,
    presence: { id: 'bench', isDead: () => false },
  });
  const plan = planClassify(await openDataset(file), {
    task: 'Which?',
    labels: ['a', 'b'],
    steps: output > 6 ? '1. Read.' : undefined,
  });
  await startRun(host, plan, settingsFor('http://127.0.0.1:9', { concurrency: CONCURRENCY, budget: 1000 }));
  const [{ transitions, status }] = await host.drain();
  rmSync(folder, { recursive: true });
  if (status !== 'SUCCEEDED') throw new Error(`The run ended ${status}.`);
  return {
    transitions,
    invocations,
    ...used,
    lambdaSeconds: (rows * seconds * LANES) / CONCURRENCY,
    rows,
    usage,
  };
}

const price = await knownPrice('gpt-6-luna', 'https://api.openai.com/v1', 'openai', false);
const lines = [
  ['Prompt', 'Rows', 'Transitions', 'Write units', 'Read units', 'Lambda (s)', 'AWS', 'Model', 'Added'],
];
for (const prompt of PROMPTS) {
  const [small, large] = [await measure(1000, prompt), await measure(3000, prompt)];
  for (const rows of [1000, 1_000_000]) {
    // Every count is linear in the rows, so two runs give the line.
    const at = (field: string) =>
      small[field] + ((large[field] - small[field]) * (rows - small.rows)) / (large.rows - small.rows);
    const aws =
      at('transitions') * AWS_PRICES.transition +
      at('invocations') * AWS_PRICES.invocation +
      at('lambdaSeconds') * (HANDLER_MEGABYTES / 1024) * AWS_PRICES.gigabyteSecond +
      at('writeUnits') * AWS_PRICES.writeUnit +
      at('readUnits') * AWS_PRICES.readUnit +
      at('puts') * S3.put +
      at('gets') * S3.get;
    const model = rows * toUsd(costOf(price, small.usage));
    const counts = ['rows', 'transitions', 'writeUnits', 'readUnits', 'lambdaSeconds'].map((field) =>
      Math.round(at(field)).toLocaleString('en-US'),
    );
    lines.push([
      prompt.name,
      ...counts,
      `$${aws.toPrecision(3)}`,
      `$${model.toPrecision(3)}`,
      percent(aws / model),
    ]);
  }
}
console.log(table(lines));
