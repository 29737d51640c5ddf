import type { ProblemName } from '../../../lwt/problems/problem.ts';
import { example, type Module } from './modules.ts';

/** `places` is how many digits of a long sum the second part stands for. */
export const mergeQuery = (first: string, second: string, places?: number): string =>
  `First: ${first}\nSecond: ${second}${places === undefined ? '' : `\nPlaces: ${places}`}`;

/** For joining the answers to two neighbouring parts. */
export const MERGE: Record<ProblemName, Module> = {
  reviews: {
    instruction: 'Add the two counts. The answer is one number.',
    examples: [example(mergeQuery('4', '7'), ['4+7 = 11'], '11')],
  },
  keywords: {
    instruction:
      'Join the two lists, the first before the second, keeping repeats. The answer is a JSON array.',
    examples: [
      example(
        mergeQuery('["Cuba", "Malta"]', '["Malta", "Laos", "Cuba"]'),
        ['The lists hold 2 and 3 names, so the result holds 5.'],
        '["Cuba", "Malta", "Malta", "Laos", "Cuba"]',
      ),
    ],
  },
  sorting: {
    instruction: 'Merge the two sorted lists into one sorted list, keeping repeats. The answer is an array.',
    examples: [
      example(
        mergeQuery('[0, 2, 2, 7, 9]', '[1, 2, 7, 7, 8]'),
        ['Group equal digits: [0], [1], [2, 2, 2], [7, 7, 7], [8], [9]'],
        '[0, 1, 2, 2, 2, 7, 7, 7, 8, 9]',
      ),
    ],
  },
  intersection: {
    instruction: 'List the numbers that are in either list. The answer is an array, [] if there is none.',
    examples: [
      example(
        mergeQuery('[8, 12]', '[3, 26, 41]'),
        ['The lists hold 2 and 3 numbers and share none, so the result holds 5.'],
        '[8, 12, 3, 26, 41]',
      ),
    ],
  },
  // Scoring rounds the final value, as it does for every method.
  arithmetic: {
    instruction: 'Add the two values, minding their signs. The answer is one number, to six decimals.',
    examples: [example(mergeQuery('14.5', '-3.285714'), ['14.5-3.285714 = 11.214286'], '11.214286')],
  },
  'large-digits': {
    instruction:
      'A long sum was done in two blocks. Write as many zeros after the first number as there are places, then add the second. The answer is one number, with every digit.',
    examples: [
      example(
        mergeQuery('7803', '14585', 4),
        ['The second has more than 4 digits, so 1 carries into the first: 78030000+14585 = 78044585'],
        '78044585',
      ),
      example(
        mergeQuery('1291', '62', 3),
        ['The second fills 3 places as 062, and nothing carries: 1291000+62 = 1291062'],
        '1291062',
      ),
    ],
  },
};
