import { expect } from 'vitest';
import { readRun } from '../../lib/client/read.ts';
import { cancelRun } from '../../lib/engine/end.ts';
import { runKey } from '../../lib/engine/run.ts';
import { resumeRun, startRun } from '../../lib/engine/start.ts';
import { SqliteStore } from '../../lib/store/sqlite.ts';
import { nodesOfRun, rowsOf, settingsFor } from '../support/harness.ts';
import { seededFaults } from './faults.ts';
import { world } from './world.ts';

/** A reply that came without its usage is priced at its worst case, and no two replies take the same time. */
const unpriced = (output) =>
  JSON.parse(JSON.stringify(output, (name, value) => (/^usd|^msPerRow$|Ms$/.test(name) ? undefined : value)));

/** Does what a user would until the run succeeds: starts it, resumes it, and raises its budget when it stops. */
async function seeThrough(plan, { faults, store, onLambda, concurrency, allowance }) {
  const here = world({ store, faults, onLambda, concurrency });
  // A start that throws may still land, and must not be followed by a second run.
  const runId = 'run';
  const recorded = async () => (await store.get(runKey(runId)))?.value;
  const endings = [];
  here.budget = allowance;
  let process = here.boot();
  for (let run = null; run?.status !== 'succeeded'; run = await recorded()) {
    if (run) endings.push(run.error?.code ?? 'died');
    if (endings.length > 60) throw new Error(`The run never ends: ${endings}`);
    if (run?.status === 'stopped' || run?.error?.code === 'provider_down') here.budget += allowance;
    if (process.isDead()) process = here.boot();
    const { host, killed } = process;
    const { budget } = here;
    const begun = run
      ? resumeRun(host, runId, { budget })
      : startRun(host, plan, settingsFor('http://127.0.0.1:9/v1', { budget, concurrency }), runId);
    // After a cancel the resume follows at once, beside the handlers that are still running.
    const cancelled = new Promise((resolve) => {
      const cancel = async () => resolve(await cancelRun(host, runId));
      here.onRequest = () => faults?.cancels() && cancel().catch(() => {});
    });
    process.drained = Promise.all([process.drained, begun.catch(() => {}).then(() => host.drain())]);
    await Promise.race([process.drained, killed, cancelled]);
  }
  await here.settle();
  const { result, cost } = await readRun({ ...process.host, store, isLive: () => false }, runId);
  const rows = result.kind === 'rows' && (await rowsOf(store, runId));
  const nodes =
    result.kind === 'answer' && (await nodesOfRun(store, runId, result)).map(({ output }) => output);
  return { ...here, output: unpriced({ result, rows, nodes }), cost, endings };
}

export const unbrokenRun = (plan) =>
  seeThrough(plan, { store: new SqliteStore(':memory:'), concurrency: 4, allowance: 5 });

/** Runs a plan through one seed's faults, and gives the names of what it met. */
export async function trial(seed, plan, unbroken, store = new SqliteStore(':memory:')) {
  const faults = seededFaults(seed);
  const { output, violations, cost, meter, endings } = await seeThrough(plan, {
    faults,
    store,
    onLambda: faults.pick([false, true]),
    concurrency: faults.pick([2, 4, 16]),
    allowance: faults.pick([5, unbroken.meter.usd * faults.pick([0.4, 0.7, 1.1])]),
  });
  // Soft, so that one run names every seed that fails.
  const where = `seed ${seed}`;
  expect.soft(violations, where).toEqual([]);
  expect.soft(output, where).toEqual(unbroken.output);
  expect.soft(cost.usd, where).toBeGreaterThan(meter.usd - 1e-12);
  expect.soft(cost.usd - cost.unknown.usd, where).toBeLessThan(meter.usd + 1e-12);
  return [...faults.struck, ...endings];
}
