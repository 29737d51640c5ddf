import { strToU8, zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { openTable } from '../../lib/files/table.ts';
import { collect, pairsOf, refusal, save, valuesOf } from './files.ts';

function sheetXml(rows) {
  const cell = (value, address) =>
    typeof value === 'string'
      ? `<c r="${address}" t="inlineStr"><is><t>${value}</t></is></c>`
      : `<c r="${address}"><v>${value}</v></c>`;
  const row = (cells, line) => cells.map((value, index) => cell(value, `${'ABC'[index]}${line}`)).join('');
  return rows.map((cells, index) => `<row r="${index + 1}">${row(cells, index + 1)}</row>`).join('');
}

function workbook(sheets, sharedText?) {
  const each = (write) => Object.keys(sheets).map(write).join('');
  const type = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet';
  const shared = `<Relationship Id="s" Type="${type.replace('worksheet', 'sharedStrings')}" Target="sharedStrings.xml"/>`;
  const parts = {
    'xl/workbook.xml': `<workbook><sheets>${each((name) => `<sheet name="${name}" r:id="${name}"/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${each((name) => `<Relationship Id="${name}" Type="${type}" Target="${name}.xml"/>`)}${sharedText ? shared : ''}</Relationships>`,
  };
  if (sharedText) parts['xl/sharedStrings.xml'] = `<sst><si><t>${sharedText}</t></si></sst>`;
  for (const [name, rows] of Object.entries(sheets)) {
    parts[`xl/${name}.xml`] =
      `<worksheet><sheetData>${Array.isArray(rows) ? sheetXml(rows) : rows}</sheetData></worksheet>`;
  }
  return Buffer.from(
    zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]))),
  );
}

const DATA = [['Report'], [], ['id', 'Text', 'Label'], [12345678901234567890n, 'Café', 1], [], [2, 'b', 0]];

test('a sheet keeps its row numbers, types and long digits, beside a read-me', async () => {
  const table = await openTable(save('a.xlsx', workbook({ About: [['Made in May']], Data: DATA })));
  expect(await collect(table.rows())).toEqual([
    { line: 4, values: { id: '12345678901234567890', Text: 'Café', Label: 1 } },
    { line: 6, values: { id: 2, Text: 'b', Label: 0 } },
  ]);
  expect(table.notes[0]).toMatch(/sheet "Data"/);
});

test('one of two sheets of data is named after #', async () => {
  const path = save('a.xlsx', workbook({ Train: DATA, Test: DATA.slice(0, 4) }));
  await expect(openTable(path)).rejects.toMatchObject(refusal('ambiguous_part', /a\.xlsx#Train/));
  expect(await pairsOf(`${path}#test`)).toEqual([['Café', '1']]);
});

test('an error cell is announced', async () => {
  const rows = sheetXml([
    ['text', 'note'],
    ['a', 7],
  ]).replace('><v>7', ' t="e"><v>#N/A');
  expect((await openTable(save('a.xlsx', workbook({ rows })))).notes.join()).toMatch(/#N\/A/);
});

test('refuses a workbook that is damaged or would not fit in memory', async () => {
  const far = workbook({ Far: '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>' });
  const large = workbook({ Large: [[Array.from({ length: 100_000 }, (_, index) => index ** 2).join()]] });
  // The unpacked size that the archive states for its last part.
  large.writeUInt32LE(129 * 2 ** 20, large.lastIndexOf('PK\x01\x02') + 24);
  for (const [content, code, message] of [
    [far, 'file_too_large', /5,000,000 cells/],
    [large, 'file_too_large', /128 MiB/],
    [far.subarray(0, 100), 'unknown_format', /not a readable \.xlsx/],
  ]) {
    await expect(openTable(save('a.xlsx', content))).rejects.toMatchObject(refusal(code, message));
  }
});

test('a text that many rows share counts once for each', async () => {
  const sharing = (count) => {
    const row = (_, index) => `<row r="${index + 1}"><c r="A${index + 1}" t="s"><v>0</v></c></row>`;
    return save(
      'a.xlsx',
      workbook({ Data: Array.from({ length: count }, row).join('') }, 'A line.&#13;&#10;'.repeat(20_000)),
    );
  };
  expect(await valuesOf(sharing(2))).toEqual(Array(2).fill({ column1: 'A line.\n'.repeat(20_000) }));
  await expect(openTable(sharing(1000))).rejects.toMatchObject(
    refusal('file_too_large', /text in the cells.*128 MiB/),
  );
});

test('a ZIP archive, as doccano and Qualtrics give, is to be unpacked', async () => {
  const path = save('a.zip', zipSync({ 'all.jsonl': strToU8('{"text":"a"}') }));
  await expect(openTable(path)).rejects.toMatchObject(refusal('unknown_format', /ZIP archive.*Unpack it/));
});

const parquet = (kvMetadata?) =>
  Buffer.from(
    parquetWriteBuffer({
      rowGroupSize: 2,
      kvMetadata,
      columnData: [
        { name: 'id', type: 'INT64', data: [1n, 2n ** 62n, null] },
        { name: 'text', type: 'STRING', data: ['a', 'é', 'c'] },
        { name: 'label', type: 'INT32', data: [1, 0, 1] },
      ],
    }),
  );

test('Parquet is read across row groups, with long integers kept', async () => {
  expect(await valuesOf(save('a.parquet', parquet()))).toEqual([
    { id: 1, text: 'a', label: 1 },
    { id: '4611686018427387904', text: 'é', label: 0 },
    { id: null, text: 'c', label: 1 },
  ]);
});

test("Hugging Face's class numbers are read as their names", async () => {
  const value = JSON.stringify({ info: { features: { label: { names: ['neg', 'pos'] } } } });
  const pairs = await pairsOf(save('a.parquet', parquet([{ key: 'huggingface', value }])));
  expect(pairs.map(([, label]) => label)).toEqual(['pos', 'neg', 'pos']);
});

test.each([[{ feature: { names: ['a', 'b'] } }], [[{ names: ['a', 'b'] }]]])(
  'so are those in a list: %j',
  async (labels) => {
    const kvMetadata = [{ key: 'huggingface', value: JSON.stringify({ info: { features: { labels } } }) }];
    const file = parquetWriteBuffer({
      kvMetadata,
      columnData: [{ name: 'labels', type: 'JSON', data: [[1, 0], []] }],
    });
    expect(await valuesOf(save('a.parquet', Buffer.from(file)))).toEqual([
      { labels: ['b', 'a'] },
      { labels: [] },
    ]);
  },
);

test('refuses a Parquet file that is cut short', async () => {
  const path = save('a.parquet', parquet().subarray(0, -10));
  await expect(openTable(path)).rejects.toMatchObject(refusal('unknown_format', /Parquet/));
});
