import { expect, it } from 'vitest';
import { isRight } from '../../../lib/lwt/problems/score.ts';
import { hasSameTags, looksLikeTags } from '../../../lib/lwt/problems/tags.ts';

it.each([
  ['["urgent", "Refund", "billing"]', 'billing; refund; urgent', true],
  ['Answer: b, a', '["a", "b"]', true],
  ['None', '[]', true],
  ['["a", "b", "c"]', 'a|b', false],
  ['["a"]', 'a, b', false],
])('tags %s for %s: %s', (output, answer, right) => {
  expect(hasSameTags(output, answer)).toBe(right);
});

it.each([
  ['{"n":"1200","paid":"yes"}', '{"paid": true, "n": 1200.0}', true],
  ['[{"n":"1"},{"n":"2"}]', '[{"n": 1}, {"n": 2}]', true],
  ['{"n":"1200"}', '{"paid": true, "n": 1200}', false],
  ['Yes, it does.', 'yes', true],
  ['No, it does not.', 'yes', false],
])('%s for %s: %s', (output, answer, right) => {
  expect(isRight(undefined, output, answer)).toBe(right);
});

it.each([
  ['Tag the message.', 'Where is my order?', ['a, b', 'b', 'b, a'], true],
  ['Rank the teams.', 'A beat B.', ['a, b', 'b, a'], false],
  ['Answer.', 'b, a', ['a, b', 'a, b'], false],
  ['Answer.', 'q', ['[1, 2]', '[2, 1]'], false],
  ['Answer.', 'q', ['a, b', 'c, d'], false],
])('under "%s", "%s" with %j looks like tags: %s', (task, query, answers, expected) => {
  expect(
    looksLikeTags(
      answers.map((answer) => ({ query, answer })),
      task,
    ),
  ).toBe(expected);
});
