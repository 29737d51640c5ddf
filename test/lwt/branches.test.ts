import fc from 'fast-check';
import { expect, it } from 'vitest';
import { dependenciesOf } from '../../lib/lwt/graph.ts';
import { parseScript } from '../../lib/lwt/parse.ts';
import { runInOrder } from './in-order.ts';

/** The prompts that are sent. The model repeats each. */
function asked(steps, x = 'yes') {
  const prompts = [];
  const text = steps.map((step, i) => `(${i})=${step}`).join('\n');
  const { answer } = runInOrder(text, { x }, (prompt) => prompts.push(prompt) && prompt);
  return { prompts, answer };
}

it.each([
  ['yes', ['yes', 'a', 'ab']],
  ['no', ['no', 'c']],
])('on %s, asks the condition first and then one branch, wherever they are written', (x, prompts) => {
  const steps = ['LLM("a")', 'LLM("{(0)}b")', 'LLM("c")', 'LLM("{(x)}")', 'IF({(3)}, {(1)}, {(2)})'];
  expect(asked(steps, x)).toEqual({ prompts, answer: prompts.at(-1) });
});

it('runs a step that is also needed outside the branch', () => {
  expect(asked(['LLM("a")', 'IF({(x)}, b, {(0)})', 'TEXT("{(0)}{(1)}")']).answer).toBe('ab');
});

it('spares a step that serves the same side of two IFs, and an exact step that would fail', () => {
  const steps = ['LLM("a")', 'CALC("1 / 0")', 'IF({(x)}, b, {(0)})', 'IF({(x)}, {(2)}, "{(0)}{(1)}")'];
  expect(asked(steps)).toEqual({ prompts: [], answer: 'b' });
});

it('gives the answer that running every step gives, on random scripts', () => {
  const picks = fc.array(fc.tuple(fc.boolean(), fc.nat(), fc.nat(), fc.nat()), {
    minLength: 1,
    maxLength: 12,
  });
  fc.assert(
    fc.property(picks, (drawn) => {
      const [steps, values] = [
        ['LLM("yes")', 'LLM("no")'],
        ['yes', 'no'],
      ];
      for (const [chooses, ...places] of drawn) {
        const [a, b, c] = places.map((place) => place % steps.length);
        steps.push(chooses ? `IF({(${a})}, {(${b})}, {(${c})})` : `CALC("not {(${a})}")`);
        values.push(chooses ? values[values[a] === 'yes' ? b : c] : values[a] === 'yes' ? 'no' : 'yes');
      }
      expect(asked(steps).answer).toBe(values.at(-1));
      const script = parseScript(steps.map((step, i) => `(${i})=${step}`).join('\n'));
      expect(dependenciesOf(script).every((needs, position) => needs.every((need) => need < position))).toBe(
        true,
      );
    }),
    { seed: 3, numRuns: Number(process.env.FUZZ_RUNS ?? 200) },
  );
});

it('refuses branches that nest too deep', () => {
  const chain = Array.from({ length: 40 }, (_, i) => `IF("{(x)} = ${i}", a, {(${i})})`);
  expect(() => asked(['LLM("a")', ...chain])).toThrow('within 32 others');
});
