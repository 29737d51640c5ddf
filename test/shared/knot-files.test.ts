import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { BASELINES } from '../../lib/features/experiment/baselines/baseline.ts';
import { runBaseline } from '../../lib/features/experiment/baselines/run.ts';
import { split } from '../../lib/features/experiment/baselines/split.ts';
import { readProblems } from '../../lib/features/solve/problem-file.ts';
import { readList } from '../../lib/lwt/list.ts';
import { isRight } from '../../lib/lwt/problems/score.ts';
import { solverReply } from '../support/fake-solver.ts';

const read = (file, name) =>
  readProblems(fileURLToPath(new URL(`../../../shared/data/knot/${file}.csv`, import.meta.url)), name);

const files = (folder, name, sizes = [8, 16, 32]) => sizes.map((size) => [`${folder}/${size}`, name]);
const perfect = async ({ messages }) => ({ text: solverReply(messages), cutOff: false });

/** A value such as 0.125, which the files round whichever way floating point fell. */
const isHalfway = ({ query, answer }) =>
  Math.abs(Math.abs(new Function(`return ${/^[-+*/\d]+$/.exec(query)}`)() - answer) - 0.005) < 1e-9;

test.each([
  ...['addition', 'add_mul', 'arithmetic'].flatMap((folder) => files(folder, 'arithmetic')),
  ...files('large_digit', 'large-digits'),
  ...files('sorting', 'sorting', [16, 32, 64]),
  ...files('intersection', 'intersection', [32, 64, 128]),
])('%s loads, and a perfect student gets its answers by every baseline', async (file, name) => {
  const { problems } = await read(file, name);
  expect(problems).toHaveLength(100);
  for (const { query, answer } of problems.filter((row) => name !== 'arithmetic' || !isHalfway(row))) {
    for (const method of BASELINES) {
      const output = await runBaseline(method, name, query, perfect);
      expect(isRight(name, output, answer), `${method}: ${query} gave ${output}`).toBe(true);
    }
  }
});

test('15 arithmetic rows lie halfway between two answers', async () => {
  const counts = [];
  for (const [file, name] of files('arithmetic', 'arithmetic')) {
    counts.push((await read(file, name)).problems.filter(isHalfway).length);
  }
  expect(counts).toEqual([6, 3, 6]);
});

test('review.csv loads as lists of ten, which split with no review changed', async () => {
  const { problems } = await read('review', 'reviews');
  expect(problems).toHaveLength(100);
  for (const { query, answer } of problems) {
    expect(answer).toMatch(/^(?:\d|10)$/);
    expect(readList(query)).toHaveLength(10);
    expect(split('reviews', query).parts.flatMap((part) => JSON.parse(part))).toEqual(readList(query));
  }
});

test('keyword.csv loads, and its articles split with no word lost', async () => {
  const { problems, notes } = await read('keyword', 'keywords');
  expect(problems).toHaveLength(100);
  expect(notes).toContain('Kept 4 rows with the same query as an earlier one.');
  for (const { query, answer } of problems) {
    expect(isRight('keywords', JSON.stringify(answer.slice(1, -1).split(', ')), answer)).toBe(true);
    expect(split('keywords', query).parts.join('').replace(/\s/g, '')).toBe(query.replace(/\s/g, ''));
  }
});
