import { expect, test } from 'vitest';
import { servedHarness } from '../api/served.ts';
import { toyRows } from '../support/fake-models.ts';
import { promptOf } from '../support/fake-provider.ts';
import { testHarness } from '../support/harness.ts';
import { file, teach } from './teach/requests.ts';

const LABELS = ['ant', 'bee'];
const against = (run, steps, dataset = { heldOut: run }) => ({
  command: 'experiment',
  experiment: {
    datasets: [dataset],
    methods: [
      { name: 'taught', taught: { run } },
      { name: 'edited', taught: { run, steps } },
    ],
  },
});

test("an edit is scored on a teaching's validation rows, and only the edit is paid for", async () => {
  const { request, meter } = await testHarness();
  const { runId, result } = await request(teach(toyRows(LABELS, 20), { examples: 0, passes: 0 }));
  const kept = result.validation.contenders.find(({ name }) => name === result.validation.best);
  const before = meter.requests.length;
  const { cells, comparisons } = (await request(against(runId, '1. Mind ant.'))).result;
  expect(cells[0].score).toBe(kept.score);
  expect(comparisons).toMatchObject([{ rows: result.validation.rows, worse: 0 }]);
  expect(comparisons[0].better).toBeGreaterThan(0);
  expect(meter.requests.slice(before).map((body) => promptOf(body).includes('1. Mind ant.'))).toEqual(
    Array(result.validation.rows).fill(true),
  );
});

test('a teaching with no validation rows lends its test rows, and one with neither says so', async () => {
  const { request, client } = await testHarness();
  const train = teach(toyRows(LABELS, 3), { method: 'prts' });
  const tested = await request({ ...train, test: file(toyRows(LABELS, 4, 'test')) });
  expect((await request(against(tested.runId, ''))).result.comparisons).toMatchObject([
    { rows: 8, worse: 2 },
  ]);
  const { runId } = await request(train);
  await expect(client.estimate(against(runId, ''))).rejects.toThrow('set no rows aside');
  const both = against(tested.runId, '', { heldOut: tested.runId, test: train.train.file });
  await expect(client.estimate(both)).rejects.toThrow('both heldOut and files');
  const script = await request({ command: 'script run', script: '(0)=LLM("Echo: hi")' });
  await expect(client.estimate(against(script.runId, ''))).rejects.toThrow('did not teach steps');
  await expect(client.estimate({ command: 'script run', script: 'x', rowsOf: script.runId })).rejects.toThrow(
    'no rows to use',
  );
});

test("a script runs again on an earlier run's rows, read as they were, with that run's settings", async () => {
  const { request, client } = await testHarness();
  const settings = {
    student: 'unlisted',
    prices: ['unlisted=1/2'],
    budget: 0.25,
    concurrency: 3,
    cache: false,
  };
  const script = '(0)=LLM("Echo: {(input)}{(end)}")';
  const rows = { ...file([{ text: 'not this', note: 'this', n: 1 }]), textColumns: ['note'] };
  const { runId } = await request({ command: 'script run', script, rows, inputs: { end: '!' }, ...settings });
  expect(await client.settings(runId)).toEqual(settings);
  expect((await client.graph(runId)).constants).toEqual({ end: '!' });
  const again = await request({
    command: 'script run',
    script: script.replace('{(end)}', '{(n)}'),
    rowsOf: runId,
  });
  expect((await client.rows(again.runId)).rows).toEqual([
    { text: 'not this', note: 'this', n: 1, output: 'this1' },
  ]);
});

test.each([
  [
    'the inputs of a script',
    'city,country,label\nOslo,Norway,x\nLima,Peru,y\n',
    { script: '(0)=LLM("{(city)} in {(country)} {(end)}")', inputs: { end: '?' } },
    { labelColumn: null, notes: [], first: [{ text: '{(city)}: Oslo\n{(country)}: Norway' }, {}] },
  ],
  [
    'queries',
    'text,question,answer\na,1+1,2\nb,2+2,\n',
    { readAs: 'queries' },
    { rows: 1, labels: {}, textColumns: ['question'], first: [{ text: '1+1', label: '2' }] },
  ],
  [
    'columns, of which one has a comma in its name',
    '"Subject, short",body,team\nhi,my card is lost again,cards\nyo,the fee was too high,fees\n',
    { readAs: 'columns' },
    { columns: ['Subject, short', 'body', 'team'], notes: [expect.stringContaining('as the header')] },
  ],
  [
    'columns of short texts, under names of several words',
    `Tenant wrote,Crew\n${'The tap drips,Plumbing\nNo hot water,Heating\n'.repeat(4)}`,
    { readAs: 'columns' },
    { rows: 8, columns: ['Tenant wrote', 'Crew'] },
  ],
  ['rows to teach on', 'text,label\na,x\nb,\nc,y\n', { readAs: 'labelled' }, { rows: 2 }],
  [
    'the columns that were taught on',
    'text,note\na,b\n',
    { inputColumns: ['note'] },
    { first: [{ text: 'b' }] },
  ],
  ['columns alone', 'a,b\n1,2\n', { readAs: 'columns', header: true }, { columns: ['a', 'b'], first: [] }],
])('a file is checked as %s', async (_, text, reading, report) => {
  const { service } = await servedHarness();
  const { file } = await service.upload({ name: 'rows.csv', text });
  expect(await service.checkData({ file, ...reading })).toMatchObject(report);
});
