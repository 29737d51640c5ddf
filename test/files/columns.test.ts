import { expect, test } from 'vitest';
import { openDataset } from '../../lib/files/dataset.ts';
import { jsonLines } from './export-samples.ts';
import { pairsOf, refusal, save } from './files.ts';

const CLASSES = ['bug', 'billing'];
const rowsOf = (write) =>
  save('a.jsonl', jsonLines([0, 1, 2, 3].map((index) => write(`note ${index}`, CLASSES[index % 2], index))));
const PAIRS = [0, 1, 2, 3].map((index) => [`note ${index}`, CLASSES[index % 2]]);

test('a nested field is named by its path, in JSON and in a cell that holds JSON', async () => {
  const options = { textColumns: ['Turns[0].said'], labelColumn: 'meta.v1.0.truth' };
  const path = rowsOf((said, truth) => ({ turns: [{ said }], meta: { 'v1.0': { truth } } }));
  expect(await pairsOf(path, options)).toEqual(PAIRS);
  const cells = save('a.csv', 'id,data\n1,"{""text"": ""a""}"\n');
  expect(await pairsOf(cells, { textColumns: ['data.text'] })).toEqual([['a', undefined]]);
  await expect(openDataset(path, { textColumns: ['meta.text'] })).rejects.toMatchObject(
    refusal('unknown_column', /no column "meta.text"/),
  );
});

test('an object that holds both the text and the label is opened up', async () => {
  expect(await pairsOf(rowsOf((text, label, row_idx) => ({ row_idx, row: { text, label } })))).toEqual(PAIRS);
  expect(await pairsOf(rowsOf((doc, label) => ({ input: { doc, label } })))).toEqual(PAIRS);
});

test("a model's answer is never taken for the label", async () => {
  const path = rowsOf((doc, label) => ({ doc, prediction: { label } }));
  expect((await pairsOf(path))[0]).toEqual(['note 0', undefined]);
});

test('a conversation is an input as it is', async () => {
  const path = rowsOf((content, label) => ({ turns: [{ role: 'user', content }], label }));
  expect((await pairsOf(path))[0]).toEqual(['[{"role":"user","content":"note 0"}]', 'bug']);
});

const LONG = 'a good deal longer than any of the texts';
test.each([
  ['label_text', (label) => `${label}, ${LONG}`],
  ['description', (label) => `The class ${label}`],
  ['rationale', (label, index) => `${index}: ${label}, ${LONG}`],
  ['reviews', (label, index) => [{ by: `${index} ${LONG}`, chose: label }]],
  ['history', (_, index) => [{ by: `${index} ${LONG}`, label: 7 }]],
])('%s is kept from the model unless it is named', async (name, cellFor) => {
  const path = rowsOf((doc, label, index) => ({ doc, [name]: cellFor(label, index), label }));
  expect(await pairsOf(path)).toEqual(PAIRS);
  expect((await openDataset(path)).notes.join()).toContain(
    `not see "${name}", which may give the label away`,
  );
  const named = await openDataset(path, { textColumns: ['doc', name] });
  expect(named.textColumns).toEqual(['doc', name]);
  expect(named.notes.join()).toContain(`will see "${name}", which may give the label away`);

  const alone = rowsOf((_, label, index) => ({ [name]: cellFor(label, index), label }));
  await expect(openDataset(alone)).rejects.toMatchObject(
    refusal('no_text_column', /may give the label away/),
  );
});

test('the note on unused columns never suggests adding the mean of the score', async () => {
  const path = rowsOf((text, _, index) => ({ text, score: index % 2, score_mean: index / 2.5 }));
  expect((await openDataset(path, { labelColumn: 'score' })).notes).toEqual([
    expect.stringMatching(/not see "score_mean", which may give the label away/),
  ]);
  expect((await openDataset(path)).notes.join()).not.toMatch(/--text-column "score/);
});

test('a list of the options gives no label away', async () => {
  const path = rowsOf((text, label) => ({ text, options: CLASSES, label }));
  expect((await openDataset(path, { textColumns: ['text', 'options'] })).notes).toEqual([]);
});
