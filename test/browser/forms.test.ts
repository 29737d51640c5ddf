import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { toyModels } from '../support/fake-models.ts';
import { promptOf } from '../support/fake-provider.ts';
import { consoleHarness } from './harness.ts';
import { audit, pages, press, sees } from './page.ts';

const open = pages();
let harness: Awaited<ReturnType<typeof consoleHarness>>;
beforeAll(async () => {
  harness = await consoleHarness(toyModels);
});
afterAll(() => harness.close());

const field = (page, label) => page.getByLabel(label, { exact: true });
const holds = (page, label, value) =>
  expect.poll(() => field(page, label).inputValue(), { timeout: 20_000 }).toBe(value);
const choose = (page, label, text, name = 'rows.csv') =>
  field(page, label).setInputFiles({ name, mimeType: 'text/csv', buffer: Buffer.from(text) });

/** Opens a form with nothing left in it from another test. */
async function form(path) {
  const page = await open(harness.url, '/assets/icon.svg');
  await page.evaluate('sessionStorage.clear()');
  await page.goto(harness.url + path);
  return page;
}

/** Starts the form's run, and gives its id and the prompts that it sent. */
async function start(page) {
  const before = harness.meter.requests.length;
  await press(page, 'Start');
  await page.waitForURL(/\/runs\//);
  await harness.host.drain();
  return { runId: page.url().split('/').at(-1), prompts: harness.meter.requests.slice(before).map(promptOf) };
}

test('the page does not carry the script parser or the shapes of answer', () => {
  expect(statSync('dist/web/console.js').size).toBeLessThan(350_000);
});

test("a corrected file of the same name is read, and its classes replace the old file's but not typed ones", async () => {
  const page = await form('/new?command=classify');
  const session = await page.context().newCDPSession(page);
  const path = join(harness.folder, 'tickets.csv');
  async function drop(text) {
    writeFileSync(path, text);
    const { x, y } = await field(page, 'Rows').boundingBox();
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await session.send('Input.dispatchDragEvent', { type, x: x + 20, y: y + 20, data });
  }
  await drop('text,label\nant one,ant\nbee one,bee\n');
  await holds(page, 'Classes', 'ant\nbee');
  await drop('text,label\ncow one,cow\ndog one,dog\n');
  await holds(page, 'Classes', 'cow\ndog');
  await drop('text\nno label here\n');
  await sees(page, 'no label here');
  await holds(page, 'Classes', '');

  await field(page, 'Classes').fill('ant\nbee\nelk');
  await drop('text,label\nant two,ant\nbee two,bee\n');
  await sees(page, 'ant two');
  await holds(page, 'Classes', 'ant\nbee\nelk');
});

test('what was typed or dropped outlasts another tab, Back and a reload, until it is reset', async () => {
  const page = await form('/new?command=pick');
  await choose(page, 'Rows', 'text,label\nant one,ant\nbee one,bee\n');
  await field(page, 'Task').fill('Which animal?');
  await sees(page, 'Worst case');
  await press(page, 'Solve');
  await field(page, 'Query').fill('red fox');
  await press(page, 'Pick');
  await holds(page, 'Task', 'Which animal?');
  await press(page, 'Runs');
  await page.goBack();
  await page.reload();
  await sees(page, 'bee one');
  await holds(page, 'Task', 'Which animal?');
  await press(page, 'Reset the form');
  await holds(page, 'Task', '');
  await sees(page, 'Drop a file here');
  await press(page, 'Solve');
  await holds(page, 'Query', 'red fox');
});

test('messages name the fields that mend them, and a column may have a comma in its name', async () => {
  const page = await form('/new?command=classify');
  await field(page, 'Classes').fill('ant\nbee');
  await choose(page, 'Rows', 'text\n');
  await sees(page, 'If its one row is data, set “Header row” to “none”.');
  await field(page, 'Header row').selectOption('none');
  await sees(page, 'Worst case');

  await choose(
    page,
    'Rows',
    '"What, exactly?","Where, exactly?"\nant crumbs,under a log\nbee pollen,near a hive\n',
  );
  await sees(page, 'If it names the columns, set “Header row” to “the first row”.');
  await field(page, 'Header row').selectOption('the first row');
  await sees(page, 'Under “Text columns”, tick each column');
  expect(await page.locator('main').textContent()).not.toMatch(/--\w/);
  await audit(page, 'form-refused');
  await field(page, 'What, exactly?').check();
  await sees(page, 'Worst case');
  expect((await start(page)).prompts.map((prompt) => prompt.split('Text: ')[1]).sort()).toEqual([
    'ant crumbs',
    'bee pollen',
  ]);
});

test('a budget is read as people write it or refused, and so is a blank input', async () => {
  const page = await form('/new?command=script+run');
  await field(page, 'Script').fill('(0)=LLM("Echo: {(who)} {(what)}")');
  await field(page, '{(who)}').fill('fox');
  await field(page, '{(what)}').fill('  ');
  await sees(page, 'Fill in {(what)}');
  expect(await page.getByRole('button', { name: 'Start' }).count()).toBe(0);
  await field(page, '{(what)}').fill('runs');

  await page.getByText('Budget and models').click();
  for (const [typed, shown] of [
    ['$2', 'Budget$2.00'],
    ['50 cents', '“Budget, $” takes dollars'],
    ['1,500', 'could be 1500 or 1.5 dollars'],
    ['0,50', 'Budget$0.50'],
  ]) {
    await field(page, 'Budget, $').fill(typed);
    await sees(page, shown);
  }
  await field(page, 'Student').fill('unlisted');
  await field(page, 'Prices').fill('unlisted=cheap');
  await sees(page, 'Cannot read the price unlisted=cheap');
  await field(page, 'Prices').fill('unlisted=1/2');
  await sees(page, 'Worst case');
  const { runId } = await start(page);
  expect(await harness.client.settings(runId)).toMatchObject({ budget: 0.5, prices: ['unlisted=1/2'] });
});

test("a script's file is previewed as the run reads it", async () => {
  const page = await form('/new?command=script+run');
  await field(page, 'Script').fill('(0)=LLM("Echo: {(city)}, {(country)}")');
  await field(page, '{(country)}').waitFor();
  await choose(page, 'Rows', 'text,city,country\nnot read at all,Oslo,Norway\n');
  await sees(page, '{(city)}: Oslo');
  expect(await page.locator('.reading').textContent()).not.toMatch(/not read at all|will not see/);
  await audit(page, 'form-script');
  expect((await start(page)).prompts).toEqual(['Echo: Oslo, Norway']);
});

test("a file's run is edited and run again with its rows, inputs, fences, prices and budget", async () => {
  const script = '(0)=LLM("Echo: {(input)}{(end)}\n```json\n[]\n```\nfirst")';
  const settings = { student: 'unlisted', prices: ['unlisted=1/2'], budget: 0.25, concurrency: 3 };
  const rows = { file: await harness.file([{ text: 'no', note: 'yes' }]), textColumns: ['note'] };
  const path = await harness.run({ command: 'script run', script, inputs: { end: '!' }, rows, ...settings });
  const page = await form(`${path}?row=0-0`);
  await sees(page, '```json');
  await page.goto(harness.url + path);
  await press(page, 'Edit and run again');
  await holds(page, 'Script', script);
  await field(page, 'Script').fill(script.replace('first', 'second'));
  await press(page, 'Solve');
  await press(page, 'Script run');
  await sees(page, 'The 1 row of run');
  const { runId, prompts } = await start(page);
  expect(prompts).toEqual(['Echo: yes!\n```json\n[]\n```\nsecond']);
  expect(await harness.client.settings(runId)).toMatchObject(settings);
});

test('a budget to resume with is read in the same way', async () => {
  const request = { command: 'script run', script: '(0)=LLM("Echo: dear")', budget: 1e-7 };
  const path = await harness.run(request);
  const page = await form(path);
  await holds(page, 'Total budget, $', '0.0000002');
  await field(page, 'Total budget, $').fill('0,50');
  await press(page, 'Resume');
  await sees(page, 'of $0.50');
});
