// What every kind of run must do. A new kind adds its sample here.
import { describe, expect, test } from 'vitest';

import { openRun } from '../../lib/engine/run-kind.ts';
import { HANDLERS, RUN_KINDS, RunRequest } from '../../lib/features/index.ts';
import { MACHINES } from '../../statemachines/machines.ts';
import { TOY_SCRIPT, toyRows } from '../support/fake-models.ts';
import { collect, testHarness, writeJsonl } from '../support/harness.ts';

const labels = ['ant', 'bee'];
const rows = (name) => writeJsonl(toyRows(labels, 4, name));
const queries = () => writeJsonl(['a b', 'c d'].map((query) => ({ query, answer: query })));

const SAMPLES = {
  teach: () => ({ train: { file: rows() }, test: { file: rows('new') }, method: 'prts' }),
  classify: () => ({ data: { file: rows() }, labels }),
  pick: () => ({ data: { file: rows() }, labels, count: 2, samples: 2 }),
  solve: () => ({ query: 'a b' }),
  'script run': () => ({ script: TOY_SCRIPT, rows: { file: rows() } }),
  'script teach': () => ({ train: { file: queries() }, from: '(0)=LLM("Echo: {(input)}")' }),
  experiment: () => ({
    experiment: { datasets: [{ train: rows(), test: rows('new') }], methods: ['default'] },
  }),
};

describe.each(RUN_KINDS)('$command', (kind) => {
  const sample = () => RunRequest.parse({ command: kind.command, ...SAMPLES[kind.command]() });

  test('it can replace every file that its request names, and stays a valid request', async () => {
    const mapped = await kind.mapFiles(sample(), async () => 'an-upload');
    expect(JSON.stringify(RunRequest.parse(mapped))).not.toContain('.jsonl');
  });

  test('its estimate stores and calls nothing, and bounds what the run then costs', async () => {
    const { client, store, meter, request } = await testHarness();
    const given = sample();
    const { estimate } = await client.estimate(given);
    expect([await collect(store.list('runs')), meter.requests]).toEqual([[], []]);

    const { status, cost } = await request(given);
    expect(status).toBe('succeeded');
    expect(cost.calls).toBeGreaterThan(0);
    expect(cost.usd).toBeLessThanOrEqual(estimate.worst.usd);
  });

  test('its machine exists, its result can be read again from its items, and its progress ends full', async () => {
    const { store, request } = await testHarness();
    const { runId, result } = await request(sample());
    const run = await openRun(store, runId);

    expect(MACHINES).toHaveProperty(kind.machine(run.job));
    expect(await kind.result(run, true)).toEqual(result);
    expect(kind.failure(result)).toBeUndefined();
    const { done, of } = await kind.progress(run);
    expect(done).toBe(of);
  });
});

test('no two kinds have different handlers of one name', () => {
  const named = RUN_KINDS.flatMap((kind) => Object.entries(kind.handlers));
  expect(named.filter(([name, handler]) => HANDLERS[name] !== handler)).toEqual([]);
});
