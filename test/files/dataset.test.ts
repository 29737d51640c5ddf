import { expect, test } from 'vitest';
import { openDataset } from '../../lib/files/dataset.ts';
import { labelKey } from '../../lib/text/labels.ts';
import { tempFolder } from '../support/harness.ts';
import { pairsOf, refusal, save } from './files.ts';

test.each([
  ['Very Good', ' very\u00a0 good '],
  ['café', 'cafe\u0301'],
  ['pos', 'ｐｏｓ'],
  ['1', '1.0'],
])('%j and %j are one class', (a, b) => expect(labelKey(a)).toBe(labelKey(b)));

test.each([
  ['1.1', '1.10'],
  ['1', '1,000'],
  ['1', '01'],
  ['C', 'C++'],
])('%j and %j are two classes', (a, b) => expect(labelKey(a)).not.toBe(labelKey(b)));

test('a class takes its commonest spelling, and near misses get a note', async () => {
  const path = save('a.csv', 'text,label\na,POS\nb,1.0\nc,pos\nd,pos\ne,1\nf,pos.\n');
  const { labels, notes } = await openDataset(path);
  expect([...labels]).toEqual([
    ['pos', 3],
    ['1', 2],
    ['pos.', 1],
  ]);
  expect((await pairsOf(path)).map(([, label]) => label)).toEqual(['pos', '1', 'pos', 'pos', '1', 'pos.']);
  expect(notes.join('\n')).toMatch(/"POS", "pos" were read as one class.*"pos", "pos\." are separate/s);
});

test('zero and false are labels', async () => {
  const path = save('a.jsonl', '{"text":"a","label":0}\n{"text":"b","label":false}');
  expect(await pairsOf(path)).toEqual([
    ['a', '0'],
    ['b', 'false'],
  ]);
});

test('an unused column gets a note, and can be named as part of the input', async () => {
  const path = save('a.csv', 'id,Target,Tweet,Stance\n1,cars,Ban them,against\n');
  expect((await openDataset(path)).notes).toEqual([
    expect.stringMatching(/not see "Target"\. .*--text-column/),
  ]);
  expect(await pairsOf(path, { textColumns: [' target', '3'] })).toEqual([
    ['Target: cars\nTweet: Ban them', 'against'],
  ]);
});

test('a target is the label only where one is needed', async () => {
  const path = save('a.csv', 'text,target\nBan them,cars\n');
  expect(await pairsOf(path)).toEqual([['Ban them', undefined]]);
  expect(await pairsOf(path, { labels: 'required' })).toEqual([['Ban them', 'cars']]);
});

test('an empty label column and an empty text are kept, with notes', async () => {
  const dataset = await openDataset(save('a.csv', 'id,text,label\n1,a,\n2,,\n'));
  expect(dataset).toMatchObject({ count: 2, labelColumn: undefined });
  expect(dataset.notes.join()).toMatch(/no text, first at line 3.*"label" is empty/);
});

test('a last row of totals is kept, with a note', async () => {
  const notesOf = async (last) => (await openDataset(save('a.csv', `text,label\na,1\n${last}\n`))).notes;
  expect(await notesOf('Total,1')).toEqual([expect.stringMatching(/line 3, which looks like totals/)]);
  expect(await notesOf('Total rubbish,0')).toEqual([]);
});

const manyClasses = `text,label\n${Array.from({ length: 10_001 }, (_, index) => `a,c${index}`).join('\n')}`;

test.each([
  ['text,label\na,\n', { labels: 'required' }, 'missing_label', /"label" is empty .* in every row/],
  ['text,author\na,x\n', { labels: 'required' }, 'no_label_column', /--label-column.*#labels=FILE/],
  ['question,body\na,b\n', {}, 'ambiguous_columns', /--text-column/],
  ['text,intent,topic\na,b,c\n', {}, 'ambiguous_columns', /--label-column/],
  ['left,right\nabc,def\n', {}, 'no_text_column', /--text-column/],
  ['text,label\na,b\n', { labelColumn: '3' }, 'unknown_column', /"text", "label", or a position from 1 to 2/],
  ['text,label\na,b\n', { textColumns: ['2'], labelColumn: 'label' }, 'ambiguous_columns', /both/],
  ['{"text":"a"}\n{"Text":"b"}', { textColumns: ['text'] }, 'missing_text', /line 2/],
  ['{"text":"a","label":["x","y"]}', {}, 'invalid_label', /one class/],
  ["text,label\na,['x' 'y']\n", {}, 'invalid_label', /--multi-label/],
  [manyClasses, {}, 'too_many_classes', /10,000/],
])('refuses faulty data set %#', async (content, options, code, message) => {
  await expect(openDataset(save('a.csv', content), options)).rejects.toMatchObject(refusal(code, message));
});

test('labels and their names can come from other files, if the lines match', async () => {
  const folder = tempFolder();
  const texts = save('texts.txt', 'Good, really\nBad\n', folder);
  const files = {
    'y.txt': '1\n0\n',
    'map.txt': '0\tneg\n1\tpos\n',
    'short.txt': '1\n',
    'gap.txt': '1\n\n0\n',
  };
  for (const [name, content] of Object.entries(files)) save(name, content, folder);
  expect(await pairsOf(`${texts}#labels=y.txt#names=map.txt`)).toEqual([
    ['Good, really', 'pos'],
    ['Bad', 'neg'],
  ]);
  for (const [rest, message] of [
    ['short.txt', /2 rows but .* has 1/],
    ['gap.txt', /line 3 does not match line 2/],
    ['y.txt#names=short.txt', /line 1: "1" has no name/],
  ]) {
    await expect(openDataset(`${texts}#labels=${rest}`)).rejects.toMatchObject(
      refusal('label_file_mismatch', message),
    );
  }
});
