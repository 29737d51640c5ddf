import { expect, test } from 'vitest';
import { Confusion } from '../../lib/stats/confusion.ts';

test('scores a case worked by hand', () => {
  const confusion = new Confusion(['cat', 'dog', 'fox', 'unused']);
  confusion.add('cat', 'cat');
  confusion.add('cat', 'cat');
  confusion.add('cat', 'dog');
  confusion.add('cat', null);
  confusion.add('dog', 'dog');
  confusion.add('dog', 'fox');

  expect(confusion.scores()).toEqual({
    accuracy: 3 / 6,
    // The fox was predicted, so it counts; the unused class and the null do not.
    macroF1: (2 / 3 + 1 / 2 + 0) / 3,
    classes: [
      { label: 'cat', precision: 1, recall: 1 / 2, f1: 2 / 3, support: 4 },
      { label: 'dog', precision: 1 / 2, recall: 1 / 2, f1: 1 / 2, support: 2 },
      { label: 'fox', precision: 0, recall: 0, f1: 0, support: 0 },
      { label: 'unused', precision: 0, recall: 0, f1: 0, support: 0 },
    ],
    confusion: {
      labels: ['cat', 'dog', 'fox', 'unused'],
      counts: [
        [2, 1, 0, 0, 1],
        [0, 1, 1, 0, 0],
        [0, 0, 0, 0, 0],
        [0, 0, 0, 0, 0],
      ],
    },
  });
});

test('a new label becomes a class, whatever its name, and "no prediction" stays the last column', () => {
  const confusion = new Confusion(['null']);
  confusion.add('null', null);
  const earlier = confusion.scores();
  confusion.add('__proto__', 'null');

  expect(confusion.scores().confusion).toEqual({
    labels: ['null', '__proto__'],
    counts: [
      [0, 0, 1],
      [1, 0, 0],
    ],
  });
  expect(earlier.confusion).toEqual({ labels: ['null'], counts: [[0, 1]] });
});

test('no rows score 0, not NaN', () => {
  expect(new Confusion(['cat']).scores()).toMatchObject({ accuracy: 0, macroF1: 0 });
});
