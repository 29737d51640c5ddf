import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ENCODINGS } from '../../../../lib/models/providers/embedded/quantise.ts';
import { dequantise } from './dequantise.ts';

const block = fc
  .tuple(
    fc.array(fc.integer({ min: -1000, max: 1000 }), { minLength: 32, maxLength: 32 }),
    fc.constantFrom(0, 1e-8, 1e-6, 1e-3, 1),
  )
  .map(([levels, unit]) => Float32Array.from(levels, (level) => level * unit));

// Q4_0 has no level +8, so a value opposite the peak can be a whole step off.
test.each([
  { type: 'Q8_0', levels: 127, stepsOff: 0.5 },
  { type: 'Q4_0', levels: 8, stepsOff: 1 },
] as const)('$type keeps each value within $stepsOff step', ({ type, levels, stepsOff }) => {
  const property = fc.property(block, (values) => {
    const peak = Math.max(...values.map(Math.abs));
    const scaleRounding = Math.max(peak * 2 ** -11, levels * 2 ** -25);
    const errors = dequantise(ENCODINGS[type].encode(values), type).map((value, i) =>
      Math.abs(value - Number(values[i])),
    );
    expect(Math.max(...errors)).toBeLessThanOrEqual((peak / levels) * stepsOff + scaleRounding);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('Q4_0 rounds to the nearest level', () => {
  const values = new Float32Array(32);
  values.set([-8, 2.4, 2.6, -2.4, -2.6]);
  expect(dequantise(ENCODINGS.Q4_0.encode(values), 'Q4_0').slice(0, 6)).toEqual([-8, 2, 3, -2, -3, 0]);
});
