import fc from 'fast-check';
import { expect, test } from 'vitest';
import { textOf, toyModels } from '../support/fake-models.ts';
import { size } from '../support/size.ts';
import { CONCURRENCY, processHarness } from './harness.ts';

const [ROWS, KILLS] = size({ small: [260, 1], full: [5000, 20] });

test(`${KILLS} kills at random moments of a run of ${ROWS} rows lose nothing`, { timeout: 400_000 }, async ({
  annotate,
}) => {
  // Each process lives for a random number of requests and then a random few milliseconds, which land it anywhere.
  const life = fc.record({ requests: fc.integer({ min: 1, max: 220 }), ms: fc.nat(15) });
  const lives = fc.sample(life, { seed: 4, numRuns: KILLS, unbiased: true });
  let onRequest = () => {};
  const { classify, start, runs, meter, expected, written } = await processHarness(ROWS, (body) => {
    onRequest();
    return toyModels(body);
  });

  let runId = '';
  const resume = () => start('runs', 'resume', runId, '--json');
  for (const { requests, ms } of lives) {
    const { child, ended } = runId ? resume() : classify('--out', 'out.jsonl');
    let left = requests;
    onRequest = () => --left === 0 && setTimeout(() => child.kill('SIGKILL'), ms);
    expect((await ended).signal).toBe('SIGKILL');
    if (runId) continue;
    const [run] = await runs();
    expect([run.status, run.error.code]).toEqual(['failed', 'interrupted']);
    runId = run.runId;
  }
  const { status, json } = await resume().ended;

  expect([status, json.status]).toEqual([0, 'succeeded']);
  expect(written('out.jsonl')).toEqual(expected);
  expect(new Set(meter.requests.map(textOf)).size).toBe(ROWS);
  const repeats = meter.requests.length - ROWS;
  expect(repeats).toBeLessThanOrEqual(json.cost.unknown.calls);
  expect(json.cost.unknown.calls).toBeLessThanOrEqual(KILLS * CONCURRENCY);
  expect(json.cost.usd).toBeGreaterThanOrEqual(meter.usd);
  await annotate(`${repeats} calls repeated; billed $${meter.usd.toFixed(4)}, counted $${json.cost.usd}`);
});
