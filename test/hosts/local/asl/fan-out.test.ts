import { expect, test } from 'vitest';
import { distributed, fail, gate, lambda, map, parallel, pass, range, settle, setUp } from './machines.ts';

test.for([
  ['inline', map, 0, 40],
  ['inline', map, 90, 40],
  ['inline', map, 3, 3],
  ['distributed', distributed, 0, 100],
  ['distributed', distributed, '{% 30 + 30 %}', 60],
])('%s Map concurrency (%#)', async ([, kind, MaxConcurrency, atOnce]) => {
  const { call, calls, open } = gate();
  const outcome = setUp({ Each: kind({ A: lambda('f') }, { MaxConcurrency }) }, { f: call }).run(range(100));
  await settle();
  expect(calls).toHaveLength(atOnce);
  open();
  expect((await outcome).output).toEqual(range(100));
});

test('results keep the order of the items, not of their ending', async () => {
  const f = (n) => (n === 0 ? settle().then(() => n) : n);
  expect((await setUp({ Each: map({ A: lambda('f') }) }, { f }).run(range(3))).output).toEqual([0, 1, 2]);
});

test.for([
  ['Broken', map],
  ['States.ExceedToleratedFailureThreshold', distributed],
])('one failure stops every iteration: %s', async ([error, kind]) => {
  const slow = gate();
  const after = gate();
  const { run, runner } = setUp(
    { Each: kind({ A: lambda('f'), B: lambda('after') }, { MaxConcurrency: 3 }) },
    { f: (n) => (n === 2 ? fail('Broken')() : slow.call(n)), after: after.call },
  );
  expect(await run(range(10))).toMatchObject({ status: 'FAILED', error });
  slow.open();
  await runner.idle();
  await settle();
  expect([slow.calls, after.calls]).toEqual([[0, 1], []]);
});

test("a stopped branch's Catch does not run; the Parallel's does, in the outer scope", async () => {
  const after = gate();
  const catchAll = (Next, fields = {}) => ({ Catch: [{ ErrorEquals: ['States.ALL'], Next, ...fields }] });
  const branches = [
    { Slow: lambda('slow', catchAll('After')), After: lambda('after') },
    { Bad: lambda('bad') },
  ];
  const { run } = setUp(
    {
      Both: parallel(branches, catchAll('Report', { Assign: { why: '{% $states.errorOutput.Error %}' } })),
      Report: pass({ Output: '{% $why %}' }),
    },
    { slow: gate().call, bad: fail('Broken'), after: after.call },
  );
  expect((await run()).output).toBe('Broken');
  expect(after.calls).toEqual([]);
});

test("a Map's Retry reruns every item", async () => {
  const calls = [];
  const f = (n) => (calls.push(n) === 2 ? fail('Broken')() : n);
  const Each = map({ A: lambda('f') }, { MaxConcurrency: 1, Retry: [{ ErrorEquals: ['Broken'] }] });
  expect(await setUp({ Each }, { f }).run(range(3))).toMatchObject({
    output: [0, 1, 2],
    transitions: 3 + 1 + 5,
  });
  expect(calls).toEqual([0, 1, 0, 1, 2]);
});

test('children of a Distributed Map are executions: they see their input, and no outer variable', async () => {
  const Output = ['{% $states.context.Execution.Input %}', '{% $exists($x) %}'];
  const ItemSelector = '{% $x + $states.context.Map.Item.Value %}';
  const { run } = setUp({
    Set: pass({ Assign: { x: 10 } }),
    Each: distributed({ A: pass({ Output }) }, { ItemSelector }),
  });
  expect((await run([1])).output).toEqual([[11, false]]);
});

test('a Distributed Map of 4,000 items costs its parent 6 events, and raises no warning', {
  tags: 'slow',
}, async () => {
  const warnings = [];
  const note = (warning) => warnings.push(warning);
  process.on('warning', note);
  const { run } = setUp({ Each: distributed({ A: lambda('f') }) }, { f: (n) => settle().then(() => n) });
  const outcome = await run(range(4000));
  await settle();
  process.off('warning', note);
  expect(outcome).toEqual({
    status: 'SUCCEEDED',
    output: range(4000),
    events: 2 + 6,
    transitions: 3 + 4000 * 3,
  });
  expect(warnings).toEqual([]);
});

test('runs 2,048 states nested 64 deep', async () => {
  let states = {};
  for (const depth of range(64)) {
    const steps = range(31).map((n) => [`S${depth}-${n}`, pass({ Output: '{% $states.input + 1 %}' })]);
    const inner = depth === 0 ? pass() : parallel([states], { Output: '{% $states.result[0] %}' });
    states = { ...Object.fromEntries(steps), [`P${depth}`]: inner };
  }
  expect(await setUp(states).run(0)).toMatchObject({ output: 64 * 31, transitions: 2 + 2048 });
});
