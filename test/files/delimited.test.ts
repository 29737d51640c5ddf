import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openTable } from '../../lib/files/table.ts';
import { size } from '../support/size.ts';
import { collect, pairsOf, refusal, save, valuesOf } from './files.ts';

const PAIRS = [
  ['Café, “très” bon', 'pos'],
  ['Broke in a day, sadly', 'neg'],
  ['Cheap, at 5 €', 'pos'],
  ['Slow, loud', 'neg'],
];
const body = (row) => `${PAIRS.map(([text, label]) => row(text, label)).join('\n')}\n`;
const ROWS = body((text, label) => `"${text}",${label}`);
const CSV = `text,label\n${ROWS}`;
const utf16 = (text) => Buffer.from(text, 'utf16le');
const windows1252 = (text) =>
  Buffer.from(text.replaceAll('“', '\x93').replaceAll('”', '\x94').replaceAll('€', '\x80'), 'latin1');

test.each([
  ['clean', CSV],
  ['a byte-order mark', `\ufeff${CSV}`],
  ['UTF-16 LE', utf16(`\ufeff${CSV}`)],
  ['UTF-16 BE', utf16(`\ufeff${CSV}`).swap16()],
  ['UTF-16 without a mark', utf16(CSV)],
  ['Windows-1252', windows1252(CSV)],
  ['CRLF', CSV.replaceAll('\n', '\r\n')],
  ['CR', CSV.replaceAll('\n', '\r')],
  ['no final line end', CSV.trimEnd()],
  ['semicolons', `text;label\n${body((text, label) => `${text};${label}`)}`],
  ['semicolons and no header', body((text, label) => `${text};${label}`)],
  ['tabs', `text\tlabel\n${body((text, label) => `${text}\t${label}`)}`],
  ['sep=', `sep=~\ntext~label\n${body((text, label) => `${text}~${label}`)}`],
  ['spaces after separators', `label, text\n${body((text, label) => `${label}, "${text}"`)}`],
  ['blank rows', `\n${CSV.replace('pos\n', 'pos\n\n  \n,\n')}\n\n`],
  ['a title', `Reviews\n${CSV}`],
  ['a padded title', `Reviews,\n,\n${CSV}`],
  ['export details', `Exported,2024-01-01\nBy,Ann\n${CSV}`],
  ['no header', ROWS],
  ['a title and no header', `My export\n\n${ROWS}`],
  ['a header in capitals and padded', ` TEXT , Label \n${ROWS}`],
  ['other usual names', `Utterance,Intent\n${ROWS}`],
  ['a repeated header', CSV.replace('neg\n', 'neg\n\ufefftext,label\n')],
  ['a separator ending each line', CSV.replaceAll('\n', ',\n')],
  ['a separator ending only the rows', `text,label\n${ROWS.replaceAll('\n', ',\n')}`],
])('a CSV with %s gives the same examples', async (_, content) => {
  expect(await pairsOf(save('a.csv', content))).toEqual(PAIRS);
});

test.each(['Café', 'It’s', '£5', 'Größe', '¿Dónde?', 'não', 'Señor', '20°C', 'blåbær', 'ÉTÉ', 'Zoë', 'µm'])(
  'Windows-1252 whose only clue is %s reads right, in a short file or at the end of a long one',
  async (text) => {
    for (const above of [0, 30_000]) {
      const content = `text,label\n${'Plain,neg\n'.repeat(above)}${text.replace('’', '\x92')},pos\n`;
      expect((await valuesOf(save('a.csv', windows1252(content)))).at(-1)).toEqual({ text, label: 'pos' });
    }
  },
);

test('rows carry the line they start on, and notes say what was skipped', async () => {
  const table = await openTable(
    save('a.csv', 'Report\r\ntext;label\r\n"one\r\n\r\ntwo";a\r\n\r\nx\u0085y;b\r\n'),
  );
  expect(await collect(table.rows())).toEqual([
    { line: 3, values: { text: 'one\n\ntwo', label: 'a' } },
    { line: 7, values: { text: 'x\u0085y', label: 'b' } },
  ]);
  expect(table.count).toBe(2);
  expect(table.notes).toEqual([
    'Columns are separated by ";".',
    'Skipped line 1, above the table: "Report".',
    'Skipped 1 blank row.',
  ]);
});

test.each([
  ['an unclosed quote', 'a.tsv', '"Go now\t1\nStay\t0\n', ['"Go now', 'Stay']],
  ['two quotes that would join rows', 'a.tsv', '"Go now\t1\nStay"\t0\n', ['"Go now', 'Stay"']],
  ['a quoted word', 'a.tsv', '"Up" is good\t1\n"Down"\t0\n', ['"Up" is good', '"Down"']],
  [
    "a spreadsheet's quoting",
    'a.txt',
    '"Say ""hi""\n\nor\nnot"\t1\nStay\t0\n',
    ['Say "hi"\n\nor\nnot', 'Stay'],
  ],
  ['quotes inside cells', 'a.csv', 'A 5" screen,1\n"Up" is good,0\n', ['A 5" screen', '"Up" is good']],
  [
    'commas in plain text',
    'a.txt',
    'Hi, question\n"No", then\nFine\n',
    ['Hi, question', '"No", then', 'Fine'],
  ],
  ['a stray quote beside a quoted cell', 'a.csv', '"a, b","Up" is good\n"c","d"\n', ['a, b', 'c']],
  ['a NUL after a text', 'a.csv', 'text,label\na\0,pos\n', ['a\0']],
  ['spaces and an empty first cell', 'a.csv', 'text, label\n, "a, b"\n"c, d", e\n', ['', 'c, d']],
  ['a mark that starts a text', 'a.csv', 'text\n\ufeffHi\n', ['\ufeffHi']],
  ['commas in one column', 'a.csv', 'text\nYes, fine\nNo, bad\n', ['Yes, fine', 'No, bad']],
  ['a label that is a usual name', 'a.csv', 'Why,question\nGo,order\nHow,question\n', ['Why', 'Go', 'How']],
  ['a text that is a usual name', 'a.csv', 'No,neg\nYes,pos\nNever,neg\n', ['No', 'Yes', 'Never']],
])('keeps every row of a file with %s', async (_, name, content, texts) => {
  expect((await valuesOf(save(name, content))).map((row) => Object.values(row)[0])).toEqual(texts);
});

test('a guessed header is announced, and either guess can be overruled', async () => {
  const path = save('a.csv', 'name,city\nAnn,Oslo\n');
  expect((await openTable(path)).notes.join()).toMatch(/line 1 as the header.*--no-header/);
  expect(await valuesOf(path, { header: false })).toHaveLength(2);
  expect(await valuesOf(save('a.csv', '0,1\n5,6\n'), { header: true })).toEqual([{ 0: '5', 1: '6' }]);
});

test('every column keeps its cells, whatever its name', async () => {
  const [row] = await valuesOf(save('a.csv', ',text,text,__proto__\n007,b,c,d\n'));
  expect(JSON.stringify(row)).toBe('{"column1":"007","text":"b","text_3":"c","__proto__":"d"}');
});

test('characters and line ends survive the boundaries between reads', { tags: 'slow' }, async () => {
  const text = '語é😀';
  const rows = await valuesOf(save('a.csv', `text,label\r\n${`"${text}\r\n",x\r\n`.repeat(70_000)}`));
  expect(rows).toHaveLength(70_000);
  expect(new Set(rows.map((row) => row.text))).toEqual(new Set([`${text}\n`]));
});

test.each([
  ['text,label\na,x\nb, c,y\n', 'ragged_row', /line 3: .* has 3 cells .* double quotes/],
  ['text,label\na,x\nb\n', 'ragged_row', /line 3: "b" has 1 cell/],
  ['text,label,note\na,x,\nb, c,y,\n', 'ragged_row', /line 3/],
  ['text,label\n"a,x\nb,y\n', 'unclosed_quote', /line 2/],
  ['text,label\n"a,x\n"b",y\n', 'unclosed_quote', /line 2/],
  [`text,label\n${'x'.repeat(2_100_000)},y\n`, 'row_too_long', /line 2/],
  [`text,label\n"${'x\n'.repeat(1_100_000)}`, 'row_too_long', /line 2/],
  ['text,label\n', 'no_rows', /--no-header/],
  ['', 'no_rows', /no rows/],
  ['```csv\ntext\na\n```\n', 'code_fence', /backticks/],
  [Buffer.from('text\n\xcf\xf0\xe8\xe2\xe5\xf2\n', 'latin1'), 'unknown_encoding', /UTF-8/],
  [Buffer.concat([Buffer.from(CSV.slice(0, 40)), windows1252(CSV.slice(40))]), 'unknown_encoding', /mixes/],
  [Buffer.concat([windows1252(CSV), Buffer.from(ROWS)]), 'unknown_encoding', /mixes/],
  [Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'unknown_format', /\.xlsx/],
])('refuses faulty file %#', async (content, code, message) => {
  await expect(openTable(save('a.csv', content))).rejects.toMatchObject(refusal(code, message));
});

test('reads back whatever another CSV writer wrote', async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'ab é,;"\t\n|\u0085') });
  const row = fc.record({ text: cell, label: cell.map((text) => `x${text}`) });
  await fc.assert(
    fc.asyncProperty(fc.array(row, { minLength: 1 }), fc.constantFrom(',', ';'), async (rows, delimiter) => {
      const content = stringify(rows, { header: true, delimiter });
      expect(await valuesOf(save('a.csv', content))).toEqual(rows);
    }),
    { seed: 1, numRuns: size({ small: 50, full: 200 }) },
  );
});
