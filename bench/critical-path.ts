// Wall time against the critical path, and state transitions a step, for whole runs of scripts of five shapes.
// The model is a fake on loopback whose replies take 1 to 3 seconds. Usage: npx tsx bench/critical-path.ts
//
// The critical path is the slowest chain of those replies, and "in order" is their sum. About 12 of a run's
// transitions only start and end it. On AWS each Task would add latency that these times lack.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { readRun } from '../lib/client/read.ts';
import { startRun } from '../lib/engine/start.ts';
import { planScript } from '../lib/features/script/plan.ts';
import { localHost } from '../lib/hosts/local/host.ts';
import { dependenciesOf } from '../lib/lwt/graph.ts';
import { parseScript } from '../lib/lwt/parse.ts';
import { connectProviders } from '../lib/models/providers/index.ts';
import { SqliteStore } from '../lib/store/sqlite.ts';
import { table } from '../lib/text/layout.ts';
import { promptOf, startProvider } from '../test/support/fake-provider.ts';
import {
  arithmeticTree,
  carryChain,
  caterpillar,
  fanOut,
  seededRandom,
  twoChains,
} from '../test/support/graphs.ts';
import { settingsFor } from '../test/support/settings.ts';

const SHAPES = {
  '128-wide fan-out': fanOut(128),
  'Arithmetic tree, 32 numbers': arithmeticTree(32),
  'Carry chain, 16 digits': carryChain(16),
  'Chains of 8 and 20': twoChains(8, 20),
  'Chain of 15, a side step on each link': caterpillar(15),
};

async function measure(name: string, text: string) {
  const needs = dependenciesOf(parseScript(text));
  const random = seededRandom(1);
  const latencies = needs.map(() => 1000 + 2000 * random());
  const finishes: number[] = [];
  for (const [step, reads] of needs.entries())
    finishes[step] = latencies[step] + Math.max(0, ...reads.map((read) => finishes[read]));

  const provider = await startProvider((body) =>
    setTimeout(latencies[Number(/^Step (\d+)/.exec(promptOf(body))?.[1])], 'ok'),
  );
  const folder = mkdtempSync(join(tmpdir(), 'thinksteps-bench-'));
  const store = new SqliteStore(join(folder, 'store.db'));
  const host = localHost({
    store,
    connection: connectProviders({ keyFor: async () => 'none' }),
    presence: { id: 'bench', isDead: () => false },
  });
  const began = performance.now();
  const { runId } = await startRun(
    host,
    planScript(text, { input: 'x' }),
    settingsFor(provider.url, { concurrency: 128 }),
  );
  const [{ transitions }] = await host.drain();
  const wall = performance.now() - began;
  const { status, cost } = await readRun(host, runId);
  if (status !== 'succeeded' || cost.calls !== needs.length)
    throw new Error(`${name}: ${status}, ${cost.calls} calls.`);
  await provider.stop();
  store.close();
  rmSync(folder, { recursive: true });

  const inOrder = latencies.reduce((sum, ms) => sum + ms);
  const ratios = [wall / 1000, wall / Math.max(...finishes), wall / inOrder, transitions / needs.length];
  return [name, `${needs.length}`, ...ratios.map((ratio) => ratio.toFixed(ratio < 0.1 ? 3 : 2))];
}

const rows = [['Shape', 'Steps', 'Wall (s)', '× critical path', '× in order', 'Transitions a step']];
for (const [name, text] of Object.entries(SHAPES)) rows.push(await measure(name, text));
console.log(table(rows));
