import { expect, test } from 'vitest';
import { planClassify } from '../../../lib/features/classify/plan.ts';
import { kindOf, textOf, toyModels, toyRows } from '../../support/fake-models.ts';
import { apiError } from '../../support/fake-provider.ts';
import { datasetOf, rowsOf, testHarness } from '../../support/harness.ts';

const TASK = { task: 'Which animal?', labels: ['ant', 'bee'] };
const classify = async (rows, prompt = {}) => planClassify(await datasetOf(rows), { ...TASK, ...prompt });
const tooLong = () => apiError(400, { code: 'context_length_exceeded', message: 'Too many tokens.' });

test('1,000 rows keep their columns and order, are scored, and take at most 60 transitions', {
  tags: 'slow',
}, async () => {
  const { run, store, meter } = await testHarness();
  const rows = toyRows(TASK.labels, 500).map((row) => ({ ...row, extra: { nested: [row.id] } }));
  const { runId, result, outcome, cost } = await run(classify(rows), { concurrency: 32 });

  const other = { ant: 'bee', bee: 'ant' };
  const expected = rows.map((row) => ({
    ...row,
    prediction: row.text.includes('tricky') ? other[row.label] : row.label,
  }));
  expect(await rowsOf(store, runId)).toEqual(expected);
  expect(result).toMatchObject({ rows: 1000, pending: 0, failed: 0, accuracy: 0.668 });
  expect(result.confusion.counts).toEqual([
    [334, 166, 0],
    [166, 334, 0],
  ]);
  expect(meter.peak).toBeLessThanOrEqual(32);
  expect(outcome.transitions).toBeLessThanOrEqual(60);
  expect(cost.aws.transitions / outcome.transitions).toBeGreaterThan(0.5);
});

test('a reply with no class or a cut-off one gets one follow-up, and then the prediction is null', async () => {
  const { run, store, meter } = await testHarness((body) => {
    const text = textOf(body);
    if (kindOf(body) === 'follow-up') return text === 'mute' ? 'Hard to say.' : 'bee';
    return text === 'cut' ? { text: 'Answer: ant', finish: 'length' } : 'Hmm.';
  });
  const { runId, result } = await run(
    classify(['vague', 'cut', 'mute'].map((text) => ({ text, label: 'bee' }))),
  );

  expect((await rowsOf(store, runId)).map((row) => row.prediction)).toEqual(['bee', 'bee', null]);
  expect(result).toMatchObject({ unreadable: 1, failed: 0, accuracy: 2 / 3 });
  expect(meter.requests).toHaveLength(6);
});

test("an input column named like one of ours is kept, and the file's labels take the task's spelling", async () => {
  const { run, store } = await testHarness();
  const { runId, result } = await run(classify([{ text: 'ant easy', label: 'ANT', prediction: 'old' }]));

  expect(await rowsOf(store, runId)).toEqual([
    { text: 'ant easy', label: 'ANT', input_prediction: 'old', prediction: 'ant' },
  ]);
  expect(result.accuracy).toBe(1);
});

test('labels of which none is a class are refused before the run', async () => {
  await expect(
    classify([
      { text: 'a', label: 0 },
      { text: 'b', label: 1 },
    ]),
  ).rejects.toMatchObject({ code: 'unknown_labels' });
});

test('one bad row carries its error and counts as wrong, and only --failed tries it again', async () => {
  let broken = true;
  const { run, resume, store, meter } = await testHarness((body) =>
    broken && textOf(body).endsWith(' 1') ? tooLong() : toyModels(body),
  );
  const first = await run(classify(toyRows(TASK.labels, 2)));
  expect(first).toMatchObject({ status: 'succeeded', result: { failed: 1, accuracy: 0.75 } });
  expect((await rowsOf(store, first.runId))[1]).toMatchObject({
    prediction: null,
    error: expect.stringContaining('Too many'),
  });

  broken = false;
  expect((await resume(first.runId)).result.failed).toBe(1);
  expect((await resume(first.runId, { failed: true })).result).toMatchObject({ failed: 0, accuracy: 1 });
  expect(meter.requests).toHaveLength(5);
  expect((await rowsOf(store, first.runId))[1]).not.toHaveProperty('error');
});

test('a run in which most rows fail stops early, and a short one fails at its end', async () => {
  const { run, meter } = await testHarness(tooLong);
  const long = await run(classify(toyRows(TASK.labels, 1000)));
  expect([long.status, long.error.code]).toEqual(['failed', 'most_rows_failed']);
  expect(meter.requests.length).toBeLessThan(100);

  const short = await run(classify(toyRows(TASK.labels, 2)));
  expect([short.status, short.error.code]).toEqual(['failed', 'most_rows_failed']);
});

test('a stretch of bad rows in a file that is mostly good does not stop it', { tags: 'slow' }, async () => {
  const bad = (body) => Math.floor(Number(textOf(body).split(' ').at(-1)) / 50) === 10;
  const { run } = await testHarness((body) => (bad(body) ? tooLong() : toyModels(body)));
  expect(await run(classify(toyRows(TASK.labels, 400)))).toMatchObject({
    status: 'succeeded',
    result: { failed: 50 },
  });
});

test('an outage ends the run, and a plain resume redoes the rows that it hit', { tags: 'slow' }, async () => {
  let [served, down] = [0, true];
  const { run, resume } = await testHarness((body) =>
    down && ++served > 300 ? apiError(503, {}) : toyModels(body),
  );
  const first = await run(classify(toyRows(TASK.labels, 300)));
  expect([first.status, first.error.code]).toEqual(['failed', 'provider_down']);

  down = false;
  expect(await resume(first.runId)).toMatchObject({ status: 'succeeded', result: { failed: 0, pending: 0 } });
});
