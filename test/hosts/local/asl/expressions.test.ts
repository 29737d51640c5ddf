import { expect, test } from 'vitest';
import { arn, lambda, map, pass, range, setUp } from './machines.ts';

const evaluate = (source) => setUp({ A: pass({ Output: `{% ${source} %}` }) }).run();

test.for([
  ["$hash('abc', 'MD5')", '900150983cd24fb0d6963f7d28e17f72'],
  ["$hash('abc', 'SHA-256')", 'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad'],
  ['[$range(0, -1, 1)]', []],
  ['[$range(0, 0, 1)]', [0]],
  ['$range(3, 1, -1)', [3, 2, 1]],
  ['[$random(7) = $random(7), $random(7) = $random(8), $random() < 1]', [true, false, true]],
  ['[$length($uuid()), $uuid() = $uuid()]', [36, false]],
])('%s', async ([source, output]) => {
  expect((await evaluate(source)).output).toEqual(output);
});

test.for(['1 / 0', '$sum', "{'f': function() { 1 }}", '$range(0, 1, 0)', "$parse('{')", "$hash('a', 'CRC')"])(
  '%s fails',
  async (source) => {
    expect((await evaluate(source)).error).toBe('States.QueryEvaluationError');
  },
);

test('text that looks like an expression stays text', async () => {
  const text = '{% $states.input %} {(0)} %}';
  const { run } = setUp(
    {
      Keep: pass({ Assign: { kept: '{% $states.input %}' } }),
      Each: map({ Echo: lambda('echo') }, { Items: ['{% $kept %}'] }),
    },
    { echo: (payload) => payload },
  );
  expect((await run(text)).output).toEqual([text]);
});

test('Assign and Output see the variables as they were at entry', async () => {
  const { run } = setUp({
    Set: pass({ Assign: { a: 1, b: 2 } }),
    Swap: pass({ Assign: { a: '{% $b %}', b: '{% $a %}' }, Output: '{% $a %}' }),
    Read: pass({ Output: '{% [$states.input, $a, $b] %}' }),
  });
  expect((await run()).output).toEqual([1, 2, 1]);
});

test('iterations that share an expression share no variables', async () => {
  const { run } = setUp({
    Outer: pass({ Assign: { base: 100 } }),
    Each: map({
      Keep: pass({ Assign: { mine: '{% $states.input %}' } }),
      Read: pass({ Output: '{% ($own := $mine; $sum([1..50].(0)) + $own + $base) %}' }),
    }),
    After: pass({ Output: { all: '{% $states.input %}', leaked: '{% $exists($mine) or $exists($own) %}' } }),
  });
  expect((await run(range(40))).output).toEqual({ all: range(40).map((n) => n + 100), leaked: false });
});

test('$states.context describes the execution, the state and the item', async () => {
  const { run } = setUp({ Each: map({ A: pass() }, { ItemSelector: '{% $states.context %}' }) });
  expect((await run(['x'], { name: 'first' })).output).toMatchObject([
    {
      Execution: {
        Id: 'arn:aws:states:us-east-1:000000000000:execution:main:first',
        Name: 'first',
        Input: ['x'],
      },
      StateMachine: { Id: arn('main'), Name: 'main' },
      State: { Name: 'Each', RetryCount: 0 },
      Map: { Item: { Index: 0, Value: 'x' } },
    },
  ]);
});

test('a Choice fails on a condition that is no boolean, and when nothing matches', async () => {
  const { run } = setUp({
    A: { Type: 'Choice', Choices: [{ Condition: '{% $states.input %}', Next: 'B' }] },
    B: pass(),
  });
  expect((await run(1)).error).toBe('States.QueryEvaluationError');
  expect((await run(false)).error).toBe('States.NoChoiceMatched');
});

test('an expression cannot change the data that it reads', async () => {
  const { run } = setUp({
    Set: pass({ Assign: { none: [] } }),
    Group: pass({ Assign: { a: "{% $none{'k': 1} %}", b: "{% $states.input.{'k': 1} %}" } }),
    Read: pass({ Output: ['{% $none %}', '{% $states.input %}'] }),
  });
  expect((await run([[]])).output).toEqual([[], [[]]]);
});
