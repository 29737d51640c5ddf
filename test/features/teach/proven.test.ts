import { expect, test } from 'vitest';
import { itemsOf } from '../../../lib/engine/items.ts';
import { teachItems } from '../../../lib/features/teach/loop/job.ts';
import { kindOf, textOf, toyModels, toyRows } from '../../support/fake-models.ts';
import { promptOf } from '../../support/fake-provider.ts';
import {
  copyingModels,
  examplesIn,
  isAnswering,
  isStudent,
  ANIMALS as LABELS,
  topicRows,
} from '../../support/fake-student.ts';
import { testHarness, writeJsonl } from '../../support/harness.ts';
import { file, teach } from './requests.ts';

test('no validation, threshold or test row is among any examples, or in any request for steps', {
  tags: 'slow',
}, async () => {
  const { request, meter, store } = await testHarness((body) =>
    isStudent(body) && textOf(body).startsWith('honey') ? 'Answer: cow' : copyingModels(body),
  );
  const [rows, tested] = [topicRows(100), topicRows(10)];
  const shouted = rows.map((row) => ({ ...row, text: row.text.toUpperCase() }));
  const { runId, warnings } = await request(
    teach([...rows, ...shouted], { test: file(tested), target: 0.9 }),
  );

  const stored = teachItems(itemsOf(store, runId), 'main');
  const apart = [
    ...(await stored.validationRows.need()),
    ...(await stored.calibrationRows.need()),
    ...tested,
  ];
  const forSteps = meter.requests.filter((body) => !isAnswering(body));
  const shown = [
    ...forSteps.map(promptOf),
    ...meter.requests
      .filter(isAnswering)
      .flatMap(examplesIn)
      .map(({ text }) => text),
  ];
  const seen = shown.join('\n').toLowerCase();
  expect(new Set(forSteps.map(kindOf))).toEqual(new Set(['initial', 'analysis', 'revision']));
  expect(apart.length).toBeGreaterThan(150);
  expect(rows.filter(({ text }) => seen.includes(text)).length).toBeGreaterThan(50);
  expect(apart.filter(({ text }) => seen.includes(text.toLowerCase()))).toEqual([]);
  for (const body of meter.requests.filter(isAnswering))
    expect(examplesIn(body).map(({ text }) => text)).not.toContain(textOf(body));
  expect(warnings.join()).toMatch(/both train and test: 60/);
});

test('a validation row that is also a test row has no part in the choice', async () => {
  const { request } = await testHarness(copyingModels);
  const { result, warnings } = await request(
    teach(topicRows(10), {
      validation: file(topicRows(8, 'new')),
      test: file(topicRows(3, 'new')),
      steps: false,
    }),
  );
  expect([result.validation.rows, warnings.join()]).toEqual([
    15,
    expect.stringContaining('both validation and test: 9'),
  ]);
});

test('long texts that start alike are still rows of their own, with a warning', async () => {
  const rows = topicRows(10).map((row) => ({ ...row, text: `${'Dear team. '.repeat(200)}${row.text}` }));
  const { result, warnings } = await (await testHarness(copyingModels)).request(teach(rows, { passes: 0 }));
  expect([result.validation.rows, warnings.join()]).toEqual([
    9,
    expect.stringContaining('same 2,000 characters'),
  ]);
});

test('an embedder finds the examples, in teaching and on the test rows', async () => {
  const embedding = (text) =>
    ['anthill crumbs', 'honey pollen nectar', 'meadow butter'].map((words) =>
      Number(words.includes(text.split(' ')[0])),
    );
  const { request, client } = await testHarness((body) =>
    body.input
      ? Response.json({
          data: body.input.map((text) => ({ embedding: embedding(text) })),
          usage: { prompt_tokens: 5 },
        })
      : copyingModels(body),
  );
  const given = teach(topicRows(20), {
    embedder: 'fake-embedder',
    steps: false,
    test: file([{ text: 'nectar', label: 'bee' }]),
  });
  const { result, cost } = await request(given);
  expect([result.examples.embedder, result.test.after.accuracy]).toEqual(['fake-embedder', 1]);
  for (const { models } of [cost, (await client.estimate(given)).estimate.likely])
    expect(models.map(({ role }) => role)).toContain('embedder');
});

test("an experiment's teacher that writes no steps fails its own cell, and no other", async () => {
  const { request } = await testHarness((body) =>
    body.model === 'fake-other' ? 'I would rather not.' : toyModels(body),
  );
  const datasets = [{ train: writeJsonl(toyRows(LABELS, 6)), test: writeJsonl(toyRows(LABELS, 3, 'new')) }];
  const { status, result, warnings } = await request({
    command: 'experiment',
    experiment: { datasets, methods: ['prts'], teachers: ['fake-teacher', 'fake-other'] },
  });
  expect(status).toBe('succeeded');
  expect(result.cells).toMatchObject([
    { teacher: 'fake-teacher', failed: 0, score: 1 },
    { teacher: 'fake-other', failed: 9, score: 0 },
  ]);
  expect(warnings.join()).toMatch(/fake-other wrote no usable steps/);
});

test('descriptions of classes reach the student and the teacher', async () => {
  const { request, meter } = await testHarness();
  await request(teach(toyRows(LABELS, 6), { labels: LABELS, descriptions: { bee: 'It buzzes.' } }));
  for (const body of meter.requests) expect(promptOf(body)).toContain('- ant\n- bee: It buzzes.\n- cow');
});

test('a test file that holds every training row is refused', async () => {
  const rows = toyRows(LABELS, 3);
  await expect(
    (await testHarness()).request(teach(rows, { test: { file: writeJsonl(rows) } })),
  ).rejects.toMatchObject({ code: 'no_training_rows' });
});

test.each([
  ['a first teaching with a target', { target: 0.9 }],
  ['corrections', { from: { steps: '1. Read.', examples: { show: 2, rows: topicRows(9, 'old') } } }],
])(
  "the dry run's worst case bounds each model's calls and cost for %s",
  { tags: 'slow' },
  async (_, options) => {
    const { request, client } = await testHarness();
    const given = teach(toyRows(LABELS, 50), options);
    const { worst } = (await client.estimate(given)).estimate;
    for (const { role, calls, usd } of (await request(given)).cost.models) {
      const bound = worst.models.find((model) => model.role === role);
      expect([calls <= bound.calls, usd <= bound.usd]).toEqual([true, true]);
    }
  },
);
