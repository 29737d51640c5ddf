import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openTable } from '../../lib/files/table.ts';
import { size } from '../support/size.ts';
import { collect, pairsOf, refusal, save, valuesOf } from './files.ts';

const PAIRS = [
  ['A "good" one, ]} \\', 'pos'],
  ['A bad one', 'neg'],
  ['Another bad one', 'neg'],
];
const ROWS = PAIRS.map(([text, label]) => ({ text, label }));
const pretty = (value) => JSON.stringify(value, null, 2);
const lines = (values) => values.map((value) => JSON.stringify(value)).join('\n');
const column = (index) => PAIRS.map((pair) => pair[index]);

test.each([
  ['lines', lines(ROWS)],
  ['lines with blanks and CRLF', `\ufeff${lines(ROWS).replaceAll('\n', '\r\n\r\n')}`],
  ['a list', pretty(ROWS)],
  ['a list with a comma after its last row', pretty(ROWS).replace(/\n]$/, ',\n]')],
  ['a minified list', JSON.stringify(ROWS)],
  ['indented objects in a row', ROWS.map(pretty).join('\n')],
  ['a wrapped list', pretty({ version: 1, tags: ['x'], info: { of: [{}] }, data: ROWS })],
  ['columns', pretty({ text: column(0), label: column(1) })],
  ["pandas' columns", pretty({ text: { ...column(0) }, label: { ...column(1) } })],
  ['rows under ids', pretty({ ...ROWS })],
])('%s read the same under any extension', async (_, content) => {
  for (const name of ['a.json', 'a.jsonl', 'a.txt'])
    expect(await pairsOf(save(name, content))).toEqual(PAIRS);
});

test('lists of cells read as a table without a header', async () => {
  expect(await pairsOf(save('a.json', JSON.stringify(PAIRS)))).toEqual(PAIRS);
  expect(await pairsOf(save('a.jsonl', lines(PAIRS)))).toEqual(PAIRS);
});

test('one of several splits is named after #', async () => {
  const path = save('a#1.json', pretty({ train: PAIRS, test: PAIRS.slice(1) }));
  await expect(openTable(path)).rejects.toMatchObject(refusal('ambiguous_part', /a#1\.json#train/));
  await expect(openTable(`${path}#dev`)).rejects.toMatchObject(refusal('unknown_part', /"train", "test"/));
  expect(await pairsOf(`${path}#test`)).toEqual(PAIRS.slice(1));
});

test('types and long digits are kept, and a late key is a column', async () => {
  const content =
    '{"id":12345678901234567890,"s":"NaN 12345678901234567890"}\n{"id":1.5,"more":[true,NaN,1e999]}';
  const table = await openTable(save('a.jsonl', content));
  expect(table.columns).toEqual(['id', 's', 'more']);
  expect(await collect(table.rows())).toEqual([
    { line: 1, values: { id: '12345678901234567890', s: 'NaN 12345678901234567890' } },
    { line: 2, values: { id: 1.5, more: [true, null, '1e999'] } },
  ]);
});

test('a byte-order mark inside a text is kept', async () => {
  const rows = [{ text: '\ufeffa\n\ufeffb' }];
  expect(await valuesOf(save('a.json', pretty(rows)))).toEqual(rows);
});

test('long digits and NaN are read in a document too, wherever a read ends', async () => {
  const row = '{"id":12345678901234567890,"s":"NaN, \\"NaN","n":NaN}';
  expect(await valuesOf(save('a.json', `[${Array(9000).fill(row)}]`))).toEqual(
    Array(9000).fill({ id: '12345678901234567890', s: 'NaN, "NaN', n: null }),
  );
});

test.each([
  ['a.jsonl', '{"a":1}\n\n{"a":}\n', 'invalid_json', /line 3/],
  ['a.jsonl', '{"a":1\n{"a":2}\n', 'invalid_json', /line 1/],
  ['a.jsonl', '{"a":1}\n[1]\n', 'ragged_row', /line 2/],
  ['a.json', '[\n{"a":1},\n{"a":2\n"b":3}]', 'invalid_json', /line 4/],
  ['a.json', '[\n{"a":1},\n{"a":2}', 'invalid_json', /ends too early/],
  ['a.json', '[\n{"a":1}\n]\n[{"a":2}]', 'invalid_json', /line 4/],
  ['a.json', '{"text":["a","b"],"label":["x"]}', 'ragged_row', /differ in length/],
  ['a.json', '[]', 'no_rows', /no rows/],
  ['a.json', '['.repeat(100_000), 'too_deep', /64/],
  ['a.jsonl', `{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}`, 'too_deep', /64/],
  ['a.json', `[{"a":"${'x'.repeat(2_100_000)}"}]`, 'row_too_long', /2,000,000/],
])('refuses faulty file %#', async (name, content, code, message) => {
  await expect(openTable(save(name, content))).rejects.toMatchObject(refusal(code, message));
});

test('a streamed list equals the parsed one', { tags: 'slow' }, async () => {
  // Longer integers are kept as text on purpose.
  const more = fc
    .jsonValue({ maxDepth: 3 })
    .filter((value) => !/(?<![.\d])\d{16}/.test(JSON.stringify(value)));
  const rows = fc.array(fc.record({ text: fc.string(), more }), {
    minLength: 1,
  });
  await fc.assert(
    fc.asyncProperty(rows, fc.nat(2), async (values, indent) => {
      const content = JSON.stringify(values, null, indent);
      expect(await valuesOf(save('a.json', content))).toEqual(JSON.parse(content));
    }),
    { seed: 1, numRuns: size({ small: 25, full: 100 }) },
  );
  const many = Array.from({ length: 5000 }, () => ROWS).flat();
  expect(await valuesOf(save('a.json', pretty({ many })))).toEqual(many);
});
