import { expect, test } from 'vitest';
import { Runner } from '../../../../lib/hosts/local/asl/runner.ts';
import { arn, chain, distributed, lambda, machine, map, parallel, pass, setUp } from './machines.ts';

function refusal(definition, name = 'main') {
  const runner = new Runner({ invoke: async () => null });
  try {
    runner.define(arn(name), definition);
  } catch (error) {
    expect(runner.has(arn(name))).toBe(false);
    return error;
  }
}

const express = {
  ...chain({ B: pass() }),
  ProcessorConfig: { Mode: 'DISTRIBUTED', ExecutionType: 'EXPRESS' },
};
const assign = pass({ Assign: { x: 1 } });

test.for([
  ['Type Sleep', { Type: 'Sleep' }],
  ['field ResultPath', pass({ ResultPath: '$.a' })],
  ['field Timestamp', { Type: 'Wait', Timestamp: '2030-01-01T00:00:00Z' }],
  ['field ItemReader', distributed({ B: pass() }, { ItemReader: {} })],
  ['field InvocationType', lambda('f', { Arguments: { FunctionName: 'f', InvocationType: 'Event' } })],
  ['field Jitter', lambda('f', { Retry: [{ ErrorEquals: ['E'], Jitter: true }] })],
  [
    'Resource arn:aws:states:::sqs:sendMessage',
    lambda('f', { Resource: 'arn:aws:states:::sqs:sendMessage' }),
  ],
  ['ExecutionType EXPRESS', { Type: 'Map', ItemProcessor: express }],
  ['QueryLanguage JSONPath', parallel([{ B: pass({ QueryLanguage: 'JSONPath' }) }])],
])('names what it does not implement: %s', ([feature, A]) => {
  expect(refusal(machine({ A }))).toMatchObject({
    name: 'InvalidDefinition',
    code: 'unsupported_asl',
    message: expect.stringContaining(`does not implement ${feature}.`),
  });
});

test.for([
  ['no state "Gone"', { A: pass({ Next: 'Gone' }) }],
  ['no state "constructor"', { A: pass({ Next: 'constructor' }) }],
  ['no state "Outer"', { A: map({ B: pass({ Next: 'Outer' }) }), Outer: pass() }],
  ['no state "Lost"', { A: lambda('f', { Catch: [{ ErrorEquals: ['E'], Next: 'Lost' }] }) }],
  ['"B": nothing leads to it', { A: pass({ End: true }), B: pass() }],
  ['no path from it ends', { A: pass({ Next: 'A' }) }],
  ['either Next or End', { A: pass({ Next: 'B', End: true }), B: pass() }],
  ['"B": another state has this name', { A: parallel([{ B: pass() }, { C: map({ B: pass() }) }]) }],
  ['1 to 80 characters', { ['a'.repeat(81)]: pass() }],
  ['Label', { A: distributed({ B: pass() }, { Label: 'two words' }) }],
  ['"states" cannot name a variable', { A: pass({ Assign: { states: 1 } }) }],
  ['"a.b" cannot name a variable', { A: pass({ Assign: { 'a.b': 1 } }) }],
  ['half an expression', { A: pass({ Output: { deep: ['{% 1 %} '] } }) }],
  ['{% 1 + %} is not valid', { A: pass({ Output: '{% 1 + %}' }) }],
  ['{% $a ?? 1 %} is not valid', { A: pass({ Output: '{% $a ?? 1 %}' }) }],
  ['{% ( %} is not valid', { A: { Type: 'Wait', Seconds: '{% ( %}' } }],
  ['no $eval', { A: pass({ Output: "{% [1].$eval('1') %}" }) }],
  ['$states.result does not exist', { A: pass({ Output: '{% $states.result.a %}' }) }],
  ['$states.errorOutput does not exist', { A: lambda('f', { Output: '{% $states.errorOutput %}' }) }],
  ['$x is also assigned in an outer scope', { A: map({ B: parallel([{ C: assign }]) }), Later: assign }],
  ['States.ALL must stand alone', { A: lambda('f', { Retry: [{ ErrorEquals: ['States.ALL', 'E'] }] }) }],
  ['IntervalSeconds', { A: lambda('f', { Retry: [{ ErrorEquals: ['E'], IntervalSeconds: 0.5 }] }) }],
  ['over the limit of 1048576', { A: pass({ Comment: 'é'.repeat(2 ** 19) }) }],
])('rejects what AWS would: %s', ([message, states]) => {
  expect(refusal(machine(states))).toMatchObject({
    code: 'invalid_asl',
    message: expect.stringContaining(message),
  });
});

test('rejects a bad machine name', () => {
  expect(refusal(machine({ A: pass() }), 'two words').message).toContain('Machine "two words"');
});

test('sibling branches may assign the same name', () => {
  expect(refusal(machine({ A: parallel([{ B: assign }, { C: assign }]) }))).toBeUndefined();
});

test('keeps its own copy of a definition', async () => {
  const Output = { a: 1 };
  const { runner, run } = setUp({ A: pass({ Output }) });
  Output.a = 2;
  expect(runner.has(arn('main'))).toBe(true);
  expect((await run()).output).toEqual({ a: 1 });
});
