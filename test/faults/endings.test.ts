import { expect, onTestFinished, test, vi } from 'vitest';
import { cancelRun } from '../../lib/engine/end.ts';
import { resumeRun } from '../../lib/engine/start.ts';
import { held, until } from '../models/harness.ts';
import { toyModels } from '../support/fake-models.ts';
import { apiError } from '../support/fake-provider.ts';
import { testHarness } from '../support/harness.ts';
import { PLANS } from './plans.ts';

const WORKFLOWS = Object.keys(PLANS);

async function unbroken(name) {
  const { run, meter } = await testHarness();
  return { result: (await run(PLANS[name]())).result, calls: meter.requests.length, usd: meter.usd };
}

test.each(WORKFLOWS)(
  '%s hands back its progress near each deadline, and repeats nothing',
  { tags: 'slow' },
  async (name) => {
    const expected = await unbroken(name);
    const handedBack = [];
    // Each request moves the clock on by 20 seconds, so a handler has time for two.
    const realNow = Date.now;
    let skipped = 0;
    vi.spyOn(Date, 'now').mockImplementation(() => realNow() + skipped);
    onTestFinished(() => void vi.restoreAllMocks());
    const lambda = (call) =>
      call(120_000).catch((error) => {
        handedBack.push(error.name);
        throw error;
      });
    const slow = (body) => {
      skipped += 20_000;
      return toyModels(body);
    };
    const { run, meter } = await testHarness(slow, { lambda });
    const { status, result } = await run(PLANS[name](), { concurrency: 1, endpoint: { timeoutSeconds: 60 } });

    expect([status, result, meter.requests.length]).toEqual(['succeeded', expected.result, expected.calls]);
    expect(new Set(handedBack)).toEqual(new Set(['OutOfTime']));
  },
);

test.each(WORKFLOWS)(
  'cancelling %s stops its child executions, and a resume repeats nothing',
  { tags: 'slow' },
  async (name) => {
    const expected = await unbroken(name);
    const { respond, release } = held(toyModels);
    const { start, finish, resume, host, meter } = await testHarness((body) =>
      meter.requests.length > 10 ? respond(body) : toyModels(body),
    );
    const run = await start(PLANS[name](), { concurrency: 1 });
    await until(() => expect(meter.requests).toHaveLength(11));
    // As from another machine, which cannot reach the execution.
    await cancelRun({ ...host, executions: { ...host.executions, stop: async () => {} } }, run.runId);
    release();

    expect(await finish(run)).toMatchObject({ status: 'cancelled', cost: { calls: 11 } });
    expect(meter.requests).toHaveLength(11);
    expect([(await resume(run.runId)).result, meter.requests.length]).toEqual([
      expected.result,
      expected.calls,
    ]);
  },
);

test.each(WORKFLOWS)(
  '%s stops at each budget, and ends the same for the same money',
  { tags: 'slow' },
  async (name) => {
    const expected = await unbroken(name);
    const { run, resume, meter } = await testHarness();
    let budget = 0;
    let report = await run(PLANS[name](), { budget });
    expect([report.status, meter.requests.length]).toEqual(['stopped', 0]);
    while (report.status === 'stopped') {
      budget += expected.usd / 2;
      report = await resume(report.runId, { budget });
      expect(meter.usd).toBeLessThanOrEqual(budget);
    }
    expect([report.result, meter.requests.length]).toEqual([expected.result, expected.calls]);
    expect((await run(PLANS[name](), { budget: 0 })).result).toEqual(expected.result);
  },
);

test('a 401 ends a batch with no more than the calls in flight, and marks no row as failed', async () => {
  let fixed = false;
  const { run, resume, meter } = await testHarness((body) => (fixed ? toyModels(body) : apiError(401, {})));
  const { runId, status, error, result } = await run(PLANS.classify(), { concurrency: 3 });
  expect([status, error.code, result.failed, meter.requests.length]).toEqual(['failed', 'bad_key', 0, 3]);
  fixed = true;
  expect((await resume(runId)).status).toBe('succeeded');
});

test('of two resumes at once, one goes ahead', async () => {
  const { run, host } = await testHarness();
  const { runId } = await run(PLANS.classify(), { budget: 0 });
  const both = await Promise.allSettled([1, 2].map((budget) => resumeRun(host, runId, { budget })));
  expect(both.map(({ reason }) => reason?.code).sort()).toEqual(['run_is_running', undefined]);
  expect((await host.drain()).map(({ status }) => status)).toEqual(['SUCCEEDED']);
});
