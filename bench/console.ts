/**
 * How long the console takes to open a 100,000-row run and 500-node graphs, from a fresh page to the painted view.
 * The models are fakes, and the rows and nodes are written straight to the store. Run: npx tsx bench/console.ts
 */
import { cpus, loadavg } from 'node:os';
import { itemsOf } from '../lib/engine/items.ts';
import { openRun } from '../lib/engine/run-kind.ts';
import { classify } from '../lib/features/classify/index.ts';
import { scriptItems } from '../lib/features/script/job.ts';
import { table } from '../lib/text/layout.ts';
import { buildConsole, consoleHarness, launch } from '../test/browser/harness.ts';
import { toyModels, toyRows } from '../test/support/fake-models.ts';

const [ROWS, NODES, TRIES, TARGET_MS] = [100_000, 500, 3, 2000];
const labels = [...'abcdefghij'].map((letter) => `class-${letter}`);

buildConsole();
const harness = await consoleHarness(toyModels);
const { store } = harness.host;

/** A real run of a few rows, grown. One that has not ended has no stored result, so it is scored at each look. */
async function largeRun(ended: boolean): Promise<string> {
  const path = await harness.run({
    command: 'classify',
    data: { file: await harness.file(toyRows(labels, 25)) },
    labels,
  });
  const runId = path.slice('/runs/'.length);
  const items = itemsOf(store, runId);
  const [rows, results] = [await items.rows('main', 0).need(), await items.results('main', 0).need()];
  const chunks = ROWS / rows.length;
  for (let chunk = 1; chunk < chunks; chunk++) {
    await items.rows('main', chunk).put(rows);
    await items.results('main', chunk).put(results);
  }
  await items
    .job('main')
    .update((job) => (job && 'data' in job ? { ...job, data: { ...job.data, rows: ROWS, chunks } } : job));
  if (ended) await items.result(1).put(await classify.result(await openRun(store, runId)));
  else await store.delete({ partition: `run#${runId}`, id: 'result#1' });
  return path;
}

/** A real run of one step, grown likewise. */
async function graph(needs: (step: number) => number[]): Promise<string> {
  const lines = Array.from({ length: NODES }, (_, step) => {
    const read = step === 0 ? ['{(input)}'] : needs(step).map((need) => `{(${need})}`);
    return `(${step})=LLM("Step ${step}: ${read.join(' ')}")`;
  });
  const path = await harness.run({ command: 'script run', script: lines[0], inputs: { input: 'x' } });
  const items = itemsOf(store, path.slice('/runs/'.length));
  await items
    .job('main')
    .update((job) => (job && 'script' in job ? { ...job, script: lines.join('\n') } : job));
  for (const step of lines.keys()) {
    const node = { cells: [`Reply ${step}`], startedAt: 0, endedAt: 200 + ((37 * step) % 500) };
    await scriptItems(items, { job: 'main', chunk: 0, revision: 0 }).node(step).put(node);
  }
  return path;
}

const [rowsShown, nodesShown] = ['.answers tbody tr', `.node:nth-of-type(${NODES})`];
const all = (step: number) => Array.from({ length: step - 1 }, (_, i) => i + 1);
const cases: [name: string, path: string, shown: string][] = [
  ['100,000 rows, ended', await largeRun(true), rowsShown],
  ['100,000 rows, scored on demand', await largeRun(false), rowsShown],
  ['500 nodes, a fan out and in', await graph((step) => (step === NODES - 1 ? all(step) : [0])), nodesShown],
  ['500 nodes, a chain that rereads its start', await graph((step) => [0, step - 1]), nodesShown],
  [
    '500 nodes, a mesh 20 wide',
    await graph((step) => (step <= 26 ? [0] : [step - 20, step - 27])),
    nodesShown,
  ],
];

const browser = await launch();
const lines = [['View', 'Median ms', 'Slowest ms']];
for (const [name, path, shown] of cases) {
  const times: number[] = [];
  for (let i = 0; i < TRIES; i++) {
    const page = await browser.newPage();
    await page.goto(harness.url + path, { waitUntil: 'commit' });
    await page.waitForFunction((selector) => document.querySelector(selector), shown);
    times.push(
      await page.evaluate(
        'new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))',
      ),
    );
    if (process.env.SCREENSHOTS && i === 0)
      await page.screenshot({ path: `${process.env.SCREENSHOTS}/bench-${lines.length}.png` });
    await page.close();
  }
  const [median = 0, slowest = 0] = [times.sort((a, b) => a - b)[TRIES >> 1], times.at(-1)];
  if (median > TARGET_MS) process.exitCode = 1;
  console.error(`Timed ${name}: ${median.toFixed(0)} ms.`);
  lines.push([name, median.toFixed(0), slowest.toFixed(0)]);
}
console.log(
  `${table(lines)}\n${cpus().length} cores, load ${loadavg()[0]?.toFixed(1)}, Chromium ${browser.version()}`,
);
await browser.close();
await harness.close();
