import { getEventListeners } from 'node:events';
import { expect, test } from 'vitest';
import { Runner } from '../../../../lib/hosts/local/asl/runner.ts';
import {
  arn,
  distributed,
  gate,
  lambda,
  machine,
  nested,
  parallel,
  pass,
  settle,
  setUp,
} from './machines.ts';

test('an abort reaches every descendant at once, and idle() waits for the invocations', async () => {
  const { call, calls, open } = gate();
  const Retry = [{ ErrorEquals: ['States.ALL'] }];
  const { run, runner, events } = setUp(
    { Each: distributed({ Both: parallel([{ Start: nested('child', {}, { Retry }) }]) }) },
    { f: call },
    { child: { A: lambda('f', { Retry }), B: lambda('f') } },
  );
  const controller = new AbortController();
  const outcome = run([1, 2], { signal: controller.signal });
  await settle();
  controller.abort();
  expect((await outcome).status).toBe('ABORTED');
  expect(events.filter((type) => type === 'ExecutionAborted')).toHaveLength(1 + 2 + 2);

  const idle = runner.idle().then(() => 'idle');
  expect(await Promise.race([idle, settle().then(() => 'busy')])).toBe('busy');
  open();
  expect(await idle).toBe('idle');
  await settle();
  expect(calls).toEqual([1, 2]);
});

test('an invocation that fails after the abort troubles nobody', async () => {
  const { call, open } = gate();
  const { run, runner } = setUp(
    { A: lambda('f') },
    { f: () => call().then(() => Promise.reject(new Error())) },
  );
  const controller = new AbortController();
  const outcome = run({}, { signal: controller.signal });
  await settle();
  controller.abort();
  open();
  await expect(runner.idle()).resolves.toBeUndefined();
  expect((await outcome).status).toBe('ABORTED');
});

test('a signal that is already aborted enters no state', async () => {
  const { run, events } = setUp({ A: pass() });
  await run({}, { signal: AbortSignal.abort() });
  expect(events).toEqual(['ExecutionStarted', 'ExecutionAborted']);
});

test("an abort ends a real Wait longer than Node's timers, with no listener on the caller's signal", async () => {
  const runner = new Runner({ invoke: async () => null });
  runner.define(arn('main'), machine({ A: { Type: 'Wait', Seconds: 30 * 86_400 } }));
  const controller = new AbortController();
  const outcome = runner.execute(arn('main'), {}, { signal: controller.signal });
  await settle();
  // An overflowing timer would fire before this one.
  await new Promise((resolve) => setTimeout(resolve, 2));
  expect(getEventListeners(controller.signal, 'abort')).toEqual([]);
  controller.abort();
  expect((await outcome).status).toBe('ABORTED');
});

test('a Wait sleeps for its seconds', async () => {
  const { run, waits } = setUp({ A: { Type: 'Wait', Seconds: '{% $states.input %}' } });
  expect((await run(3)).output).toBe(3);
  expect((await run(1.5)).error).toBe('States.QueryEvaluationError');
  expect(waits).toEqual([3000]);
});
