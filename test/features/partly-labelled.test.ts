import { expect, test } from 'vitest';
import { rowsText } from '../../lib/cli/views/rows.ts';
import { annotation, choice, task } from '../files/export-samples.ts';
import { textOf, toyRows } from '../support/fake-models.ts';
import { promptOf } from '../support/fake-provider.ts';
import { rowsOf, testHarness, writeJsonl } from '../support/harness.ts';

const labels = ['ant', 'bee'];
/** Twelve rows with a label, of which the plain prompt gets eight right, and four without one. */
const partly = (name = 'row') => [
  ...toyRows(labels, 2, 'open').map((row, i) => ({ ...row, label: i % 2 ? -1 : '' })),
  ...toyRows(labels, 6, name),
];
const asked = (meter) => new Set(meter.requests.map(textOf));

test('classify answers every row and scores the labelled ones', async () => {
  const { request, client, store } = await testHarness();
  const classify = { command: 'classify', data: { file: writeJsonl(partly()) }, labels };
  expect((await client.estimate(classify)).warnings.join('\n')).toMatch(
    /No label in 4 of 16 rows, first at line 1.*-1 was read as "no label" in 2 rows.*on the 12 rows with a label/s,
  );
  const { result, runId } = await request(classify);
  expect(result).toMatchObject({ rows: 16, labelled: 12, accuracy: 8 / 12 });
  expect(rowsText(result)).toMatch(/^16 rows\. Accuracy 66\.7%.*, on the 12 with a label\./);
  expect((await rowsOf(store, runId)).slice(0, 2)).toMatchObject([
    { label: '', prediction: 'ant' },
    { label: -1, prediction: 'bee' },
  ]);
});

test("a model's share of right answers is of its labelled rows", async () => {
  const { request } = await testHarness();
  const data = { file: writeJsonl(partly()) };
  const { result } = await request({ command: 'classify', data, labels, confidence: true });
  expect(result.answeredBy).toEqual({ student: { rows: 16, labelled: 12, right: 8 } });
  const answeredBy = { ...result.answeredBy, teacher: { rows: 1, labelled: 0 } };
  expect(rowsText({ ...result, answeredBy })).toContain('16 rows, 66.7% of the 12 with a label right.');
});

test('teach learns from the labelled rows, and tests on those', async () => {
  const { request, meter } = await testHarness();
  const [train, held] = [{ file: writeJsonl(partly()) }, { file: writeJsonl(partly('held-out')) }];
  const { result, warnings } = await request({ command: 'teach', train, test: held, method: 'prts' });
  expect(result).toMatchObject({ labels, test: { before: { rows: 12 }, after: { rows: 12, accuracy: 1 } } });
  expect(meter.requests.map(promptOf).join()).not.toContain(' open ');
  expect(warnings.filter((warning) => warning.includes('left out 4 of 16 rows'))).toHaveLength(2);
});

test('an experiment is on the labelled rows', async () => {
  const { request, meter } = await testHarness();
  const experiment = { datasets: [{ test: writeJsonl(partly()) }], methods: ['default'] };
  const { warnings } = await request({ command: 'experiment', experiment });
  expect(asked(meter)).toEqual(new Set(toyRows(labels, 6).map(({ text }) => text)));
  expect(warnings.join()).toContain('left out 4 of 16 rows');
});

test('pick picks among the rows without a label, and pays for no other', async () => {
  const { request, meter, store } = await testHarness();
  const { runId } = await request({
    command: 'pick',
    data: { file: writeJsonl(partly()) },
    labels,
    samples: 2,
  });
  const open = new Set(toyRows(labels, 2, 'open').map(({ text }) => text));
  expect(asked(meter)).toEqual(open);
  expect(new Set((await rowsOf(store, runId)).map(({ text }) => text))).toEqual(open);
});

test("the model sees only the texts of Label Studio's export, and a picked row can be labelled", async () => {
  const { request, meter, store, client } = await testHarness();
  const tasks = partly().map(({ text, label }, id) =>
    task(text, labels.includes(label) ? [annotation([choice('animal', label)])] : [], id),
  );
  const data = { file: writeJsonl(tasks) };
  expect((await request({ command: 'classify', data, labels })).result.accuracy).toBe(8 / 12);
  expect(asked(meter)).toEqual(new Set(partly().map(({ text }) => text)));

  const picked = await rowsOf(store, (await request({ command: 'pick', data, labels, samples: 2 })).runId);
  const file = writeJsonl(picked.with(0, { ...picked[0], label: 'bee' }));
  expect(await client.checkData({ file })).toMatchObject({ textColumns: ['data.text'], labels: { bee: 1 } });
});
