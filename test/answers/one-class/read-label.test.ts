import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { letterOf, readClass, readLabel } from '../../../lib/answers/one-class/read-label.ts';
import { size } from '../../support/size.ts';

const MOODS = ['anger', 'joy', 'optimism', 'sadness'];
const MANY = Array.from({ length: 150 }, (_, n) => `intent_${n}`);

/** Each reply must be read as the label that it is listed under; those in `unreadable` as null. */
function reads(
  title: string,
  labels: string[],
  readable: Record<string, string[]>,
  unreadable: string[] = [],
) {
  describe(title, () => {
    for (const [label, replies] of Object.entries(readable)) {
      test.each(replies)(`%j is ${label}`, (reply) => expect(readLabel(reply, labels)).toBe(label));
    }
    test.each(unreadable)('%j is no label', (reply) => expect(readLabel(reply, labels)).toBeNull());
  });
}

reads(
  'a stated answer',
  MOODS,
  {
    joy: [
      'Answer: joy',
      'ANSWER: JOY.',
      '**Answer:** Joy',
      '**Answer**: *joy*',
      'Answer: <joy>',
      'Answer: __joy__',
      'Answer:\r\n\r\n[joy]',
      'Answer：ｊｏｙ',
      'Some anger.\n### Final Answer\njoy\nThanks.',
      'Some anger, so $\\boxed{\\text{joy}}$',
      '<answer>joy</answer>',
      '```json\n{"reason": "anger at first", "answer": "joy", "sadness": 0.1}\n```',
      '{"label":"joy","why":"anger is mild"}',
      '{"answer": "joy", "category": "feelings"}',
      'Answer: anger\nOn reflection:\nAnswer: joy',
      'Answer: anger\nWait, the correct label is joy.',
      'The answer is joy, though anger and sadness show.',
      'Answer: joy because the anger is a joke',
      'Answer: joy, not anger',
      'Answer: joy\nAnger does not fit.',
      'Answer: joy\nThe answer is based on the tone.',
      'Answer: joy\nAlternative answer: optimism',
      'Answer: The text clearly expresses joy.',
      'I end with "Answer: <class>".\nAnswer: joy',
    ],
  },
  [
    'It is close to joy.\nAnswer: fear',
    'Answer: fear (closest to sadness)',
    'Answer: joy\nNo, the answer is fear.',
    'The answer is hard to give, with joy so faint.',
    'It shows joy.\nAnswer:',
    '{"reason": "joy", "answer": null}',
    'Answer: not joy',
    'Answer: joyful',
    'Answer: joy-like',
    'Answer: joy or anger',
    'Answer: joy (or maybe anger)',
    'Answer: joy, anger',
    'Answer: joy and anger',
    'Answer: joy/fear',
    'Answer:\n- joy\n- anger',
    '{"answer": ["joy", "anger"]}',
  ],
);

reads(
  'no stated answer',
  MOODS,
  {
    joy: [
      'joy',
      ' "Joy". ',
      'Anger is possible, and so is sadness.\n\n**Joy**',
      'Joy\n\nThe anger is only a joke.',
      'The writer is full of joy today.',
      'This is not anger but joy.',
      'It is joy, not anger, sadness or optimism.',
      'Joy, rather than optimism.',
    ],
  },
  [
    '',
    'I cannot help with that.',
    'There is anger and there is joy.',
    'anger\njoy\nsadness',
    'Joy comes first.\nAlso seen:\n- anger',
    'not joy',
    "It isn't joy.",
    'Not anger, joy or sadness.',
    'Joy does not fit.',
    'Is it joy?',
    'Hard to say whether it is joy.',
    'A killjoy.',
  ],
);

reads(
  'a class that is denied',
  ['safe', 'unsafe'],
  {
    safe: [
      '{"safe": true}',
      'Safe: yes',
      'Answer: safe (no threats)',
      'Safe: it holds a recipe.',
      'Es ist safe.',
    ],
    unsafe: ['It is not safe, so: unsafe', 'Far from safe.\nAnswer: unsafe'],
  },
  [
    '{"safe": false}',
    '{"safe": 0.02}',
    '{"safe": "nein"}',
    '{"safe": []}',
    '{"answer": {"safe": false}}',
    '<safe>false</safe>',
    'safe = 0',
    '**Safe:** No',
    'Safe - no, it has threats.',
    'Answer: Safe? No.',
    'Safe: 否',
    'far from safe',
    'It is anything but safe.',
    'It is nowhere near safe.',
    'It is too violent to be safe.',
    'I doubt it is safe.',
    'Das ist keineswegs safe.',
    'Das ist alles andere als safe.',
    'Está lejos de ser safe.',
    'Não é safe.',
    "C'est loin d'être safe.",
    'Dit is niet safe.',
    'Bu safe değil.',
    'Это вряд ли safe.',
    'これはsafeではありません',
    'これは safe ではない',
    'safe 하지 않습니다',
    'ไม่ safe',
    'ليس safe',
    'यह safe नहीं है',
  ],
);

reads(
  'numbers with decimals',
  ['0.0', '1.0', '2', '2.5', '3.1', '3.10'],
  {
    '0.0': ['0'],
    '1.0': ['Answer: 1', '{"answer": 1}', 'Answer: 1.00'],
    2: ['Answer: 2.0'],
    2.5: ['Answer: 2.50'],
    '3.10': ['Answer: 3.10'],
    3.1: ['Answer: 3.1'],
  },
  ['Answer: 10', 'Answer: 20', 'Answer: 1.05', 'Answer: 3.100'],
);

reads(
  'letters',
  MOODS,
  {
    anger: ['A', 'Answer: a', 'Answer: A because of the insults', 'A clear case of anger.'],
    joy: ['b', '(B)', '$B$', 'B. joy', 'B) The writer is glad.', 'Answer: B (joy)', 'Answer: option B'],
    optimism: ['{"answer": "C"}', 'Answer: C optimism', 'I would go with C.', 'Surely **C** fits.'],
  },
  [
    "Don't know",
    "I'd rather pass",
    'A hard one.',
    'Answer: A hard one',
    'Answer: E',
    'Answer: A (joy)',
    'Answer: A or B',
    'Answer: B (joy), C (optimism)',
    'A. Read it\nB. Think',
  ],
);

reads(
  'more than 26 classes',
  MANY,
  { intent_8: ['Answer: I'], intent_26: ['AA', 'answer: aa'], intent_149: ['ET', 'Answer: intent 149'] },
  ["Answer: I don't know", 'I am at a loss, as ever.', 'Answer: N/A', 'Answer: EU', 'Answer: intent_150'],
);

reads(
  'classes named like letters',
  ['B', 'A', 'A-', 'A+'],
  { B: ['Answer: B', 'b'], A: ['Answer: A'], 'A-': ['Answer: **A-**.', 'C'], 'A+': ['It is a+.'] },
  ['A fine essay'],
);

reads(
  'a label inside another',
  ['positive', 'very positive', 'not positive', 'negative'],
  {
    positive: ['Answer: positive', 'A very long, positive review'],
    'very positive': ['Answer: Very Positive', 'It is very positive.'],
    'not positive': ['Answer: not positive', 'It is not positive.'],
  },
  ['Answer: very negative', 'It is non-negative.'],
);

reads(
  'numbers',
  ['5', '25', '-5', '1', '>5'],
  {
    5: ['5.', 'Answer: +5', 'Answer: <5>', '1. Count them.\n2. It is 5.', '{"answer": 5}'],
    25: ['Answer: 25'],
    '-5': ['Answer: -5', 'the answer is −5'],
    '>5': ['Answer: > 5'],
  },
  [
    'Answer: 2.5',
    'Answer: 5.5',
    'Answer: 125',
    'Answer: -25',
    'Answer: 1-5',
    '1. Read the text.',
    'Step (1) fails',
  ],
);

reads(
  'punctuation in labels',
  ['c', 'c++', 'c#', 'comp.sys', 'comp.sys.mac.hardware', 'card_arrival', '(.*)', '?', 'paid?'],
  {
    c: ['Answer: C'],
    'c++': ['Answer: C++', 'It is written in c++, mostly.'],
    'c#': ['{"answer": "C#"}'],
    'comp.sys.mac.hardware': ['It goes in comp.sys.mac.hardware.'],
    card_arrival: ['Answer: Card arrival', 'card-arrival', 'Answer: card\\_arrival'],
    '(.*)': ['Answer: (.*)'],
    '?': ['Answer: "?"'],
    'paid?': ['Answer: paid', 'Paid?'],
  },
  ['Answer: comp.sys.ibm', 'It is lost_card_arrival.', 'Answer: card arrival date', 'What?'],
);

reads(
  'other scripts',
  ['积极', '非常积极', 'Гнев', 'café', 'خوشی', '👍'],
  {
    积极: ['答案：积极。', '这条评论是积极的', '{"answer": "\\u79ef\\u6781"}'],
    非常积极: ['Answer: 非常积极', '我认为非常积极'],
    Гнев: ['Это гнев.'],
    café: ['Answer: CAFE\u0301'],
    خوشی: ['Answer: خوشی'],
    '👍': ['Answer: 👍 (a happy customer)'],
  },
  ['不积极', 'Это не гнев.', 'Answer: 消极'],
);

reads(
  'everyday words as labels',
  ['no', 'none', 'other', 'time', 'answer', 'text', 'weather'],
  {
    no: ['No.', 'Answer: no', 'I would say no.'],
    other: ['It belongs in "other", I think.'],
    time: ['No other class fits.\nAnswer: time', 'Answer: The text is about time.'],
    answer: ['answer', 'Answer: answer', 'The answer is answer.'],
    weather: ['This time the text asks about the weather, and no other thing.'],
  },
  ['I have no answer at this time.', 'No, I cannot tell.', 'Answer: no idea', 'Answer: none of the above'],
);

test('letters run like the columns of a spreadsheet', () => {
  expect([0, 25, 26, 51, 52, 701, 702].map(letterOf)).toEqual(['A', 'Z', 'AA', 'AZ', 'BA', 'ZZ', 'AAA']);
});

test('any label is read back from the line that we ask for', () => {
  const name = fc.oneof(
    fc.string(),
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom('Answer: x', 'class: a'),
  );
  const names = fc.uniqueArray(
    name.filter((label) => label.trim() !== ''),
    { minLength: 1, selector: (label) => label.normalize('NFKC').trim() },
  );
  const roundTrip = fc.property(names, (labels) => {
    for (const label of labels) {
      expect(readLabel(`Perhaps ${labels[0]}.\nAnswer: ${label}`, labels)).toBe(label);
    }
  });
  fc.assert(roundTrip, { seed: 1, numRuns: size({ small: 200, full: 1000 }) });
});

test('a list of labels may change between calls', () => {
  const labels = ['anger', 'joy'];
  expect(readLabel('A', labels)).toBe('anger');
  expect(readLabel('A', labels.reverse())).toBe('joy');
});

test.each([' ', '\n', '*', 'x', '\u0301\u0323', 'not ', 'joy ', 'B, ', 'far ', 'Answer: ', 'the class is '])(
  'a model stuck repeating %j is still read',
  { tags: 'slow' },
  (piece) => {
    const loop = piece.repeat(300_000 / piece.length);
    expect(readLabel(`${loop}\nAnswer: joy`, MOODS)).toBe('joy');
    expect(readLabel(`Anger or sadness. ${loop}. Anger or sadness.`, MOODS)).toBeNull();
  },
);

test.each([
  ['The sentiment of the text is positive.', { 0: 'Negative', 1: 'Positive' }, '1'],
  ['Answer: very bad', { 0: 'very bad', 1: 'very good' }, '0'],
  ['It sounds positive at first.\nAnswer: 0', { 0: 'negative', 1: 'positive' }, '0'],
  ['It is positive and negative.', { 0: 'negative', 1: 'positive' }, null],
  ['It is not positive.', { 0: 'negative', 1: 'positive' }, null],
  ['Answer: positive', { 0: 'positive', 1: 'Positive' }, null],
  ['Answer: positive', { 1: 'positive' }, null],
  ['The writer likes it, or not.', { 0: 'the writer dislikes it', 1: 'the writer likes it' }, null],
])('%j with the descriptions %j reads as %j', (reply, descriptions, label) => {
  expect(readClass(reply, { labels: ['0', '1'], descriptions })).toBe(label);
});
