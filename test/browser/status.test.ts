// What a page says of a run or a night is true, and stays true without a reload.
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { startNight } from '../../lib/features/nightly/start-night.ts';
import { formatUsd } from '../../lib/models/cost.ts';
import { kindOf, textOf, toyModels, toyRows } from '../support/fake-models.ts';
import { apiError } from '../support/fake-provider.ts';
import { consoleHarness } from './harness.ts';
import { audit, pages, press, sees } from './page.ts';

const open = pages();
const labels = ['ant', 'bee', 'cow'];
const steps = { task: 'Which?', labels, steps: '1. Mind ant. Mind bee. Mind cow.' };
const REFUSAL = { refusal: 'Not that one.' };

/** `model.fault` may answer in the model's place, and `model.hold` says which calls wait for `model.release`. */
async function unsteady() {
  const model = { fault: (_) => undefined, hold: (_) => false };
  const held = new Promise((resolve) => Object.assign(model, { release: resolve }));
  const harness = await consoleHarness(async (body) => {
    if (model.hold(body)) await held;
    return model.fault(body) ?? toyModels(body);
  });
  onTestFinished(() => Promise.all([model.release(), harness.close()]));
  return { model, ...harness };
}

const badge = (page, tone, text) => page.locator(`.badge.${tone}`, { hasText: text }).first().waitFor();
const buttons = (page, name) => page.getByRole('button', { name }).count();

test('failed rows show in the list, and the page follows a retry that was made elsewhere', async () => {
  const { model, url, run, file, client } = await unsteady();
  model.fault = (body) => (textOf(body).startsWith('cow') ? REFUSAL : undefined);
  const path = await run({ command: 'classify', data: { file: await file(toyRows(labels, 4)) }, labels });
  const page = await open(url);
  await badge(page, 'warn', '4 of 12 rows failed');
  await page.getByRole('link', { name: /Classify/ }).click();
  await press(page, 'Failed (4)');
  await sees(page, /Not that one/);
  await page.getByLabel('Total budget').fill('0.000001');
  await press(page, 'Retry failed rows');
  await sees(page, /is already spent/);
  await audit(page, 'failed-rows');

  model.fault = () => undefined;
  await client.resume(path.slice('/runs/'.length), { failed: true });
  await badge(page, 'good', 'succeeded');
  await sees(page, 'No rows match');
  expect(await buttons(page, /Retry|Resume/)).toBe(0);
});

test('200 rows show progress, a double click only cancels, and late replies are counted', async () => {
  const { model, url, file, client, host, meter } = await unsteady();
  model.hold = (body) => Number(textOf(body).split(' ').at(-1)) >= 20;
  const data = { file: await file(toyRows(['ant', 'bee'], 100)) };
  const { runId } = await client.start({ command: 'classify', data, labels, concurrency: 8 });
  const page = await open(url, `/runs/${runId}`);
  await sees(page, '20 of 200 rows');
  await expect.poll(() => meter.inFlight, { timeout: 30_000 }).toBe(8);
  await press(page, 'Cancel run');
  // Wherever Resume appears, the second click may land on it.
  await page.getByRole('button', { name: 'Resume' }).hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  model.release();
  await host.drain();
  await sees(page, '28 of 200 rows');
  await sees(page, `${formatUsd(meter.usd)} of`);
  expect(await client.status(runId)).toMatchObject({
    status: 'cancelled',
    resumes: undefined,
    cost: { calls: 28 },
  });
});

test("a cancelled teaching's rounds are not called unfixed, and its before and after shows failed rows", async () => {
  const { model, url, file, client, host } = await unsteady();
  model.hold = (body) => kindOf(body) === 'analysis';
  model.fault = (body) => (textOf(body) === 'bee easy held-out 1' ? REFUSAL : undefined);
  const [train, held] = [await file(toyRows(labels, 3)), await file(toyRows(labels, 3, 'held-out'))];
  const { runId } = await client.start({
    command: 'teach',
    method: 'prts',
    train: { file: train },
    test: { file: held },
  });
  const page = await open(url, `/runs/${runId}`);
  await sees(page, 'revising');
  await press(page, 'Cancel run');
  await sees(page, 'not reached');
  expect(await page.getByText('not fixed').count()).toBe(0);
  model.release();
  await host.drain();
  await press(page, 'Resume');
  await badge(page, 'warn', '2 of 18 rows failed');
  await sees(page, /1 row failed before and 1 after.*Not that one/);
  await audit(page, 'before-after');

  model.fault = () => undefined;
  await press(page, 'Retry failed rows');
  await badge(page, 'good', 'succeeded');
});

test("a script's rows with a warning have a filter, and its own faults no retry", async () => {
  const { url, run, file } = await unsteady();
  const rows = { file: await file(['a b', 'c d', 'alone', 'one two three'].map((input) => ({ input }))) };
  const script = '(0)=LLM("Words: {(input)}")\n(1)=LLM("Echo: {(0)}[0] {(0)}[1]")';
  const page = await open(url, await run({ command: 'script run', script, rows }));
  await badge(page, 'warn', '1 of 4 rows failed');
  expect(await buttons(page, /Retry|Resume/)).toBe(0);
  await press(page, 'With a warning (1)');
  await expect
    .poll(() => page.locator('.answers td.prose > :first-child').allTextContents(), { timeout: 30_000 })
    .toEqual(['one two three']);
});

test('nights appear as they end: an outage as an outage, a drop with all its rows, and the baseline', async () => {
  const { model, url, file, client, host } = await unsteady();
  const datasets = [
    { name: 'farm', test: await file(toyRows(labels, 21)) },
    { name: 'hive', test: await file(toyRows(labels, 2, 'hive')) },
  ];
  const experiment = { datasets, methods: [{ steps }], schedule: { cron: '0 3 * * *' } };
  await client.putSchedule('animals', { command: 'experiment', experiment });
  const page = await open(url, '/nightly/animals');
  await sees(page, 'No night has run yet');
  const night = async (day, fault) => {
    model.fault = (body) =>
      /^cow \w+ row/.test(textOf(body)) ? fault(Number(textOf(body).split(' ').at(-1))) : undefined;
    const { runId } = await startNight(host, 'animals', new Date(Date.UTC(2026, 0, day, 3)));
    await host.drain();
    // As when the tab is looked at again, which saves waiting for the next poll.
    await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))");
    return runId;
  };
  await night(1, () => undefined);
  await sees(page, /Baseline: the night of Jan 1.*the first night that passed/);

  const outage = await night(2, (row) => (row < 36 ? apiError(503, { message: 'Overloaded.' }) : undefined));
  await badge(page, 'warn', 'provider outage');
  await sees(page, 'Every row that was answered did as it did in the baseline.');
  expect([await page.locator('.bad').count(), await buttons(page, 'Make it the baseline')]).toEqual([0, 0]);
  await audit(page, 'outage');

  await night(3, () => 'Answer: ant');
  await sees(page, /2 cells: 55.6% to 100.0%; 1 failed/);
  await press(page, 'Show all 21');
  await expect.poll(() => page.locator('.round tbody tr').count(), { timeout: 30_000 }).toBe(21);
  await press(page, 'Make it the baseline');
  await sees(page, /Baseline: the night of Jan 3.*pinned by hand/);
  await audit(page, 'nights');

  await press(page, 'Runs');
  await badge(page, 'bad', 'failed its gate');
  await page.getByRole('link', { name: outage }).click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    press(page, 'Download report as HTML'),
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toMatch(
    /provider outage.*Warnings.*12 answers failed at the provider.*Overloaded/s,
  );
});
