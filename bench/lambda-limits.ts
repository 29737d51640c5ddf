// What two of Lambda's limits allow, measured in this process with a fake model. Linux only.
//   npx tsx bench/lambda-limits.ts sockets [all]   the file descriptors of 1,024 calls: as on Lambda, or all at once
//   npx tsx bench/lambda-limits.ts REPEATS         the memory that finish-run takes for 10 cells of 10,000 rows
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { range } from 'd3-array';
import { digest } from '../lib/digest.ts';
import { itemsOf } from '../lib/engine/items.ts';
import { planExperiment } from '../lib/features/experiment/plan.ts';
import { experimentResult } from '../lib/features/experiment/result.ts';
import { ON_LAMBDA } from '../lib/hosts/aws/worker-limits.ts';
import { openLedger } from '../lib/models/budget/ledger.ts';
import { openModelClient } from '../lib/models/client/client.ts';
import { Worker } from '../lib/models/client/worker.ts';
import { connectProviders } from '../lib/models/providers/index.ts';
import { SqliteStore } from '../lib/store/sqlite.ts';
import { figure } from '../lib/text/layout.ts';
import { sleep } from '../lib/time.ts';
import { startProvider } from '../test/support/fake-provider.ts';
import { seededRandom } from '../test/support/graphs.ts';
import { settingsFor } from '../test/support/settings.ts';

const store = new SqliteStore(':memory:');
const descriptors = () => readdirSync('/proc/self/fd').length;

async function sockets(limits: object) {
  const { url, stop, meter } = await startProvider(() => setTimeout(4000, 'yes'));
  const runId = digest(limits);
  await openLedger(store, runId, { epoch: 1, budget: 1e12, concurrency: 1024 });
  const connection = connectProviders({ keyFor: async () => 'test' });
  const worker = new Worker({ id: runId, store, connection, sleep, ...limits });
  const run = { runId, epoch: 1, retryFrom: 1, ...settingsFor(url) };
  const ask = openModelClient({ worker, run, deadline: Infinity, warn: async () => {} });
  const before = descriptors();
  let most = 0;
  const watch = setInterval(() => (most = Math.max(most, descriptors())), 200);
  await Promise.all(
    range(1024).map((i) => ask('student', { messages: [{ role: 'user', content: `${i}` }], replyTokens: 9 })),
  );
  clearInterval(watch);
  await stop();
  // The provider's end of each socket is in this process too.
  console.log(
    JSON.stringify(limits),
    `${meter.peak} calls at once, ${before} + ${(most - before) / 2} descriptors`,
  );
}

async function experiment(repeats: number) {
  const folder = mkdtempSync(join(tmpdir(), 'thinksteps-bench-'));
  const [test, labels] = [join(folder, 'test.jsonl'), [...'abcde']];
  const rows = range(10_000).map((i) => ({ text: `${i} ${'word '.repeat(40)}`, label: labels[i % 5] }));
  writeFileSync(test, rows.map((row) => JSON.stringify(row)).join('\n'));
  const students = range(10).map((i) => `student-${i}`);
  const items = itemsOf(store, 'run');
  await (
    await planExperiment({
      datasets: [{ name: 'rows', test }],
      methods: [{ method: 'default' }],
      students,
      repeats,
    })
  ).save(items);
  rmSync(folder, { recursive: true });

  // Results and notes of calls are made as they are read, so that the store takes none of the memory.
  const random = seededRandom(1);
  const result = (i: number) => ({ label: labels[i % 5], output: labels[(i + Number(random() < 0.2)) % 5] });
  const finished = {
    ...items,
    results: () => ({ get: async () => JSON.parse(JSON.stringify(range(250).map(result))) }),
    allCalls: async (job: string) =>
      Object.fromEntries(rows.map((_, i) => [`call#${job}${`${i}`.padStart(19)}`, [13_000, 600]])),
  };
  const open = { store, run: { models: {} }, items: finished, job: await items.job('main').need() };
  for (const isFinished of [false, true]) {
    const cpu = process.cpuUsage();
    const { cells } = await experimentResult(open, isFinished);
    const [megabytes, seconds] = [process.resourceUsage().maxRSS / 1024, process.cpuUsage(cpu).user / 1e6];
    const what = `${figure(cells.length * repeats * rows.length)} answers, ${isFinished ? 'finished' : 'unfinished'}`;
    console.log(`${what}: at most ${Math.round(megabytes)} MB, ${seconds.toFixed(1)} s of CPU`);
  }
}

if (process.argv[2] === 'sockets') await sockets(process.argv[3] === 'all' ? {} : ON_LAMBDA);
else await experiment(Number(process.argv[2] ?? 10));
