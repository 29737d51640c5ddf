import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../lib/lwt/limits.ts';
import { readList } from '../../lib/lwt/list.ts';
import { parseScript } from '../../lib/lwt/parse.ts';
import { printScript } from '../../lib/lwt/print.ts';
import { printFields, printItems, readFields } from '../../lib/lwt/structures.ts';
import { runInOrder, thrownBy } from './in-order.ts';

const SALES = JSON.stringify([
  { who: 'Ann', paid: 20.5, late: true },
  { who: 'Bo', paid: '$1,200', late: false },
  { who: 'ann', paid: 9, late: true },
]);

/** The last of some steps, which are parted by ` -> `. It must come out the same once it is printed. */
function output(steps, x, y = '') {
  const text = steps
    .split(' -> ')
    .map((step, i) => `(${i})=${step}`)
    .join('\n');
  const { answer } = runInOrder(text, { x, y });
  expect(parseScript(printScript(parseScript(text)))).toEqual(parseScript(text));
  return answer;
}

it.each([
  ['FILTER({(x)}, {(y)})', '[a, b, c]', '["Yes, it does.", "**No**", "true"]', '["a","c"]'],
  ['FILTER({(x)}, "{(item)} >= {(y)}")', '[9, 10, 100]', '10', '["10","100"]'],
  ['FILTER({(x)}, "{(item)} in {(y)}")', '[1.50, 2, Peru, 007]', '[peru, 1.5, 7]', '["1.50","Peru"]'],
  ['FILTER({(x)}, "{(item)} not in [\'a\', 2]")', '[a, 2, c]', '', '["c"]'],
  ['FILTER({(x)}, "{(item)} < \'2025-03-01\'")', '[2025-02-28, 2025-10-01]', '', '["2025-02-28"]'],
  ['FILTER({(x)}, "contains({(item)}, \'LEAK\')")', '["A leak.", "Fine."]', '', '["A leak."]'],
  ['FILTER({(x)}, "{(item)}[late] and not {(item)}[paid] < 10") -> JOIN({(0)}[who])', SALES, '', 'Ann'],
  [
    'FILTER({(x)}, "{(item)}[late] = \'no\' or {(item)}[paid] == 9") -> JOIN({(0)}[who])',
    SALES,
    '',
    'Bo, ann',
  ],
  ['SORT({(x)})', '[10, 9, -1, 09.5]', '', '["-1","9","09.5","10"]'],
  ['SORT({(x)})', '[fig, Émile, dog]', '', '["dog","Émile","fig"]'],
  ['SORT({(x)}, order=alphabetical)', '[Room 9, Room 12]', '', '["Room 12","Room 9"]'],
  ['SORT({(x)}, {(y)}, order="descending")', '[a, b, c]', '[1, 2, 1]', '["b","a","c"]'],
  [
    'SORT({(x)}, {(item)}[paid]) -> TEXT("{(0)}[-1][who], of {(0)}[:2][who]")',
    SALES,
    '',
    'Bo, of ["ann","Ann"]',
  ],
  ['UNIQUE({(x)})', '[Peru, peru., 1.0, 1, 01]', '', '["Peru","1.0","01"]'],
  [
    'GROUP({(x)}, {(y)})',
    '[1, 2, 3]',
    '[a, b, A]',
    '[{"key":"a","items":["1","3"]},{"key":"b","items":["2"]}]',
  ],
  [
    `GROUP({(x)}, "{(item)}[who]") -> MAP({(0)}, "[{(item)}[key], sum({(item)}[items][paid]), count({(item)}[items])]")`,
    SALES,
    '',
    '[["Ann","29.5","2"],["Bo","1200","1"]]',
  ],
  ['GROUP({(x)}) -> FLATTEN({(0)}, {(0)}) -> JOIN({(1)}[key])', '[a, b, a]', '', 'a, b, a, b'],
  ['ZIP({(x)}, {(y)})', '[a, b]', '[1, 2]', '[["a","1"],["b","2"]]'],
  ['ZIP(model={(x)}, size={(y)})', '[a]', '[1]', '[{"model":"a","size":"1"}]'],
  ['MAP({(x)}, "{(item)} / sum({(x)})")', '[1, 3]', '', '["0.25","0.75"]'],
  ['MAP({(x)}, "{(previous)} + {(item)}")', '[0.1, 0.2, -1]', '', '["0.1","0.3","-0.7"]'],
  ['MAP({(x)}, "max(0, {(previous)} - {(item)})", start={(y)})', '[4, 9]', '10', '["6","0"]'],
  ['MAP({(x)}, "if({(item)} = 0, \'None\', 1 / {(item)})")', '[0, 4]', '', '["None","0.25"]'],
  ['MAP({(x)}, "\'Dear {(item)}[who]!\'")', SALES, '', '["Dear Ann!","Dear Bo!","Dear ann!"]'],
  ['MAP({(y)}, "lookup({(item)}, {(x)}[who], {(x)}[paid], 0)")', SALES, '[ANN, Cy]', '["20.5","0"]'],
  ['MAP({(x)}, "repeat({(item)}[0], {(item)}[1])") -> FLATTEN({(0)})', '[[a, 2], [b, 0]]', '', '["a","a"]'],
  ['CALC("days({(x)}, {(y)})")', '2024-02-28', '2024-03-01', '2'],
  ['IF("{(x)} > 10", "many: {(x)}", {(y)}[7])', '11', '[]', 'many: 11'],
  ['IF({(x)}, a, "")', 'No, it is not.', '', ''],
  ['TEXT("{(x)}[\'unit price\']")', "{'unit price': 007, 'b': 1}", '', '007'],
  ['SPLIT({(x)}, "paragraphs")', 'a\nb\r\n \r\nc\n\n\n\nd\n', '', '["a\\nb","c","d"]'],
  [
    'SPLIT({(x)}, "chunks", size=24, overlap=8)',
    'aa bb cc dd ee ff gg hh ii jj',
    '',
    '["aa bb cc dd ee ff gg hh","ff gg hh ii jj"]',
  ],
])('%s', (steps, x, y, expected) => {
  expect(output(steps, x, y)).toBe(expected);
});

describe('a reply is understood, or is a fault', () => {
  it.each([
    ['CALC("sum({(x)})")', '$2,400, $75', '2475'],
    ['CALC("sum({(x)})")', '[$2,400,$1,000,000.50]', '1002400.5'],
    ['CALC("sum({(x)})")', 'Total: 2,400', '2400'],
    ['CALC("sum({(x)})")', '2,400, 75', '2475'],
    ['CALC("sum({(x)})")', '[2,400,75]', '477'],
    ['SPLIT({(x)}, ",") -> CALC("sum({(0)})")', '$2,400, $75', '2475'],
    ['SPLIT({(x)}, ",") -> COUNT({(0)})', 'a,1,200,Hello, you', '5'],
    ['COUNT({(x)}, "yes")', '["Yes, it does.", "Answer: yes", "Yes!", "No, it does not.", "maybe"]', '3'],
    ['COUNT({(x)}, "Sudan")', '[Sudan, South Sudan]', '1'],
    ['COUNT({(x)})', '苹果，香蕉，橙子', '3'],
    ['COUNT({(x)})', '["苹果"、"香蕉"]', '2'],
    ['COUNT({(x)})', '["你好，世界"]', '1'],
  ])('%s of %s is %s', (steps, x, expected) => {
    expect(output(steps, x)).toBe(expected);
  });

  it.each([
    ['CALC("sum({(x)})")', '1,5, 2,5', 'bad_arithmetic'],
    ['CALC("sum({(x)})")', '$12,50', 'bad_arithmetic'],
    ['CALC({(x)})', '2025-10-11', 'bad_arithmetic'],
    ['COUNT({(x)}, "yes")', '["yes", "I think that it is."]', 'bad_value'],
    ['COUNT({(x)}, "yes")', '["yes", "No doubt about it"]', 'bad_value'],
    ['COUNT({(x)}, "yes")', '["yes", "Yes, or no."]', 'bad_value'],
    ['COUNT({(x)}, "yes")', '["Oui", "Non"]', 'bad_value'],
    ['COUNT({(x)}, "positive")', '["The review is positive."]', 'bad_value'],
    ['COUNT({(x)})', 'a; b; c', 'not_a_list'],
    ['COUNT({(x)})', 'None.', 'not_a_list'],
    ['SPLIT({(x)}, "paragraph")', 'a\n\nb', 'bad_value'],
    ['FILTER({(x)}, {(x)})', '[yes, maybe]', 'bad_value'],
    ['FILTER({(x)}, "[1]")', '[a]', 'invalid_script'],
    ['FILTER({(x)}, {(x)}[1:])', '[yes, no]', 'missing_item'],
    ['FILTER({(x)}, "{(item)} = 5")', '[About 5]', 'bad_value'],
    ['FILTER({(x)}, "{(item)} > 5")', '[many]', 'bad_value'],
    [`FILTER({(x)}, "{(item)} = 'positive'")`, '["It is positive."]', 'bad_value'],
    ['SORT({(x)})', '[9 km, 12 km]', 'bad_value'],
    ['SORT({(x)})', '[9, unknown]', 'bad_value'],
    ['ZIP({(x)}, {(x)}[1:])', '[a, b]', 'missing_item'],
    ['MAP({(x)}, {(item)}[cost])', SALES, 'missing_item'],
    ['MAP({(x)}, "lookup({(item)}, [1], [2])")', '[3]', 'missing_item'],
    ['CALC("days({(x)}, {(x)})")', '2025-02-30', 'bad_value'],
    ['IF({(x)}, a, b)', 'Perhaps.', 'bad_value'],
  ])('%s of %s fails with %s', (steps, x, code) => {
    expect(thrownBy(() => output(steps, x)).code).toBe(code);
  });
});

it.each(['1 = 1', "repeat('a', 3)", "' or 1 = 1 or '", '{(y)}', '{% 1 + 1 %}'])('never evaluates %s', (x) => {
  expect(output(`CALC("'{(x)}'")`, x, 'y')).toBe(x);
  expect(JSON.parse(output('MAP({(y)}, {(item)})', x, JSON.stringify([x])))).toEqual([x]);
  for (const step of ['CALC({(x)})', 'IF({(x)}, a, b)', 'FILTER({(y)}, {(x)})'])
    expect(thrownBy(() => output(step, x, '[a]')).step).toBe(0);
});

it.each(
  [
    [`MAP({(x)}, "${'{(item)} + '.repeat(500)}1")`, `[${'1,'.repeat(5000)}]`, 'operations'],
    ['MAP({(x)}, "contains({(x)}, {(item)})")', `[${'1,'.repeat(9000)}]`, 'reads more than'],
    [`MAP({(x)}, "'{(previous)}{(previous)}'")`, `[${'1,'.repeat(40)}]`, 'longer than'],
    ['MAP({(x)}, "{(previous)} * {(previous)}", start=2)', `[${'1,'.repeat(40)}]`, '500 digits'],
    ['CALC("repeat(repeat(1, {(x)}), {(x)})")', '9999', 'longer than'],
    [`CALC("repeat('', {(x)})")`, '9'.repeat(400), 'longer than'],
    [`CALC("${'not '.repeat(LIMITS.expressionDepth + 1)}yes")`, '', 'nests at most'],
  ].map(([step, x, message]) => ({ name: step.slice(0, 40), step, x, message })),
)('$name is stopped', ({ step, x, message }) => {
  expect(() => output(step, x)).toThrow(message);
});

it('intersects two lists of 3,000 within the limits', () => {
  const [x, y] = [2, 3].map((step) => JSON.stringify(Array.from({ length: 3000 }, (_, i) => i * step)));
  expect(output('FILTER({(x)}, "{(item)} in {(y)}") -> COUNT({(0)})', x, y)).toBe('1000');
});

const awkward = fc.string({ unit: fc.constantFrom(...'[]{}",:\'\\ \n1a，', '000', '$'), maxLength: 8 });

it('reads back any list or object that it wrote', () => {
  const value = fc.oneof(awkward, fc.json({ maxDepth: 2 }));
  fc.assert(
    fc.property(fc.array(value), value, value, (items, a, b) => {
      expect(readList(printItems(items))).toEqual(items);
      expect(
        readFields(
          printFields([
            ['a', a],
            ['b', b],
          ]),
        ),
      ).toEqual(new Map(Object.entries({ a, b })));
    }),
    { seed: 3, numRuns: Number(process.env.FUZZ_RUNS ?? 200) },
  );
});

it('cuts chunks that are short enough and lose no word', () => {
  const words = (count) => Array.from({ length: count }, (_, i) => `w${i}`);
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 300 }),
      fc.integer({ min: 48, max: 200 }),
      fc.nat(24),
      (count, size, overlap) => {
        const step = `SPLIT({(x)}, "chunks", size=${size}, overlap=${overlap})`;
        const chunks = JSON.parse(output(step, words(count).join(' ')));
        const found = chunks.flatMap((chunk) => chunk.split(' '));
        expect(chunks.filter((chunk) => chunk.length > size)).toEqual([]);
        expect(overlap === 0 ? found : [...new Set(found)]).toEqual(words(count));
      },
    ),
    { seed: 3, numRuns: 100 },
  );
});
