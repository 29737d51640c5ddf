import { expect, test } from 'vitest';
import { lambda, map, pass, range, setUp } from './machines.ts';

const KIB = 1024;
/** A string that is this many bytes as JSON. */
const sized = (bytes) => `{% $pad('', ${bytes - 2}) %}`;
const exceeded = { status: 'FAILED', error: 'States.DataLimitExceeded' };
const catching = (name) => ({ Catch: [{ ErrorEquals: [name], Output: 'caught', Next: 'Caught' }] });

test('an output may be 256 KiB and no more', async () => {
  expect((await setUp({ A: pass({ Output: sized(256 * KIB) }) }).run()).status).toBe('SUCCEEDED');
  expect(await setUp({ A: pass({ Output: sized(256 * KIB + 1) }) }).run()).toMatchObject(exceeded);
});

test.for([
  ['Arguments', lambda('small', { Arguments: { FunctionName: 'small', Payload: sized(256 * KIB) } })],
  ['a result, counted in bytes', lambda('large', { Output: 1 })],
  [
    "a Map's results together",
    map({ B: pass({ Output: sized(100 * KIB) }) }, { Items: range(3), Output: 1 }),
  ],
  ['an item', map({ B: pass({ Output: 1 }) }, { Items: [1], ItemSelector: sized(257 * KIB) })],
  ['one Assign', pass({ Assign: { a: sized(129 * KIB), b: sized(128 * KIB) } })],
])('too large: %s', async ([, A]) => {
  const { run } = setUp({ A }, { small: () => 1, large: () => 'é'.repeat(128 * KIB) });
  expect(await run()).toMatchObject(exceeded);
});

test('too large an input starts nothing', async () => {
  const { run, events } = setUp({ A: pass() });
  await expect(run('a'.repeat(256 * KIB))).rejects.toMatchObject({ name: 'InvalidExecutionInput' });
  expect(events).toEqual([]);
});

test('States.DataLimitExceeded is caught only by name', async () => {
  const run = (name) =>
    setUp({ A: lambda('f', catching(name)), Caught: pass() }, { f: () => 'a'.repeat(256 * KIB) }).run();
  expect(await run('States.ALL')).toMatchObject(exceeded);
  expect((await run('States.DataLimitExceeded')).output).toBe('caught');
});

test('live variables may total 10 MiB', { tags: 'slow' }, async () => {
  const fill = (name) => pass({ Assign: { [name]: '{% $states.input %}' } });
  const run = (states) => setUp(states).run('a'.repeat(256 * KIB - 2));
  const filling = (count, nameOf) => Object.fromEntries(range(count).map((n) => [`S${n}`, fill(nameOf(n))]));
  const iterations = map(
    { Fill: { ...fill('v'), Output: 1 } },
    { Items: range(41), ItemSelector: '{% $states.input %}', MaxConcurrency: 1 },
  );
  expect((await run(filling(40, (n) => `v${n}`))).status).toBe('SUCCEEDED');
  expect(await run(filling(41, (n) => `v${n}`))).toMatchObject(exceeded);
  expect((await run(filling(41, () => 'same'))).status).toBe('SUCCEEDED');
  expect((await run({ iterations })).status).toBe('SUCCEEDED');
});

test('a history may hold 25,000 events, and running over cannot be caught', async () => {
  const { run } = setUp({ Each: map({ A: pass() }, catching('States.ALL')), Caught: pass() });
  // 2 for the execution, 4 for the Map, 4 an item and 2 for the last Pass.
  expect(await run(range(6248))).toMatchObject({ status: 'SUCCEEDED', events: 25_000 });
  expect(await run(range(6249))).toMatchObject({ status: 'FAILED', error: 'States.Runtime', events: 25_000 });
  expect(await run(range(9000))).toMatchObject({ status: 'FAILED', error: 'States.Runtime', events: 25_000 });
});
