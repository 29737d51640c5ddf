import { expect, test } from 'vitest';
import { takeSlot } from '../../../../lib/models/providers/embedded/slots.ts';

const holding = (...contextTokens: number[]) => ({ contextTokens });

test('the slot with the longest shared prefix is reused', () => {
  const best = holding(1, 2, 3, 9);
  expect(takeSlot([holding(1, 2, 9), best, holding()], [1, 2, 3, 4])).toEqual({ slot: best, reused: 3 });
});

test('the last token of a repeated prompt is evaluated again', () => {
  expect(takeSlot([holding(1, 2, 3, 4)], [1, 2, 3]).reused).toBe(2);
});

test('a new kind of prompt overwrites the slot unused for longest', () => {
  const [student, teacher] = [holding(1, 2, 2, 2), holding(1, 3, 3, 3)];
  const slots = [student, teacher];
  takeSlot(slots, [1, 2, 2, 5]);
  expect(takeSlot(slots, [1, 4, 4, 4])).toEqual({ slot: teacher, reused: 1 });
});
