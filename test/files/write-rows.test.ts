import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { chooseColumns } from '../../lib/files/columns.ts';
import { cellText } from '../../lib/files/row.ts';
import { openTable } from '../../lib/files/table.ts';
import { encodeRows, rowFormatOf } from '../../lib/files/write/rows.ts';
import { size } from '../support/size.ts';
import { exportsOf } from './export-samples.ts';
import { refusal, save, valuesOf } from './files.ts';

const bytesOf = (name, columns, rows, fields?) =>
  buffer(encodeRows(rowFormatOf(name), { columns, fields, rows: Readable.from(rows) }));
const textOf = async (...args: Parameters<typeof bytesOf>) => (await bytesOf(...args)).toString();
const readBack = async (name, rows) => valuesOf(save(name, await bytesOf(name, Object.keys(rows[0]), rows)));

/** The texts and labels, in the columns that are chosen when none is named. */
async function pairsOf(path) {
  const { textColumns, labelColumn } = await chooseColumns(await openTable(path), {}, false);
  expect(labelColumn).toBeDefined();
  return (await valuesOf(path)).map((row) => [row[textColumns[0]], cellText(row[labelColumn])]);
}

const PIECES = [
  ...`'"=+-@＠,;|\t\n\\<&é中😀 a1`,
  ...['\x1b', '\x7f', '\x85', '\u202e', '\u2028', '\ufffd', '\ufeff', '\uffff'],
  ...['_x0041_', '_xFFFD_', '_x', '007', '1/2', 'TRUE', 'constructor', '__proto__', 'sep=;', '@anna', '-1.5'],
];
const anyText = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 4 })
  .map((all) => all.join(''));

test.each(['a.jsonl', 'a.json', 'a.csv', 'a.TSV', 'a.xlsx'])(
  '%s reads back as it was written',
  async (name) => {
    const alone = PIECES.map((text) => [text, text]);
    const mixed = fc.sample(fc.tuple(anyText, anyText), {
      seed: 1,
      numRuns: size({ small: 500, full: 20_000 }),
    });
    const rows = [...alone, ...mixed].map(([text, prediction], i) => ({ text, prediction, '@id': `r${i}` }));
    expect(await readBack(name, rows)).toEqual(rows);
  },
);

test.each([
  ...Object.entries(exportsOf((ticket) => ticket.topic)),
  ['bare.csv', '@anna is late again,a\nthe door is broken,b\nit never came,a\nwho pays for this,b\n'],
])('an output for %s has the same texts and labels', async (name, content) => {
  const input = save(name, content);
  const { columns } = await openTable(input);
  const rows = (await valuesOf(input)).map((row) => ({ ...row, prediction: 'a', error: null }));
  for (const out of ['a.jsonl', 'a.csv', 'a.xlsx']) {
    const output = save(out, await bytesOf(out, [...columns, 'prediction', 'error'], rows));
    expect(await pairsOf(output), out).toEqual(await pairsOf(input));
  }
});

test("an apostrophe in someone else's file is part of the text", async () => {
  const path = save('a.csv', "text,label\n'@anna,a\n");
  expect(await valuesOf(path)).toEqual([{ text: "'@anna", label: 'a' }]);
});

test('our CSV loses its guards also when it was saved as a workbook', async () => {
  const { default: writeWorkbook } = await import('write-excel-file/node');
  const cells = [
    ['text', 'label', 'error'],
    ["'@anna", 'a', 'x'],
  ];
  const path = save('a.xlsx', await writeWorkbook(cells).toBuffer());
  expect(await valuesOf(path)).toEqual([{ text: '@anna', label: 'a', error: 'x' }]);
});

test('columns keep their order, null stays null, and no rows is valid JSON', async () => {
  const rows = [{ text: '=a', 2024: null }];
  expect(await textOf('a.jsonl', ['text', '2024', 'absent'], rows)).toBe('{"text":"=a","2024":null}\n');
  expect(JSON.parse(await textOf('a.json', ['text'], []))).toEqual([]);
});

test('a spreadsheet finds UTF-8 and no formula in a CSV file, and numbers stay numbers', async () => {
  const rows = ['=1+1', '@x', '-2+3', '\t+A1', 'a;=b', '-1.5', -2, null].map((value) => ({ '=h': value }));
  expect(await textOf('a.csv', ['=h'], rows)).toBe(
    `\ufeff'=h\n'=1+1\n'@x\n'-2+3\n"'\t+A1"\n"a;=b"\n-1.5\n-2\n""\n`,
  );
});

test('a table gives each field of an object a column, and JSON Lines keeps the object', async () => {
  const rows = [
    { tags: ['a', 'b'], prediction: null },
    { tags: [], prediction: { total: 2.5, paid: true } },
  ];
  const written = (name) => textOf(name, ['tags', 'prediction'], rows, { prediction: ['paid', 'total'] });
  expect(await written('a.csv')).toBe(
    '\ufefftags,prediction.paid,prediction.total\n"[""a"",""b""]",,\n[],true,2.5\n',
  );
  expect(await written('a.jsonl')).toBe(rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
});

test('in a workbook, text is text, with no guard, and a number that Excel would round is text too', async () => {
  const row = { text: '=1+1', code: '007', share: 0.5, paid: true, id: 1234567890123456 };
  expect(await readBack('a.xlsx', [row])).toEqual([{ ...row, id: '1234567890123456' }]);
  const parts = unzipSync(await bytesOf('a.xlsx', ['text'], [row, { text: '\x1b\ufffd' }]));
  expect(strFromU8(parts['xl/worksheets/sheet1.xml'])).toMatch(/<t>=1\+1<\/t>.*<t>_x001B_&#xFFFD;<\/t>/);
  expect(strFromU8(parts['xl/worksheets/sheet1.xml'])).not.toContain('<f>');
});

test('a workbook of several pieces and more columns than letters reads back', async () => {
  const row = (i) =>
    Object.fromEntries(
      Array.from({ length: 30 }, (_, j) => [`column ${j}`, j % 2 ? i : ` ${i} ${'é'.repeat(200)}`]),
    );
  const rows = Array.from({ length: 150 }, (_, i) => row(i));
  expect(await readBack('a.xlsx', rows)).toEqual(rows);
});

test('a table tells an answer of no tags from no answer', async () => {
  const rows = [[], null, ['a', 'b']].map((label, n) => ({ n, label }));
  expect(await textOf('a.csv', ['n', 'label'], rows, { label: [] })).toContain('0,[]\n1,\n2,"a; b"\n');
});

test('a text that Excel would cut is refused, and so is an unknown format', async () => {
  await expect(bytesOf('a.xlsx', ['text'], [{ text: 'x'.repeat(32_768) }])).rejects.toMatchObject(
    refusal('file_too_large', /Row 2 .* 32,768 characters.*\.csv/),
  );
  expect(() => rowFormatOf('a.xls')).toThrow(/\.csv, \.tsv, \.xlsx/);
});

test('rows are encoded as they come', async () => {
  let read = 0;
  async function* rows() {
    for (;;) yield { text: `${read++}`.padEnd(100) };
  }
  await encodeRows('.csv', { columns: ['text'], rows: rows() }).next();
  expect(read).toBeLessThan(1000);
});
