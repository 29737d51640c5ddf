import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startServer } from '../../lib/api/server.ts';
import { caller } from '../../lib/client/remote/call.ts';
import { remoteService } from '../../lib/client/remote/service.ts';
import { readStepsFile } from '../../lib/procedures/steps-file.ts';
import { TOY_SCRIPT, toyModels, toyRows } from '../support/fake-models.ts';
import { promptOf } from '../support/fake-provider.ts';
import { copyingModels, examplesIn, topicRows } from '../support/fake-student.ts';
import { consoleHarness, jsonl } from './harness.ts';
import { audit, pages, press, sees } from './page.ts';

const open = pages();
const LABELS = ['ant', 'bee', 'cow'];

async function harnessWith(respond = toyModels) {
  const harness = await consoleHarness(respond);
  onTestFinished(harness.close);
  return harness;
}

/** Models that keep back their replies to some prompts until they are let go. */
function holding(start) {
  let release = () => {};
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const respond = async (body) => {
    if (promptOf(body).startsWith(start)) await held;
    return toyModels(body);
  };
  return { release, respond };
}

async function drop(page, name, path) {
  const { x, y } = await page.getByLabel(name).boundingBox();
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await session.send('Input.dispatchDragEvent', { type, x: x + 20, y: y + 20, data });
}

test('a dropped file becomes taught steps', async () => {
  const harness = await harnessWith();
  const page = await open(harness.url);
  await sees(page, 'No runs yet');
  await audit(page, 'empty');
  await press(page, 'Start a run');
  const path = join(harness.folder, 'animals.jsonl');
  writeFileSync(path, jsonl(toyRows(LABELS, 60)));
  await drop(page, 'Training rows', path);
  for (const text of ['180 rows', '3 classes', 'Columns: id, text, label', 'Worst case'])
    await sees(page, text);
  expect(harness.meter.requests).toEqual([]);
  await audit(page, 'dropped');

  await press(page, 'Start');
  await sees(page, 'succeeded');
  const steps = await page.locator('.steps').textContent();
  for (const label of LABELS) expect(steps).toContain(`Mind ${label}.`);
  await sees(page, /The student overlooked/);
  expect(await page.locator('.diff ins').filter({ visible: true }).allTextContents()).toEqual([
    expect.stringMatching(/^2\. Mind/),
  ]);
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download')]);
  await download.saveAs(join(harness.folder, 'steps.json'));
  expect(await readStepsFile(join(harness.folder, 'steps.json'))).toMatchObject({ steps, labels: LABELS });
});

test('examples that won are in the download, and in a run that starts from the teaching', async () => {
  const harness = await harnessWith(copyingModels);
  const page = await open(harness.url);
  const [train, data] = [join(harness.folder, 'train.jsonl'), join(harness.folder, 'new.jsonl')];
  writeFileSync(train, jsonl(topicRows(60)));
  writeFileSync(data, jsonl(topicRows(2, 'new')));
  await press(page, 'Start a run');
  await drop(page, 'Training rows', train);
  await sees(page, 'Worst case');
  await press(page, 'Start');
  await sees(page, /Teaching helped/);
  await sees(page, /6 of 126 training rows are shown/);
  await audit(page, 'examples');
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download')]);
  await download.saveAs(join(harness.folder, 'steps.json'));
  expect((await readStepsFile(join(harness.folder, 'steps.json'))).examples.rows).toHaveLength(126);

  await press(page, 'Classify a file');
  await sees(page, /126 examples are shown/);
  await drop(page, 'Rows', data);
  await sees(page, 'Worst case');
  await press(page, 'Start');
  await sees(page, 'succeeded');
  expect(examplesIn(harness.meter.requests.at(-1))).toHaveLength(6);
  expect(promptOf(harness.meter.requests.at(-1))).toMatch(/ new \d\.$/);
});

test("a query leads by keyboard to a node's reply, and an edit pays only for what changed", async () => {
  const { release, respond } = holding('Echo:');
  const harness = await harnessWith(respond);
  onTestFinished(release);
  const page = await open(harness.url, '/new?command=solve');
  await page.getByLabel('Query').fill('red fox');
  await press(page, 'Start');
  await page.getByRole('link', { name: /\(4\) LLM.*running/ }).waitFor();
  await audit(page, 'running');
  release();
  await sees(page, 'succeeded');

  await page.getByRole('link', { name: /\(0\) LLM/ }).focus();
  for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  // The EACH before it has asked the same, and its cost is shown there.
  await sees(page, 'the same as an earlier call');
  await page.reload();
  await sees(page, 'the same as an earlier call');
  expect(await page.locator('.call .text').allTextContents()).toEqual(['Shout: red', 'RED']);

  const paid = harness.meter.requests.length;
  await press(page, 'Edit and run again');
  await page.getByLabel('Script', { exact: true }).fill(TOY_SCRIPT.replace('"-"', '"+"'));
  await press(page, 'Start');
  await sees(page, 'succeeded');
  expect(harness.meter.requests.slice(paid).map(promptOf)).toEqual(['Echo: RED RED+FOX']);
  await page.getByRole('link', { name: /\(0\) LLM/ }).click();
  await sees(page, 'reused from another run');
  await sees(page, /tokens in/);
});

test('a run is cancelled and resumed', async () => {
  const { release, respond } = holding('Words:');
  const harness = await harnessWith(respond);
  onTestFinished(release);
  await harness.client.start({ command: 'script run', script: TOY_SCRIPT, inputs: { input: 'red fox' } });
  const page = await open(harness.url);
  await sees(page, '0 of 5 nodes');
  await page.getByRole('link', { name: /Script run/ }).click();
  await press(page, 'Cancel run');
  await page.getByText('cancelled', { exact: true }).waitFor();
  release();
  await page.getByLabel('Total budget').fill('7');
  await press(page, 'Resume');
  await sees(page, 'succeeded');
  expect((await harness.client.list()).runs).toMatchObject([{ status: 'succeeded', cost: { budget: 7 } }]);
});

test('a large file is uploaded whole, and a bad one and a lost server are explained', async () => {
  const harness = await harnessWith();
  const page = await open(harness.url, '/new');
  const choose = (name, text) =>
    page
      .getByLabel('Training rows')
      .setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
  await choose('large #1.jsonl', jsonl(toyRows(LABELS, 100, 'x'.repeat(8000))));
  await sees(page, '300 rows');
  await choose('empty.csv', '');
  expect(await page.getByRole('alert').first().textContent()).toContain('empty.csv');

  await page.route('**/v1/schedules', (route) => route.abort(), { times: 1 });
  await press(page, 'Nightly');
  await sees(page, 'The server does not answer');
  await press(page, 'Try again');
  await sees(page, 'No schedules yet');
});

test("every other form starts its run, through a server that shows another's runs", async () => {
  const harness = await harnessWith();
  const front = await startServer(remoteService(caller(harness.url)), { port: 0, report: console.error });
  onTestFinished(front.close);
  const page = await open(front.url, '/new?command=classify');
  const choose = (label, rows) =>
    page
      .getByLabel(label, { exact: true })
      .setInputFiles({ name: 'rows.jsonl', mimeType: 'text/plain', buffer: Buffer.from(jsonl(rows)) });
  const next = async (kind) => {
    await press(page, 'Start');
    await page.waitForURL(/\/runs\//);
    await press(page, 'New run');
    await press(page, kind);
  };
  // Too large to go in a request.
  await choose(
    'Rows',
    toyRows(LABELS, 2).map((row) => ({ ...row, padding: 'x'.repeat(400_000) })),
  );
  await next('Pick');
  await choose('Rows', toyRows(LABELS, 2));
  await next('Experiment');
  await choose('Training rows', toyRows(LABELS, 3));
  await choose('Test rows', toyRows(LABELS, 3, 'held-out'));
  await page.getByLabel('default: the plain prompt').check();
  await next('Script teach');
  await choose(
    'Queries and answers',
    ['a b', 'c d', 'e f', 'g h'].map((query) => ({ query, answer: query })),
  );
  await next('Teach');
  await harness.host.drain();
  expect((await harness.client.list()).runs.map(({ command }) => command)).toEqual([
    'script teach',
    'experiment',
    'pick',
    'classify',
  ]);
});

test('a confusion count opens its rows, and markup in them stays text in the console and the report', async () => {
  const markup = '<script>window.ran=1</script><img src=x onerror="window.ran=1">';
  const harness = await harnessWith();
  const steps = { task: 'Which?', labels: LABELS, steps: '1. Mind ant. Mind bee. Mind cow.' };
  const path = await harness.run({
    command: 'experiment',
    experiment: {
      datasets: [{ name: markup, test: await harness.file(toyRows(LABELS, 6, markup)) }],
      methods: ['default', { name: markup, steps }],
    },
  });
  const page = await open(harness.url, path);
  const inert = async (view) => {
    expect(await view.locator('body').textContent()).toContain(`bee tricky ${markup} 7`);
    expect(await view.locator('body :is(script, img)').count()).toBe(0);
    expect(await view.evaluate('window.ran')).toBeUndefined();
  };
  await press(page, '2 rows of bee as ant');
  await expect
    .poll(() => page.locator('.answers td.prose').allTextContents(), { timeout: 10_000 })
    .toEqual([`bee tricky ${markup} 7`, `bee tricky ${markup} 16`]);
  expect(await page.locator('.chart').first().textContent()).toContain(markup);
  await inert(page);

  const [download] = await Promise.all([
    page.waitForEvent('download'),
    press(page, 'Download report as HTML'),
  ]);
  await page.goto('about:blank');
  await page.setContent(readFileSync(await download.path(), 'utf8'));
  await inert(page);
});
