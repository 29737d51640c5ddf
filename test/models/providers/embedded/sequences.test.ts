import { expect, test } from 'vitest';
import { takeSequence } from '../../../../lib/models/providers/embedded/sequences.ts';

const holding = (...contextTokens: number[]) => ({ contextTokens });

test('the sequence with the longest shared prefix is reused', () => {
  const best = holding(1, 2, 3, 9);
  expect(takeSequence([holding(1, 2, 9), best, holding()], [1, 2, 3, 4])).toEqual({
    sequence: best,
    reused: 3,
  });
});

test('the last token of a repeated prompt is evaluated again', () => {
  expect(takeSequence([holding(1, 2, 3, 4)], [1, 2, 3]).reused).toBe(2);
});

test('a new kind of prompt overwrites the sequence unused for longest', () => {
  const [student, teacher] = [holding(1, 2, 2, 2), holding(1, 3, 3, 3)];
  const sequences = [student, teacher];
  takeSequence(sequences, [1, 2, 2, 5]);
  expect(takeSequence(sequences, [1, 4, 4, 4])).toEqual({ sequence: teacher, reused: 1 });
});
