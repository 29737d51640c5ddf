import type { ProblemName } from '../../../lwt/problems/problem.ts';

export interface WorkedExample {
  query: string;
  working: string;
  answer: string;
}

/** All that a prompt says about one kind of question. */
export interface Module {
  instruction: string;
  examples: WorkedExample[];
}

export const example = (query: string, working: string[], answer: string): WorkedExample => ({
  query,
  working: working.join('\n'),
  answer,
});

const EVALUATE = 'Evaluate the arithmetic expression, doing * and / before + and -.';

const expressions = (first: string, second: string) => [
  example(
    '7+3*4-9/2+6*2/7-1',
    [
      'Products and quotients: 3*4 = 12, 9/2 = 4.5, 6*2 = 12, 12/7 = 1.714286',
      'Left to right: 7+12 = 19, 19-4.5 = 14.5, 14.5+1.714286 = 16.214286, 16.214286-1 = 15.214286',
    ],
    first,
  ),
  example(
    '2-8*3+5+4/3/2-6+9*1',
    [
      'Products and quotients: 8*3 = 24, 4/3 = 1.333333, 1.333333/2 = 0.666667, 9*1 = 9',
      'Left to right: 2-24 = -22, -22+5 = -17, -17+0.666667 = -16.333333, -16.333333-6 = -22.333333, -22.333333+9 = -13.333333',
    ],
    second,
  ),
];

/** For a whole query. No example shares a sentence with the generators. */
export const SOLVE: Record<ProblemName, Module> = {
  reviews: {
    instruction: 'Count the positive reviews in the list. The answer is one number.',
    examples: [
      example(
        '["Lovely bread and a warm welcome.", "Nice view, awful coffee. Never again.", "Not cheap, but superb.", "Rude staff and soggy chips."]',
        [
          'Review 1 praises the bread and the welcome: positive. Count 1.',
          'Review 2 says never again: negative. Count 1.',
          'Review 3 calls it superb despite the price: positive. Count 2.',
          'Review 4 complains of staff and food: negative. Count 2.',
        ],
        '2',
      ),
      example(
        '["I expected great things and got a stale bun.", "Superb noodles, quick service.", "Too loud to talk, and the soup was awful."]',
        [
          'Review 1 is disappointed: negative. Count 0.',
          'Review 2 praises food and service: positive. Count 1.',
          'Review 3 complains of noise and soup: negative. Count 1.',
        ],
        '1',
      ),
    ],
  },
  keywords: {
    instruction:
      'List every country that the text names, in order, once for each time it is named. The answer is a JSON array, [] if there is none.',
    examples: [
      example(
        'Mira flew from Cuba to Malta. The sea was calm. In Malta she met a cook from Laos who missed Cuba.',
        ['Sentence 1: Cuba, Malta', 'Sentence 2: none', 'Sentence 3: Malta, Laos, Cuba'],
        '["Cuba", "Malta", "Malta", "Laos", "Cuba"]',
      ),
      example(
        'Tea from Rwanda sells well in Paris. Buyers in the United Kingdom prefer it to tea from Malawi. Rwanda now exports across Africa.',
        [
          'Sentence 1: Rwanda (Paris is a city)',
          'Sentence 2: United Kingdom, Malawi',
          'Sentence 3: Rwanda (Africa is a continent)',
        ],
        '["Rwanda", "United Kingdom", "Malawi", "Rwanda"]',
      ),
    ],
  },
  sorting: {
    instruction: 'Sort the list of digits in ascending order, keeping repeats. The answer is an array.',
    examples: [
      example(
        '[4, 1, 8, 1, 0, 9, 4, 6, 2, 8, 4, 7]',
        [
          'Group equal digits: [0], [1, 1], [2], [4, 4, 4], [6], [7], [8, 8], [9]',
          'The groups hold 12 digits, as the list does.',
        ],
        '[0, 1, 1, 2, 4, 4, 4, 6, 7, 8, 8, 9]',
      ),
      example(
        '[5, 3, 9, 3, 7, 0, 5, 5, 2, 9, 6, 3, 0, 8, 1, 5]',
        [
          'Group equal digits: [0, 0], [1], [2], [3, 3, 3], [5, 5, 5, 5], [6], [7], [8], [9, 9]',
          'The groups hold 16 digits, as the list does.',
        ],
        '[0, 0, 1, 2, 3, 3, 3, 5, 5, 5, 5, 6, 7, 8, 9, 9]',
      ),
    ],
  },
  intersection: {
    instruction: 'List the numbers that are in both lists. The answer is an array, [] if there is none.',
    examples: [
      example(
        '[12, 5, 30, 8, 21, 17] [8, 3, 17, 25, 12, 2]',
        ['Is each number of the first list in the second?', '12 yes, 5 no, 30 no, 8 yes, 21 no, 17 yes'],
        '[12, 8, 17]',
      ),
      example(
        '[41, 7, 19, 0, 33, 26, 14, 58] [4, 26, 9, 53, 41, 10, 37, 18]',
        [
          'Is each number of the first list in the second?',
          '41 yes, 7 no, 19 no, 0 no, 33 no, 26 yes, 14 no, 58 no',
        ],
        '[41, 26]',
      ),
    ],
  },
  arithmetic: {
    instruction: `${EVALUATE} The answer is one number, rounded to two decimals at the end only.`,
    examples: expressions('15.21', '-13.33'),
  },
  'large-digits': {
    instruction: 'Add the two numbers. The answer is one number, with every digit.',
    examples: [
      example(
        '70486+58739',
        [
          'From the right, with the carry: 6+9+0 = 15, 8+3+1 = 12, 4+7+1 = 12, 0+8+1 = 9, 7+5+0 = 12',
          'The last carry, then the last digit of each sum, backwards: 1 2 9 2 2 5',
        ],
        '129225',
      ),
      example(
        '31950627+46083958',
        [
          'From the right, with the carry: 7+8+0 = 15, 2+5+1 = 8, 6+9+0 = 15, 0+3+1 = 4, 5+8+0 = 13, 9+0+1 = 10, 1+6+1 = 8, 3+4+0 = 7',
          'No carry is left. The last digit of each sum, backwards: 7 8 0 3 4 5 8 5',
        ],
        '78034585',
      ),
    ],
  },
};

/** For a part of a query. Rounding the parts of a sum to two decimals would spoil the total. */
export const SOLVE_PART: Record<ProblemName, Module> = {
  ...SOLVE,
  arithmetic: {
    instruction: `${EVALUATE} The answer is one number, to six decimals.`,
    examples: expressions('15.214286', '-13.333333'),
  },
};
