import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startServer } from '../../lib/api/server.ts';
import { caller } from '../../lib/client/remote/call.ts';
import { remoteService } from '../../lib/client/remote/service.ts';
import { openTable } from '../../lib/files/table.ts';
import { workbookOf } from '../../lib/files/write/workbook.ts';
import { promptOf } from '../support/fake-provider.ts';
import { ANIMALS, copyingModels, topicRows } from '../support/fake-student.ts';
import { growRun } from '../support/grown-run.ts';
import { collect } from '../support/harness.ts';
import { consoleHarness } from './harness.ts';
import { audit, pages, press, sees } from './page.ts';

const open = pages();
const MARKUP = '<img src=x onerror="window.ran=1">';

/** A task that starts with "Say" gets the rest of its line as the reply. */
const models = (body) => /\bSay (.*)/.exec(promptOf(body))?.[1] ?? copyingModels(body);

let harness: Awaited<ReturnType<typeof consoleHarness>>;
beforeAll(async () => {
  harness = await consoleHarness(models);
});
afterAll(() => harness.close());

async function classified(rows, reply, more) {
  const path = await harness.run({ command: 'classify', data: { rows }, task: `Say ${reply}`, ...more });
  const runId = path.slice('/runs/'.length);
  const stored = async () => (await harness.client.corrections(runId)).rows.map(({ label }) => label);
  return { path, runId, stored };
}

const atRow = (page, number) => page.getByRole('heading', { name: `Row ${number} of` }).waitFor();
async function keys(page, ...names) {
  for (const name of names) await page.keyboard.press(name);
}
async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent('download'), press(page, name)]);
  const path = join(harness.folder, file.suggestedFilename());
  await file.saveAs(path);
  return path;
}
const rowsIn = async (path) => (await collect((await openTable(path)).rows())).map(({ values }) => values);

test("a spreadsheet is picked from, labelled, taught from and comes back labelled, through another's server", async () => {
  const front = await startServer(remoteService(caller(harness.url)), { port: 0, report: console.error });
  onTestFinished(front.close);
  const truths = topicRows(8);
  const labelOf = (text) => truths.find((row) => row.text === text).label;
  const buffer = Buffer.from(
    await workbookOf([['id', 'text'], ...truths.map(({ text }, i) => [`00${i}`, text])]),
  );
  const page = await open(front.url, '/new?command=pick');
  const choose = () =>
    page
      .getByLabel('Rows', { exact: true })
      .setInputFiles({ name: 'a.xlsx', mimeType: 'text/plain', buffer });
  await choose();
  await page.getByLabel('Classes').fill(ANIMALS.join('\n'));
  await page.getByLabel('Rows to pick').fill('18');
  await press(page, 'Start');
  await press(page, 'Label these rows');

  for (let row = 1; row <= 18; row++) {
    await atRow(page, row);
    const label = labelOf(await page.locator('.subject .card').textContent());
    await keys(page, label === 'ant' ? 'Enter' : `${ANIMALS.indexOf(label) + 1}`);
  }
  await sees(page, 'Nothing is left to review');
  expect(await rowsIn(await download(page, 'Download corrections as CSV'))).toMatchObject(
    truths.slice(0, 18).map((row) => ({ ...row, labelled_by: 'person' })),
  );

  await keys(page, 't');
  await page.locator('dialog button.primary:enabled').waitFor();
  await audit(page, 'review-confirm');
  await keys(page, 'Tab', 'Enter');
  await page.getByRole('row', { name: /Wholly right \d\d\.\d% 100\.0%/ }).waitFor();
  await page.reload();
  await sees(page, 'Wholly right');
  await audit(page, 'review-taught');
  expect(JSON.parse(readFileSync(await download(page, 'Download steps'), 'utf8')).examples.rows).not.toEqual(
    [],
  );

  await press(page, 'Classify a file with it');
  await choose();
  await page.getByLabel('Measure confidence').check();
  await page.getByLabel('Have the student reason first').check();
  await press(page, 'Start');
  await sees(page, 'succeeded');
  expect(await rowsIn(await download(page, 'Download rows as Excel'))).toMatchObject(
    truths.map(({ text, label }, i) => ({
      id: `00${i}`,
      text,
      prediction: label,
      confidence: 1,
      reasoning: `Answer: ${label}`,
    })),
  );
});

test('one of 77 long classes is found by keyboard, undo outlasts a reload, and markup stays text', async () => {
  const labels = Array.from(
    { length: 77 },
    (_, i) => `card_payment_not_recognised_after_a_transfer_abroad_${i}`,
  );
  const long = `${MARKUP} ${'My card was charged twice, and nobody answers. '.repeat(60)}${'x'.repeat(400)}`;
  const rows = [1, 2, 3].map((i) => ({ text: `${i} ${long}`, label: labels[40 + i] }));
  const reply = `${MARKUP} ${'It speaks of a payment. '.repeat(30)}Answer: ${labels[30]}`;
  const { path, stored } = await classified(rows, reply, { labels, reasoning: true });
  const page = await open(harness.url, path);
  await press(page, 'Review answers');
  await atRow(page, 1);
  await audit(page, 'review-77');
  for (const part of ['.subject', '.quoted', '.similar'])
    expect(await page.locator(part).textContent()).toContain(MARKUP);
  expect(await page.locator('main img').count()).toBe(0);

  await keys(page, '/');
  await page.keyboard.type('abroad 76');
  await keys(page, 'Enter');
  await atRow(page, 2);
  await keys(page, 'l');
  await atRow(page, 3);
  await keys(page, 'ArrowLeft');
  await atRow(page, 2);
  await keys(page, 'Tab', 'Tab', 'Tab', 'Tab', 'Tab', 'ArrowDown', 'Enter');
  await atRow(page, 3);
  expect(await stored()).toEqual([labels[76], labels[30]]);
  await keys(page, 'u');
  await atRow(page, 2);
  expect(await stored()).toEqual([labels[76], labels[42]]);

  await page.reload();
  await atRow(page, 3);
  await keys(page, 'u');
  await atRow(page, 2);
  expect(await stored()).toEqual([labels[76]]);
});

const RECEIPT = { type: 'object', properties: { shop: { type: 'string' }, total: { type: 'number' } } };

test.each([
  ['tags', { labels: ANIMALS, multiLabel: true }, ['bee'], ['2', '3', 'Enter'], ['cow']],
  ['grade', { scale: '0..5' }, 3, ['0'], 0],
  ['percent', { scale: '0..100' }, 3, ['8', '5', 'Enter'], 85],
  ['fields', { schema: RECEIPT }, { shop: 'A', total: 1 }, ['2', '$', '9', 'Enter'], { shop: 'A', total: 9 }],
])(
  'an answer of %s is accepted and corrected by keyboard',
  async (name, task, answer, presses, corrected) => {
    const { path, stored } = await classified(['one', 'two'], `Answer: ${JSON.stringify(answer)}`, task);
    const page = await open(harness.url, `${path}/review?rows=all`);
    await atRow(page, 1);
    if (name === 'fields') await audit(page, `review-${name}`);
    await keys(page, 'Enter');
    await atRow(page, 2);
    await keys(page, ...presses);
    await sees(page, 'Nothing is left to review');
    expect(await stored()).toEqual([answer, corrected]);
  },
);

test('an answer that is refused or not stored stays on the screen, and a held key answers one row', async () => {
  const { path, stored } = await classified(['one', 'two', 'three'], '{"shop": "A", "total": 1}', {
    schema: RECEIPT,
  });
  const page = await open(harness.url, `${path}/review?rows=all`);
  await atRow(page, 1);
  await keys(page, '2', 'x', 'Enter');
  await sees(page, '"total" is "x", which is not a number');
  await page.route('**/corrections/*', (route) => route.abort(), { times: 1 });
  await keys(page, 'Backspace', '7', 'Enter');
  await sees(page, 'The server does not answer');
  expect(await stored()).toEqual([]);

  await page.keyboard.down('Enter');
  await atRow(page, 2);
  await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');
  await keys(page, 'ArrowRight');
  await atRow(page, 3);
  await keys(page, 'ArrowRight');
  await sees(page, 'You skipped 2 rows');
  expect(await stored()).toEqual([{ shop: 'A', total: 7 }]);
  await keys(page, 'Enter');
  await atRow(page, 2);
});

test('of 100,000 unsure rows the least sure comes first, and only the rows at hand are fetched', async () => {
  const { path, runId } = await classified(Array(250).fill('row'), 'Answer: ant', { labels: ANIMALS });
  await growRun(harness.host.store, runId, 400, (row) => Math.abs(row - 77_777.25) / 100_000);
  const page = await open(harness.url, `${path}/review`);
  for (const row of [77_777, 77_778, 77_776]) {
    await sees(page, `row #${row}`);
    await keys(page, '2');
  }
  await sees(page, '3 of 100,000 reviewed');
  const fetched = await page.evaluate(
    () => performance.getEntriesByType('resource').filter(({ name }) => name.includes('/review/')).length,
  );
  expect(fetched).toBeLessThanOrEqual(6);
  expect(await rowsIn(await download(page, 'Download corrections as JSON Lines'))).toMatchObject(
    [77_776, 77_777, 77_778].map((row) => ({ text: `row #${row}`, label: 'bee' })),
  );
});

test('a workbook that cannot be made is explained, and the rows still download as CSV', async () => {
  const text = 'x'.repeat(40_000);
  const page = await open(harness.url, (await classified([text], 'Answer: ant', { labels: ANIMALS })).path);
  await press(page, 'Download rows as Excel');
  await sees(page, 'Excel keeps 32,767');
  expect(await rowsIn(await download(page, 'Download rows as CSV'))).toMatchObject([
    { text, prediction: 'ant' },
  ]);
});
