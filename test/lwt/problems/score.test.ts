import { expect, test } from 'vitest';
import { isRight, readAnswer } from '../../../lib/lwt/problems/score.ts';

const LONG = '184716205505480845126149629145117';

// A task, its right answer, outputs that state it, and outputs that do not.
const CASES = [
  [
    'sorting',
    '[1, 2, 2]',
    [
      '[1,2,2]',
      '["1","2","2"]',
      "['1', '2', '2']",
      '1, 2, 2',
      '```json\n[1, 2, 2]\n```',
      'Sorted: [1, 2, 2].',
    ],
    ['[1, 2]', '[2, 1, 2]', '[1, 2, 2', '[1, 2, 2] or [1, 2]', '[1, 2, 2]\n[2, 2, 1]', '[12, 2]', '122', ''],
  ],
  [
    'sorting',
    '[1, 2]',
    [
      '[2, 1] is unsorted.\n**Answer:** [1, 2]',
      'Answer:\n```\n[1, 2]\n```',
      '\\boxed{[1, 2]}',
      'Answer: **[1, 2]**',
    ],
    ['[1, 2]\nAnswer: [2, 1]', '<think>[1, 2]</think>[2, 1]', '<think>Answer: [1, 2]'],
  ],
  ['intersection', '[3, 11]', ['[11, 3]', '{11, 3}', '[3, 11, 3]'], ['[3]', '[3, 11, 4]', '[3, 1, 1]', '[]']],
  ['intersection', '[]', ['[]', '{}', 'Answer: none'], ['', '[0]', 'I do not know.']],
  [
    'keywords',
    '[Peru, United States, Peru]',
    [
      '["Peru","United States","Peru"]',
      'peru, the United States, Peru',
      '1. Peru\n2. United States\n3. Peru',
    ],
    ['[Peru, United States]', '[Peru, Peru, United States]'],
  ],
  [
    'reviews',
    '5',
    [
      '5',
      ' 5.\n',
      '**5**',
      'There are 5 positive reviews.',
      'So the answer is 5.',
      'Answer: 4\nFinal answer: 5',
    ],
    [
      '25',
      '-5',
      '5.5',
      '.5',
      '4 or 5',
      'Not 5',
      '5 negative reviews',
      'Answer: 5\nAnswer: 6',
      'Review 5 is good.',
    ],
  ],
  [
    'arithmetic',
    '47.0',
    [
      '47',
      '47.00',
      '46.996',
      '40 + 7 = 47',
      '$47$',
      '**Answer**: 47\nI hope that helps.',
      '```\nAnswer: 47\n```',
    ],
    ['47.01', '-47', '470', '4.7', '47 + 1 = 48', '47/2', '9'.repeat(2000)],
  ],
  ['arithmetic', '-1.78', ['-1.777778', '−1.78', 'Answer: \\(-1.78\\)'], ['1.78', '-1.77', '-1.8']],
  ['arithmetic', '0', ['-0.001', '-0', '0.00'], ['0.01', '']],
  [
    'large-digits',
    LONG,
    [LONG, `0${LONG}`, BigInt(LONG).toLocaleString('en-US'), `Answer: ${LONG}.`],
    [`${LONG.slice(0, -1)}8`, String(Number(LONG)), `${LONG}0`],
  ],
  [
    undefined,
    'New York',
    ['new  york', '"New York".', 'Hm.\nAnswer: New York'],
    ['York', 'Not New York', ''],
  ],
  [undefined, '12.5', ['12.50', 'Answer: 12.5'], ['12.504', '112.5', '12.5 or 13']],
  [undefined, '007', ['007'], ['7']],
  [undefined, '["a", 1]', ['[A, 1.0]', 'a, 1'], ['[1, "a"]', '["a"]']],
  [undefined, 'x = 5', ['X = 5'], ['y = 5']],
  [undefined, 'The answer is no', ['the answer is no'], ['yes']],
  [undefined, '*', ['*'], ['', '.']],
];

test.each(CASES)('%s, where the answer is %s', (name, answer, right, wrong) => {
  expect(right.filter((output) => !isRight(name, output, answer))).toEqual([]);
  expect(wrong.filter((output) => isRight(name, output, answer))).toEqual([]);
});

test('tells an unreadable reply from a wrong one, and two unreadable texts are no match', () => {
  expect(readAnswer('sorting', "Answer: ['2','1']")).toBe('[2, 1]');
  expect(readAnswer('sorting', 'Sorry.')).toBeUndefined();
  expect(isRight('sorting', 'Sorry.', 'Sorry.')).toBe(false);
});
