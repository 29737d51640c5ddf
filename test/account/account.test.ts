import { expect, test } from 'vitest';
import { reportText } from '../../lib/cli/views/index.ts';
import { itemsOf } from '../../lib/engine/items.ts';
import { rowsResult } from '../../lib/engine/rows-result.ts';
import { planExperiment } from '../../lib/features/experiment/plan.ts';
import { planScript } from '../../lib/features/script/plan.ts';
import { ADVANCE_MS } from '../../lib/models/budget/draft.ts';
import { writeJsonl } from '../support/harness.ts';
import { CALL_USD, CLASSIFY, named, planOf, simulatedAccount } from './account.ts';
import { onSimulatedClock, pass } from './clock.ts';
import { stopResumeCancel, WIDE_SCRIPT, words } from './journey.ts';

const simulated = (work) => (given) => onSimulatedClock(() => work(given));

test(
  'a wide script leaves the API room to show, resume and cancel it',
  { tags: 'slow' },
  simulated(async () => {
    const account = simulatedAccount();
    const plan = planScript(WIDE_SCRIPT, words(100));
    await stopResumeCancel(account, plan, { budget: 250 * CALL_USD, concurrency: 64 });
    expect(account.lambda).toMatchObject({ peak: 8, throttles: 0 });
  }),
);

test(
  'a large run stops at its budget, and is shown, resumed, cancelled and exported',
  { tags: 'slow' },
  simulated(async () => {
    const account = simulatedAccount();
    const plan = planOf('classify', { ...CLASSIFY, rowsAChunk: 50 }, 3000, (row) => 'ab'[row % 2]);
    const { stopped, cancelled, exported, lastCallMs } = await stopResumeCancel(account, plan, {
      budget: 700 * CALL_USD,
      concurrency: 1024,
    });
    const { calls } = account.meter;

    expect(stopped.cost.calls).toBeGreaterThan(680);
    expect(cancelled.result).toMatchObject({ pending: 3000 - calls, accuracy: expect.closeTo(0.5, 1) });
    expect(exported).toEqual({ rows: 3000, answered: calls });
    expect(lastCallMs).toBeLessThan(ADVANCE_MS + 100);
    expect(account.lambda).toMatchObject({ peak: 8, throttles: 0 });
    expect(account.peaks.ledger).toBeLessThan(500);
  }),
);

test(
  'forty handlers at 1,024 calls write the ledger under 500 units a second',
  simulated(async () => {
    const { start, host, peaks, lambda } = simulatedAccount({ lambdas: 50, maxRunHandlers: 40 });
    await start(planScript(WIDE_SCRIPT, words(64)), { concurrency: 1024, budget: 20 });
    expect(await host.drain()).toMatchObject([{ status: 'SUCCEEDED' }]);
    expect(lambda.peak).toBe(40);
    expect(peaks.ledger).toBeLessThan(500);
  }),
);

test(
  'a new row takes little more than two writes and no read, and deleting its run finds its reply',
  { tags: 'slow' },
  simulated(async () => {
    const { start, host, used, api, names, meter } = simulatedAccount();
    const plan = planOf('classify', CLASSIFY, 500);
    const runs = [await start(plan, { concurrency: 16 })];
    await host.drain();
    expect(used.writeUnits / 500).toBeLessThan(2.35);
    expect(used.readUnits / 500).toBeLessThan(0.3);

    // Two runs that want the same new rows at once pay for each once.
    const longer = planOf('classify', CLASSIFY, 700);
    runs.push(...(await Promise.all([start(longer), start(longer)])));
    await host.drain();
    expect(meter.calls).toBe(700);
    for (const runId of runs) await api('delete', runId);
    expect(names()).toEqual([]);
  }),
);

test.for([
  ['Sandbox.Timedout', /ran out of time.*Sandbox.Timedout/],
  ['Runtime.OutOfMemory', /ran out of memory/],
  ['Lambda.EC2ThrottledException', /^Lambda.EC2ThrottledException/],
])(
  'a chunk that dies of %s puts that on the run',
  simulated(async ([name, message]) => {
    const around = (invoke, handler, { at }) =>
      handler === 'classify-chunk' && at.chunk === 1 ? Promise.reject(named(name)) : invoke();
    const { start, host, api, store } = simulatedAccount({ around });
    const runId = await start(planOf('classify', { ...CLASSIFY, rowsAChunk: 2 }, 4), { concurrency: 128 });
    await itemsOf(store, runId).crash(1).put('An earlier error, which a retry got over.');
    await host.drain();
    const { status, error } = await api('status', runId);
    expect([status, error.code, error.message]).toEqual([
      'failed',
      'execution_failed',
      expect.stringMatching(message),
    ]);
  }),
);

test(
  'reading an unfinished run takes no more requests at four times the size, and counts every row',
  simulated(async () => {
    const requestsAt = async (chunks) => {
      const around = (invoke, handler) => (handler === 'classify-chunk' ? pass(1e5).then(invoke) : invoke());
      const { start, api, store, used, host } = simulatedAccount({ around });
      const plan = planOf('classify', { ...CLASSIFY, rowsAChunk: 2 }, 2 * chunks + 2);
      const failure = { code: 'refused', message: 'No.', transient: false, epoch: 1 };
      // As an earlier release left it: with results and no tallies.
      const save = async (items) => {
        await plan.save(items);
        for (let chunk = 0; chunk < chunks; chunk++) {
          const second = chunk === 57 ? { output: null, failure } : { output: 'b' };
          await items.results('main', chunk).put([{ output: 'a', label: 'a' }, second]);
        }
        const { data } = await items.job('main').need();
        expect(await rowsResult(items, 'main', data)).toMatchObject({ pending: 2, failed: 1 });
      };
      const runId = await start({ ...plan, save });
      await pass(10_000);
      const before = used.requests;
      const { result, warnings } = await api('get', runId);
      const requests = used.requests - before;

      expect(result).toMatchObject({
        pending: 2,
        failed: 1,
        firstFailure: { code: 'refused' },
        labelled: 100,
      });
      expect(warnings).toEqual([expect.stringContaining('on a sample: 100 rows')]);
      await host.drain();
      expect((await itemsOf(store, runId).result(1).get()).labelled).toBe(chunks);
      return requests;
    };
    expect(await requestsAt(480)).toBe(await requestsAt(120));
  }),
);

test(
  'a handler keeps no more calls in flight than it has sockets for',
  simulated(async () => {
    const { start, host, meter } = simulatedAccount({ seconds: 10, maxRunHandlers: 1 });
    await start(planOf('classify', CLASSIFY, 300), { concurrency: 1024 });
    await host.drain();
    expect([meter.calls, meter.peak]).toEqual([300, 192]);
  }),
);

test.for([
  [4, 2],
  [1250, 0],
])(
  'an unfinished experiment of 300 jobs on %d rows shows %d cells, and says so',
  simulated(async ([count, shown]) => {
    const { start, api, host } = simulatedAccount();
    const rows = Array.from({ length: count }, (_, i) => ({ text: `Row ${i}`, label: 'ab'[i % 2] }));
    const datasets = [{ name: 'rows', test: writeJsonl(rows) }];
    const methods = [{ method: 'default' }];
    const runId = await start(planExperiment({ datasets, methods, students: [...'xyz'], repeats: 100 }));
    await api('cancel', runId);
    await host.drain();
    const report = await api('get', runId);
    expect(report.result.cells).toHaveLength(shown);
    expect(reportText(report)).toContain(`the first ${shown} of its 3 cells`);
  }),
);
