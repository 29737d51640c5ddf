import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { readStepsFile } from '../../lib/procedures/steps-file.ts';
import { textOf, toyModels, toyRows } from '../support/fake-models.ts';
import { promptOf } from '../support/fake-provider.ts';
import { isAnswering, isStudent, withProbability } from '../support/fake-student.ts';
import { consoleHarness, jsonl } from './harness.ts';
import { audit, pages, press, sees } from './page.ts';

const open = pages();
const LABELS = ['ant', 'bee', 'cow'];
const MARKUP = '<img src=x onerror="window.ran=1">';

/** The student is wrong, and unsure, on tricky rows until its steps say to look twice. No teacher thinks of that. */
function models(body) {
  if (!isAnswering(body)) return toyModels(body);
  const [label, difficulty, , id = 0] = textOf(body).split(' ');
  if (!isStudent(body)) return `Answer: ${label}`;
  const isFooled = difficulty === 'tricky' && !promptOf(body).includes('Look twice.');
  return isFooled
    ? withProbability(label === 'ant' ? 'bee' : 'ant', 0.4)
    : withProbability(label, 0.9 + id / 1e4);
}

let harness: Awaited<ReturnType<typeof consoleHarness>>;
let path: string;
beforeAll(async () => {
  harness = await consoleHarness(models);
  const train = { file: await harness.file(toyRows(LABELS, 60)) };
  const quick = { passes: 0, examples: 0, reasoning: false, validationRows: 30 };
  path = await harness.run({ command: 'teach', train, target: 0.75, ...quick });
});
afterAll(() => harness.close());

const field = (page, label) => page.getByLabel(label, { exact: true });
const chooseRows = (page, label, rows) =>
  field(page, label).setInputFiles({
    name: 'new.jsonl',
    mimeType: 'text/plain',
    buffer: Buffer.from(jsonl(rows)),
  });
const newest = async () => {
  await harness.host.drain();
  return harness.client.get((await harness.client.list()).runs[0].runId);
};

test('the plots show each contender and the threshold, which a new file can then be labelled by', async () => {
  const { validation, threshold } = (await harness.client.get(path.split('/').at(-1))).result;
  const page = await open(harness.url, path);
  const costs = page.getByRole('img', { name: /against cost per 1,000 rows/ });
  await costs.waitFor();
  const points = await costs
    .locator('.point')
    .evaluateAll((all) =>
      all
        .map((point) => [point.textContent.split(':')[0], point.querySelector('circle').getBBox()])
        .map(([name, { x, y }]) => [name, { x, y }]),
    );
  const at = Object.fromEntries(points);
  expect(Object.keys(at).sort()).toEqual(validation.contenders.map(({ name }) => name).sort());
  expect(at['linear model'].x).toBeLessThan(at['plain prompt'].x);
  expect(at['teacher alone'].y).toBeLessThan(at['plain prompt'].y);
  const sentOn = `${threshold.confidence.toPrecision(4)}, ${(100 * threshold.unsure).toFixed(1)}% are sent on`;
  await page.getByRole('img', { name: sentOn }).waitFor();
  await audit(page, 'teaching');

  await press(page, 'Classify a file');
  await chooseRows(page, 'Rows', [{ text: 'cow easy new 9000' }, { text: 'cow tricky new 1' }]);
  await field(page, 'Unsure answers').selectOption('go to the teacher');
  await press(page, 'Start');
  await page.waitForURL(/\/runs\//);
  expect((await newest()).result.answeredBy).toMatchObject({ student: { rows: 1 }, teacher: { rows: 1 } });
});

test('steps are edited, tried, scored, published, downloaded and used on a new file', async () => {
  const steps = `1. Look twice. ${MARKUP}`;
  const page = await open(harness.url, path);
  await field(page, 'Text').fill(`cow tricky typed 1 ${MARKUP}`);
  await press(page, 'Try it');
  await sees(page, 'under the threshold');
  const answer = page.locator('.side-run .quoted .text').first();
  expect(await answer.textContent()).toBe('ant');

  await press(page, 'Edit');
  await field(page, 'Steps').fill(steps);
  await sees(page, 'This result is from before your last change.');
  await sees(page, 'the edited ones have none');
  await press(page, 'Try it');
  await expect.poll(() => answer.textContent(), { timeout: 20_000 }).toBe('cow');

  await press(page, 'Score both');
  await sees(page, /The edit is better\. \+[\d.]+ points on the same 30 rows .*better on \d+ and worse on 0/);
  await page.reload();
  await sees(page, 'The edit is better');
  await page.getByText('What changed').click();
  await page.getByText('Publish as a procedure').click();
  await field(page, 'Name').fill('two words');
  await press(page, 'Publish');
  await sees(page, 'cannot name a procedure');
  await field(page, 'Name').fill('animals');
  await field(page, 'Daily budget, $').fill('$2');
  await press(page, 'Publish');
  await sees(page, 'Version 1 of animals now answers, for up to $2.00 a day.');
  expect(await harness.client.answer('animals', { input: 'cow tricky asked 1' })).toMatchObject({
    answer: 'cow',
  });
  expect(await page.locator('main img').count()).toBe(0);
  await audit(page, 'teaching-edited');

  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download')]);
  await download.saveAs(join(harness.folder, 'steps.json'));
  const saved = await readStepsFile(join(harness.folder, 'steps.json'));
  expect([saved.steps, saved.threshold]).toEqual([steps, undefined]);

  await press(page, 'Classify a file');
  await chooseRows(page, 'Rows', toyRows(LABELS, 3, 'new'));
  await press(page, 'Start');
  await page.waitForURL(/\/runs\//);
  expect((await newest()).result).toMatchObject({ rows: 9, accuracy: 1 });

  await page.goto(harness.url + path);
  await page.getByText('Other rows, and the budget').click();
  await chooseRows(page, 'Labelled rows', toyRows(LABELS, 3, 'other'));
  await sees(page, 'the rows of your file');
  await press(page, 'Score both');
  await sees(page, /Chance could explain the difference\. .* the same 9 rows/);
  await press(page, 'Discard the edit');
  await sees(page, 'Taught steps');
});

test('the form asks for a threshold as a percentage', async () => {
  const page = await open(harness.url, '/new');
  await chooseRows(page, 'Training rows', toyRows(LABELS, 5));
  await field(page, 'Target accuracy, %').fill('0.95');
  await sees(page, 'must be from 50 to 99.9');
  await field(page, 'Target accuracy, %').fill('95%');
  await sees(page, 'it takes a file of about 236 labelled rows');
});
