/**
 * Reviewing and downloading a run of 100,000 rows, through the server. The model is a fake, and the rows are written
 * straight to the store. Run: npx tsx bench/review.ts
 */
import { cpus, loadavg } from 'node:os';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { startServer } from '../lib/api/server.ts';
import { runService } from '../lib/client/service.ts';
import { takingTurns } from '../lib/hosts/local/turns.ts';
import { figure, table } from '../lib/text/layout.ts';
import { consoleHarness } from '../test/browser/harness.ts';
import { toyModels, toyRows } from '../test/support/fake-models.ts';
import { growRun } from '../test/support/grown-run.ts';

const labels = [...'abcdefghij'].map((letter) => `class-${letter}`);
const sentence =
  'My card was charged twice for one order, and nobody has answered my messages since last week.';
const harness = await consoleHarness(toyModels);
const rows = toyRows(labels, 25, sentence).map(({ id, text }) => ({ id, text }));
const examples = { show: 6, rows: toyRows(labels, 500, sentence) };
const path = await harness.run({ command: 'classify', data: { rows }, labels, examples });
await growRun(harness.host.store, path.slice('/runs/'.length), 400, (row: number) => (row % 997) / 1200);

// As in `serve`, requests take turns at the store.
const service = runService({ ...harness.host, store: takingTurns().pausing(harness.host.store) }, {});
const server = await startServer(service, { port: 0, report: console.error });

const lines = [['Request', 'Bytes', 'CPU ms', 'First byte ms', 'Longest stall ms']];
async function measure(name: string, address: string, request?: RequestInit) {
  const stalls = monitorEventLoopDelay();
  stalls.enable();
  const [cpu, start] = [process.cpuUsage(), performance.now()];
  const reply = await fetch(server.url + address, request);
  if (!reply.ok) throw new Error(await reply.text());
  const first = performance.now() - start;
  let bytes = 0;
  for await (const piece of reply.body ?? []) bytes += piece.length;
  const { user, system } = process.cpuUsage(cpu);
  stalls.disable();
  lines.push([
    name,
    ...[bytes, (user + system) / 1000, first, stalls.max / 1e6].map((n) => figure(Math.round(n))),
  ]);
}

await measure('The queue', `/v1${path}/review`);
await measure('The first row, among 5,000 examples', `/v1${path}/review/0-0`);
await measure('A later row', `/v1${path}/review/399-0`);
const correction = {
  method: 'PUT',
  headers: { 'content-type': 'application/json' },
  body: '{"label":"class-b"}',
};
await measure('A correction', `/v1${path}/corrections/399-0`, correction);
for (const name of ['rows.csv', 'rows.jsonl', 'rows.xlsx']) await measure(name, `/console${path}/${name}`);
console.log(`${table(lines)}\n${cpus().length} cores, load ${loadavg()[0]?.toFixed(1)}`);
await server.close();
await harness.close();
