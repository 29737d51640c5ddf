import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { openDataset } from '../../lib/files/dataset.ts';
import { openTable } from '../../lib/files/table.ts';

const data = (path) => join(fileURLToPath(new URL('../../../shared/data', import.meta.url)), path);

test.each([
  ['originals/banking77-train.csv', 10_003, 77],
  ['originals/chemprot-dev.txt', 2427, 12],
  ['originals/tweeteval-emotion/val_text.txt#labels=val_labels.txt#names=mapping.txt', 374, 4],
  ...Object.entries({
    train: 15_000,
    val: 3000,
    test: 4500,
    oos_train: 100,
    oos_val: 100,
    oos_test: 1000,
  }).map(([split, rows]) => [
    `originals/clinc150-data_full.json#${split}`,
    rows,
    split.startsWith('oos') ? 1 : 150,
  ]),
  ...['amazon_cells', 'imdb', 'yelp'].map((name) => [
    `classification/uci-sentiment/${name}_labelled.txt`,
    1000,
    2,
  ]),
  ...[
    ['emotion', 3257, 1421, 4],
    ['stance', 2620, 1249, 3],
    ['chemprot', 4169, 3469, 5],
    ['ddi', 3998, 976, 4],
    ['20newsgroups', 2000, 1000, 20],
    ['banking77', 10_003, 3080, 77],
    ['clinc150', 15_100, 5500, 151],
  ].flatMap(([name, train, held, classes]) => [
    [`classification/${name}/train.jsonl`, train, classes],
    [`classification/${name}/test.jsonl`, held, classes],
  ]),
])('%s has %i rows in %i classes', async (path, rows, classes) => {
  const dataset = await openDataset(data(path), { labels: 'required' });
  let labelled = 0;
  for await (const { label } of dataset.examples()) if (dataset.labels.has(label)) labelled++;
  expect([dataset.count, labelled, dataset.labels.size]).toEqual([rows, rows, classes]);
});

test('each kNoT task has 100 rows, with or without a header', async () => {
  const files = readdirSync(data('knot'), { recursive: true }).filter((name) => name.endsWith('.csv'));
  expect(files).toHaveLength(20);
  for (const file of files) {
    const { count, columns } = await openTable(data(`knot/${file}`));
    const first = /intersection|sorting.(32|64)/.test(file) ? 'ID' : 'column1';
    expect([file, count, columns[0]]).toEqual([file, 100, first]);
  }
});
