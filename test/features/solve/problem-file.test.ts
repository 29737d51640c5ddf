import { expect, test } from 'vitest';
import { readProblems } from '../../../lib/features/solve/problem-file.ts';
import { refusal, save } from '../../files/files.ts';

const read = (file, content, name?, options?) => readProblems(save(file, content), name, options);

test.each([
  ['a.csv', 'query,answer\n1+2,3\n2+2,4\n'],
  ['a.csv', 'Expected,ID,Question\n3,a,1+2\n4,b,2+2\n'],
  ['a.csv', '0,1+2,3\r\n1,2+2,4\r\n'],
  ['a.csv', '0,1+2,3,10,20\n1,2+2,4,11,21\n'],
  ['a.tsv', '1+2\t3\n2+2\t4\n'],
  ['a.jsonl', '{"query":"1+2","answer":3}\n{"query":"2+2","answer":4}\n'],
])('reads %s: %j', async (file, content) => {
  expect((await read(file, content, 'arithmetic')).problems).toEqual([
    { query: '1+2', answer: '3' },
    { query: '2+2', answer: '4' },
  ]);
});

test('leaves out a query with no answer', async () => {
  expect(await read('a.csv', 'query,answer\n1+2,\n2+2,4\n', 'arithmetic')).toEqual({
    problems: [{ query: '2+2', answer: '4' }],
    notes: ['Left out 1 row with no answer.'],
    table: expect.objectContaining({ count: 2 }),
    textColumns: ['query'],
    labelColumn: 'answer',
  });
});

test('joins two sets into one query', async () => {
  const { problems } = await read(
    'a.csv',
    'ID,SET1,SET2,INTERSECTION\n0,"[1, 2]","[2, 3]",[2]\n',
    'intersection',
  );
  expect(problems).toEqual([{ query: '[1, 2] [2, 3]', answer: '[2]' }]);
});

test('keeps JSON lists and long numbers whole', async () => {
  const long = '123456789012345678901234567890123';
  const { problems } = await read('a.jsonl', `{"query":[2,1],"answer":[]}\n{"query":"x","answer":${long}}\n`);
  expect(problems).toEqual([
    { query: '[2,1]', answer: '[]' },
    { query: 'x', answer: long },
  ]);
});

test('takes the columns it is given, and reports repeats', async () => {
  const options = { textColumns: ['city'], labelColumn: '2' };
  const { problems, notes } = await read('a.csv', 'city,land\nLima,Peru\nLima,Peru\n', undefined, options);
  expect(problems[0]).toEqual({ query: 'Lima', answer: 'Peru' });
  expect(notes).toContain('Kept 1 row with the same query as an earlier one.');
});

test.each([
  ['query,note\n1+2,x\n', 'no_answer_column', /--label-column/],
  ['sum,answer\n1+2,3\n', 'no_query_column', /--text-column/],
  ['0,[1],[2],[]\n1,[3],[3],[3]\n', 'no_answer_column', /cannot tell/],
  ['query,answer\n1+2,\n2+2,\n', 'missing_answer', /every row/],
  ['query,answer\n1+2,3\n,4\n', 'missing_query', /line 3/],
  ['query,answer\n1+2,three\n', 'invalid_answer', /line 2: "three"/],
])('refuses %j', async (content, code, message) => {
  await expect(read('a.csv', content, 'arithmetic')).rejects.toMatchObject(refusal(code, message));
});
