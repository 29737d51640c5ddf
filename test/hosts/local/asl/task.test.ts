import { afterEach, expect, test, vi } from 'vitest';
import { arn, fail, gate, lambda, nested, pass, setUp } from './machines.ts';

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

test('payloads pass through JSON both ways', async () => {
  const { run } = setUp(
    { A: lambda('f', { Output: ['{% $states.input %}', '{% $states.result.Payload %}'] }) },
    { f: (payload) => Object.assign(payload, { at: new Date(0), gone: undefined }) },
  );
  expect(await run({ a: 1 })).toStrictEqual({
    status: 'SUCCEEDED',
    output: [{ a: 1 }, { a: 1, at: '1970-01-01T00:00:00.000Z' }],
    events: 2 + 5,
    transitions: 2 + 1,
  });
});

test('a function that returns nothing gives null', async () => {
  expect((await setUp({ A: lambda('f') }, { f: () => {} }).run()).output).toBeNull();
});

test("a thrown error arrives under its name, with Lambda's cause", async () => {
  const { error, cause } = await setUp({ A: lambda('f') }, { f: fail('Busy') }).run();
  expect(error).toBe('Busy');
  expect(JSON.parse(cause)).toMatchObject({ errorType: 'Busy', errorMessage: 'it broke' });
});

test.for([
  [{}, [1000, 2000, 4000]],
  [{ MaxAttempts: 0 }, []],
  [{ IntervalSeconds: 2, BackoffRate: 3, MaxAttempts: 4, MaxDelaySeconds: 20 }, [2000, 6000, 18_000, 20_000]],
  [{ JitterStrategy: 'FULL', MaxDelaySeconds: 2 }, [250, 500, 500]],
])('the first matching retrier alone decides: %j', async ([retrier, expected]) => {
  vi.spyOn(Math, 'random').mockReturnValue(0.25);
  const Retry = [
    { ErrorEquals: ['busy'] },
    { ErrorEquals: ['Busy'], ...retrier },
    { ErrorEquals: ['States.ALL'] },
  ];
  const { run, waits } = setUp({ A: lambda('f', { Retry }) }, { f: fail('Busy') });
  expect(await run()).toMatchObject({ events: 6 + 3 * expected.length, transitions: 3 + expected.length });
  expect(waits).toEqual(expected);
});

test('each retrier counts its own attempts', async () => {
  const Retry = ['A', 'B'].map((name) => ({ ErrorEquals: [name], MaxAttempts: 2 }));
  const Arguments = { FunctionName: 'f', Payload: '{% $states.context.State.RetryCount %}' };
  const f = (retries) => (retries < 4 ? fail('ABAB'[retries])() : retries);
  const { run, waits } = setUp({ A: lambda('f', { Retry, Arguments }) }, { f });
  expect((await run()).output).toBe(4);
  expect(waits).toEqual([1000, 1000, 2000, 2000]);
});

test('a timeout is not States.TaskFailed', async () => {
  vi.useFakeTimers();
  const Catch = [
    { ErrorEquals: ['States.TaskFailed'], Output: 'failed', Next: 'B' },
    { ErrorEquals: ['States.ALL'], Output: '{% $states.errorOutput.Error %}', Next: 'B' },
  ];
  const outcome = setUp(
    { A: lambda('f', { TimeoutSeconds: 5, Catch }), B: pass() },
    { f: gate().call },
  ).run();
  await vi.advanceTimersByTimeAsync(5000);
  expect((await outcome).output).toBe('States.Timeout');
});

test('a child execution has its own history and variables, and shares the bill', async () => {
  const child = { B: pass(), C: pass({ Output: ['{% $states.input %}', '{% $exists($x) %}'] }) };
  const { run } = setUp(
    { Set: pass({ Assign: { x: 1 } }), A: nested('child', { Name: 'one' }) },
    {},
    { child },
  );
  expect(await run(7)).toMatchObject({
    output: { Output: [7, false], Status: 'SUCCEEDED', Name: 'one', StateMachineArn: arn('child') },
    events: 2 + 2 + 6,
    transitions: 4 + 4,
  });
});

test('a failed child arrives as States.TaskFailed, its own error in the cause', async () => {
  const child = { B: { Type: 'Fail', Error: 'OverBudget', Cause: 'spent' } };
  const { error, cause } = await setUp({ A: nested('child') }, {}, { child }).run();
  expect(error).toBe('States.TaskFailed');
  expect(JSON.parse(cause)).toMatchObject({ Status: 'FAILED', Error: 'OverBudget', Cause: 'spent' });
});

test.for([
  ['StateMachineDoesNotExist', { A: nested('missing') }],
  ['InvalidName', { A: nested('child', { Name: 'a:b' }) }],
  ['ExecutionAlreadyExists', { A: nested('child', { Name: 'a' }), B: nested('child', { Name: 'a' }) }],
])('a child that cannot start: %s', async ([name, states]) => {
  const { run } = setUp(states, {}, { child: { C: pass() } });
  expect((await run()).error).toBe(`StepFunctions.${name}Exception`);
});

test('execute rejects a start that AWS would', async () => {
  const { runner, run } = setUp({ A: pass() });
  await run({}, { name: 'a' });
  await expect(run({}, { name: 'a' })).rejects.toMatchObject({ name: 'ExecutionAlreadyExists' });
  await expect(runner.execute(arn('missing'), {})).rejects.toMatchObject({
    name: 'StateMachineDoesNotExist',
  });
});
