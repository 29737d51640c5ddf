import { expect, test } from 'vitest';
import { bestCandidate } from '../../../lib/features/teach/loop/checking.ts';
import { chooseErrors } from '../../../lib/features/teach/loop/fresh-errors.ts';
import { isLosing, quotations, singlesOut } from '../../../lib/features/teach/loop/guards.ts';
import { readSteps } from '../../../lib/features/teach/loop/read-steps.ts';
import { sampleBy, setAside } from '../../../lib/features/teach/loop/sample.ts';

test.each([
  ['1. A\n2. B', '1. A\n2. B'],
  ['Sure! Here they are:\n\n1. A\n2. B\n\nHope that helps.', '1. A\n2. B'],
  ['```text\r\n1) A\r\n2) B\r\n```', '1) A\n2) B'],
  ['<steps>1. A\n2. B</steps>', '1. A\n2. B'],
  ['Step 1: A\nStep 2: B', 'Step 1: A\nStep 2: B'],
  ['What went wrong:\n1. X\n2. Y\n\nRevised:\n1. A\n2. B', '1. A\n2. B'],
  ['1. A\n   1. a\n   2. b\n2. B\n   - c', '1. A\n   1. a\n   2. b\n2. B\n   - c'],
  ['1. A\n1. B\n1. C', '1. A\n1. B\n1. C'],
  ['**1. A**\n\nDo a.\n\n**2. B**\n\nDo b.', '**1. A**\n\nDo a.\n\n**2. B**\n\nDo b.'],
  ['1. A\n2. B\n3. C\n\nChanges made:\n1. Reworded step 2.', '1. A\n2. B\n3. C'],
  ['1. A\n2. Choose:\n0: bad\n1: good\n3. C', '1. A\n2. Choose:\n0: bad\n1: good\n3. C'],
  ['- A\n  1. a\n  2. b\n- B', '- A\n  1. a\n  2. b\n- B'],
  ['1. **A**\n\nDo a.\n\n2. **B**\n\nDo b.', '1. **A**\n\nDo a.\n\n2. **B**\n\nDo b.'],
  ['1、读\n2、选', '1、读\n2、选'],
  ['Steps:\n- A\n- B', '- A\n- B'],
  ['I cannot help with that.', null],
  ['3.5 is the score.', null],
])('the steps in %j are %j', (text, steps) => {
  expect(readSteps({ text, cutOff: false })).toBe(steps);
});

test('a fixing candidate beats a better-scoring one, then the score decides, then the length', () => {
  const [long, short] = [
    { steps: 'long one', fixes: true, score: 2 },
    { steps: 'short', fixes: true, score: 2 },
  ];
  expect(bestCandidate([{ steps: 'a', fixes: false, score: 9 }, long])).toBe(long);
  expect(bestCandidate([{ ...short, score: 1 }, long])).toBe(long);
  expect(bestCandidate([long, short])).toBe(short);
});

test('eight words of a row, or a whole row of five, are a quotation; a short phrase is not', () => {
  const rows = (text) => [{ text, label: 'x' }];
  const quotes = (steps, seen, others = []) => singlesOut(quotations(steps, seen), [seen[0].text, ...others]);
  expect(quotes('a b c d e f g h', rows('a b c d e f g h: one'), ['a b c d e f g h: two'])).toBe(false);
  expect(quotes('If it says "B, c d e f g h i", pick x.', rows('a b c d e f g h i j'))).toBe(true);
  expect(quotes('If it says b c d e f g h, pick x.', rows('a b c d e f g h i j'))).toBe(false);
  expect(quotes('My card was not sent: pick x.', rows('my card was not sent'))).toBe(true);
  expect(quotes('Look for a card not working.', rows('card not working'))).toBe(false);
});

test('a candidate loses when it cannot catch up or is significantly behind', () => {
  const run = (wrong, right) => [...Array(wrong).fill(false), ...Array(right).fill(true)];
  expect([isLosing(run(3, 7), run(0, 10), 2), isLosing(run(3, 7), run(0, 10), 3)]).toEqual([true, false]);
  expect([isLosing(run(7, 3), run(0, 10), 99), isLosing(run(6, 4), run(0, 10), 99)]).toEqual([true, false]);
});

test('fresh errors come a pair at a time, the most confused pair first, in either direction', () => {
  const misses = ['a>c', 'a>b', 'b>a', 'a>b'].map((pair, i) => ({
    text: `${i}`,
    label: pair[0],
    prediction: pair[2],
  }));
  expect(chooseErrors(misses, 3, true).map(({ text }) => text)).toEqual(['1', '0', '2']);
});

test('a sample is the head of a larger one, with no text twice', async () => {
  const rows = Array.from({ length: 400 }, (_, i) => ({ text: `t${i % 200}`, label: 'x' }));
  const sample = async (size) => (await sampleBy(rows, { seed: 1, size })).get('');
  expect(await sample(500)).toHaveLength(200);
  expect(await sample(7)).toEqual((await sample(500)).slice(0, 7));
});

test.each([
  [77, 130, 200],
  [1000, 10, 200],
  [3, 10, 9],
  [3, 1, 0],
])(
  '%i classes of %i rows give %i validation rows, and never the first of a class',
  (classes, rows, expected) => {
    const groups = Array.from({ length: classes }, (_, c) =>
      Array.from({ length: rows }, (_, i) => ({ text: `${i}`, label: `${c}`, rank: `${c} ${i}` })),
    );
    const { train, validation } = setAside(
      groups,
      groups.map(({ length }) => length),
      200,
    );
    expect([validation.length, train.flat().length]).toEqual([expected, classes * rows - expected]);
    expect(validation.map(({ text }) => text)).not.toContain('0');
  },
);
