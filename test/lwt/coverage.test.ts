import { expect, it } from 'vitest';
import { unreadItems } from '../../lib/lwt/coverage.ts';
import { parseScript } from '../../lib/lwt/parse.ts';

const FIVE = '[a, b, c, d, e]';

/** One step for each of the selectors, reading the output of step 0. `*` reads it whole. */
function unread(output, selectors, extra = '') {
  const steps = selectors
    .split(' ')
    .map((selector, i) => `(${i + 1})=LLM("{(0)}${selector.replace('*', '')}")`);
  const script = parseScript(['(0)=LLM("list")', ...steps, extra].join('\n'));
  return unreadItems(script, { inputs: {}, outputs: new Map([[0, output]]) });
}

it.each([
  [FIVE, '[0] [1]', [2, 3, 4]],
  [FIVE, '[0] [1] [2] [3] *', [4]],
  [FIVE, '[-1] [-2] [-3]', [0, 1]],
  [FIVE, '[1] [2] [3] [4]', [0]],
  [FIVE, '[0] [1] [3] [4]', [2]],
  [FIVE, '[0:2] [2:4]', [4]],
  ['[1234, 5]', '[0][-1] [0][-2] [0][-3] [1]', [0]],
])('reports %s read as %s', (output, selectors, expected) => {
  expect(unread(output, selectors).map((report) => report.unread)).toEqual([expected]);
});

it.each([
  [FIVE, '[0] [1] [2] [3] [-1]'],
  [FIVE, '[0] [1:]'],
  [FIVE, '[1] [2:]'],
  ['["Who came twice?", a, b]', '[1] [2]'],
  [FIVE, '[0] [0]'],
  [FIVE, '[0] [-1]'],
  [FIVE, '[1] [3]'],
  [FIVE, '[:3]'],
  [FIVE, '[0] [1] *'],
  ['[a, b]', '[-1]'],
  ['123', '[-1] [-2]'],
  ['[1, +, 2, *, 3]', '[0] [2] [4]'],
  ['That is not a list at all.', '[0] [1]'],
])('is content with %s read as %s', (output, selectors) => {
  expect(unread(output, selectors)).toEqual([]);
});

it('is content when an EACH covers the list', () => {
  expect(unread(FIVE, '[0] [1] [2]', '(9)=EACH({(0)}, "{(item)}")')).toEqual([]);
});

it.each([
  'LLM("List the customers by their total, highest first: {(x)}")',
  'LLM("Sort {(x)}")',
  'SORT({(x)})',
])('is content when only the top is read of %s', (sorting) => {
  const script = parseScript(`(0)=${sorting}\n(1)=LLM("{(0)}[0], {(0)}[1] and {(0)}[2]")`);
  expect(unreadItems(script, { inputs: {}, outputs: new Map([[0, FIVE]]) })).toEqual([]);
});

it('reports an input, under the last step that reads it', () => {
  const script = parseScript('(4)=LLM("{(x)}[0]")\n(5)=LLM("{(x)}[1]")');
  expect(unreadItems(script, { inputs: { x: 'a, b, c' }, outputs: new Map() })).toEqual([
    {
      step: 5,
      length: 3,
      unread: [2],
      message: '{(x)} has 3 items, but no step reads [2]. Read every one, or use EACH.',
    },
  ]);
});
