import { join } from 'node:path';
import { expect, test } from 'vitest';
import { caller } from '../../../lib/client/remote/call.ts';
import { remoteService } from '../../../lib/client/remote/service.ts';
import { itemsOf } from '../../../lib/engine/items.ts';
import { queueOf } from '../../../lib/features/review/queue.ts';
import { reviewService } from '../../../lib/features/review/reviews.ts';
import { teachItems } from '../../../lib/features/teach/loop/job.ts';
import { SqliteStore } from '../../../lib/store/sqlite.ts';
import { servedHarness, shout } from '../../api/served.ts';
import { textOf, toyRows } from '../../support/fake-models.ts';
import { apiError } from '../../support/fake-provider.ts';
import { ANIMALS, copyingModels, topicRows, withProbability } from '../../support/fake-student.ts';
import { collect, tempFolder, testHarness, writeJsonl } from '../../support/harness.ts';

/** A text is the student's answer and its probability. */
function asWritten(body) {
  const [label, probability] = textOf(body).split(' ');
  if (label === 'refused') return apiError(400, { code: 'content_filter' });
  return withProbability(label, Number(probability));
}
const classify = (rows, more = {}) => ({ command: 'classify', data: { rows }, labels: ANIMALS, ...more });

async function queued(client, runId, query?) {
  const { queue } = await client.review(runId, query);
  return Promise.all(queue.map((row) => client.reviewRow(runId, row)));
}

test('the queue has the rows that need a person, least sure first, and then labels that the student disputes', async () => {
  const { client, request } = await testHarness(asWritten);
  const rows = [
    { text: 'ant 0.99' },
    { text: 'refused' },
    { text: 'ant 0.6', label: 'bee' },
    { text: 'bee 0.7' },
    { text: 'ant 0.95', label: 'cow' },
    { text: 'cow 0.4' },
    { text: 'gibberish 1' },
    { text: 'bee 0.5', label: 'bee' },
  ];
  const { runId } = await request(classify(rows, { unsure: 'blank', threshold: { confidence: 0.8 } }));
  expect((await queued(client, runId)).map(({ text, doubt, answer }) => [text, doubt, answer])).toEqual([
    ['gibberish 1', 'unsure', null],
    ['cow 0.4', 'unsure', 'cow'],
    ['bee 0.7', 'unsure', 'bee'],
    ['ant 0.95', 'disputed', 'ant'],
    ['ant 0.6', 'disputed', 'ant'],
    ['refused', 'failed', null],
  ]);
  expect((await client.review(runId, { rows: 'all' })).queue.slice(6)).toEqual(['0-7', '0-0']);
});

test('a queue that is full keeps the least sure rows of all chunks', async () => {
  const source = {
    chunks: 20,
    results: async (chunk) => [0, 1].map((i) => ({ confidence: 1 - (2 * chunk + i) / 100 })),
    doubtOf: () => 'unsure',
  };
  expect(await queueOf(source, new Set(['19-0']), { most: 3 })).toEqual({
    queue: ['19-1', '18-1', '18-0'],
    beyond: 36,
  });
});

test("a person's answer replaces the model's in the rows, lasts a restart, and goes with its run", async () => {
  const path = join(tempFolder(), 'store.db');
  const { client, request, store } = await testHarness(asWritten, { store: new SqliteStore(path) });
  const rows = ['ant 1 red fox', 'ant 1 red foxes', 'bee 1', 'refused'].map((text, id) => ({ id, text }));
  const { runId } = await request(classify(rows, { reasoning: true }));
  const before = await client.rows(runId);
  await client.correct(runId, '0-0', ' COW ');
  await client.correct(runId, '0-3', 'bee');

  const restarted = reviewService(new SqliteStore(path), client);
  expect(await restarted.review(runId)).toMatchObject({ queue: [], reviewed: ['0-0', '0-3'] });
  expect(await restarted.reviewRow(runId, '0-1')).toMatchObject({
    reasoning: 'Answer: ant',
    similar: expect.arrayContaining([{ text: 'ant 1 red fox', label: 'cow', reviewed: true }]),
  });
  const after = await client.rows(runId);
  expect(after.columns).toEqual(['id', 'text', 'prediction', 'answered_by', 'reasoning', 'error']);
  expect(after.rows.map(({ prediction, answered_by, error }) => [prediction, answered_by, error])).toEqual([
    ['cow', 'person', undefined],
    ['ant', 'student', undefined],
    ['bee', 'student', undefined],
    ['bee', 'person', undefined],
  ]);
  expect((await client.corrections(runId)).rows).toMatchObject([
    { ...rows[0], label: 'cow', prediction: 'ant' },
    { ...rows[3], label: 'bee', prediction: null },
  ]);

  for (const row of ['0-0', '0-3']) await client.deleteCorrection(runId, row);
  expect(await client.rows(runId)).toEqual(before);
  await client.correct(runId, '0-1', 'cow');
  await client.delete(runId);
  expect(await collect(store.list(`run#${runId}`))).toEqual([]);
});

test('a correction that is made as its run is deleted is not left behind', async () => {
  const { client, request, store } = await testHarness(asWritten);
  const { runId } = await request(classify(['ant 1']));
  const slow = Object.assign(Object.create(null), {
    get: (key) => store.get(key),
    delete: (key) => store.delete(key),
    put: (key, value) => client.delete(runId).then(() => store.put(key, value)),
  });
  await expect(reviewService(slow, client).correct(runId, '0-0', 'bee')).rejects.toThrow('There is no run');
  expect(await collect(store.list(`run#${runId}`))).toEqual([]);
});

test('format 1 is read as it was stored, and a later one is refused', async () => {
  const { client, request, store } = await testHarness(asWritten);
  const { runId } = await request(classify(['ant 1']));
  const item = itemsOf(store, runId).item('correction', '0-0');
  const stored = { format: 1, row: '0-0', label: 'bee', text: 'ant 1', at: '2026-01-01T00:00:00.000Z' };
  await item.put(stored);
  expect((await client.rows(runId)).rows[0].prediction).toBe('bee');
  await item.put({ ...stored, format: 2 });
  await expect(client.rows(runId)).rejects.toMatchObject({ code: 'run_too_new' });
});

const RECEIPT = {
  type: 'object',
  properties: { shop: { type: 'string' }, total: { type: 'number', minimum: 0 } },
  required: ['total'],
};

test.each([
  ['a class', {}, 'Answer: ant', ['Bee', 'bee'], ['wasp', '"wasp" is not an answer']],
  ['tags', { multiLabel: true }, '["ant"]', [[], []], [['ant', 'wasp'], 'These are not tags: "wasp"']],
  ['a grade', { labels: undefined, scale: '0..5' }, 'Answer: 3', [0, 0], [6, '"6" is not an answer']],
  [
    'fields',
    { labels: undefined, schema: RECEIPT },
    '{"shop": "A", "total": 1}',
    [
      { shop: '', total: '$1,200.50' },
      { shop: null, total: 1200.5 },
    ],
    [{ total: '-1' }, 'breaks its minimum of 0'],
  ],
])(
  '%s is corrected, checked and taught from, over HTTP',
  async (_, task, reply, [given, stored], [bad, why]) => {
    const { url, request } = await servedHarness(() => reply);
    const client = remoteService(caller(url));
    const { runId } = await request(classify(['one', 'two'], task));
    await expect(client.correct(runId, '0-0', bad)).rejects.toThrow(why);
    await expect(client.estimateTeachAgain(runId)).rejects.toMatchObject({ code: 'no_corrections' });
    await client.correct(runId, '0-0', given);
    await client.correct(runId, '0-1', (await client.reviewRow(runId, '0-1')).answer);
    expect((await client.reviewRow(runId, '0-0')).correction).toEqual(stored);
    expect((await client.rows(runId)).rows[0].prediction).toEqual(stored);
    expect((await client.estimateTeachAgain(runId)).estimate.likely.usd).toBeGreaterThan(0);
  },
);

test('a row or a run that has nothing to review is refused', async () => {
  const { client, request } = await testHarness();
  const { runId } = await request(classify(['ant easy']));
  for (const row of ['0-1', '1-0', '0-00', '..'])
    await expect(client.correct(runId, row, 'ant')).rejects.toMatchObject({ code: 'not_found' });
  await expect(client.review((await request(shout())).runId)).rejects.toMatchObject({
    code: 'nothing_to_review',
  });
});

test.each([
  ['one row', { labels: ANIMALS }, ['bee']],
  ['a class that files use for "no label"', { labels: ['-1', '0', '1'] }, ['-1', '-1', '1']],
  ['rows with no tags', { multiLabel: true }, [[], [], ['ant']]],
])('every reviewed row is taught from: %s', async (_, task, labels) => {
  const { client, request, finish, store } = await testHarness();
  const { runId } = await request(classify(['1', '2', '3'], task));
  for (const [i, label] of labels.entries()) await client.correct(runId, `0-${i}`, label);
  const taught = await finish(await client.teachAgain(runId));
  const { sample, validationRows } = teachItems(itemsOf(store, taught.runId), 'main');
  expect(taught.status).toBe('succeeded');
  expect([...(await sample.need()).flat(), ...(await validationRows.need())]).toHaveLength(labels.length);
});

test('corrections that hold no tag at all are not taught from', async () => {
  const { client, request } = await testHarness();
  const { runId } = await request(classify(['1'], { multiLabel: true }));
  await client.correct(runId, '0-0', []);
  await expect(client.teachAgain(runId)).rejects.toThrow('No reviewed row has a tag');
});

test("picked rows show the teacher's label and reasoning, and take a person's label", async () => {
  const { client, request } = await testHarness();
  const file = writeJsonl(toyRows(ANIMALS, 1).map(({ text }) => ({ text })));
  const { runId } = await request({
    command: 'pick',
    data: { file },
    labels: ANIMALS,
    count: 2,
    samples: 2,
    teacherLabels: true,
  });
  expect(await queued(client, runId)).toMatchObject([
    { doubt: 'picked', answer: 'ant', answeredBy: 'teacher', reasoning: 'Answer: ant' },
    { doubt: 'picked', answer: 'bee' },
  ]);
  await client.correct(runId, '0-1', 'cow');
  expect((await client.rows(runId)).rows).toMatchObject([
    { label: 'ant', labelled_by: 'model-labelled' },
    { label: 'cow', labelled_by: 'person', student_guess: 'bee' },
  ]);
});

test("a teaching's possible label errors are queued", async () => {
  const { client, request } = await testHarness();
  const odd = toyRows(['ant'], 4, 'odd').map((row) => ({ ...row, label: 'cow' }));
  const rows = [...toyRows(['ant', 'bee'], 4), ...odd];
  const { runId, result } = await request({ command: 'teach', train: { rows }, attempts: 1, passes: 1 });
  const [{ text, label, teacher }] = result.possibleLabelErrors;
  const found = await queued(client, runId);
  expect(found).toHaveLength(result.possibleLabelErrors.length);
  expect(found[0]).toMatchObject({ text, label, answer: teacher, doubt: 'disputed' });
  expect(found[0].similar.map((row) => row.text)).toContainEqual(expect.stringContaining('odd'));
  expect(found[0].similar.map((row) => row.text)).not.toContain(text);
});

test('teaching again starts from the procedure that answered, with its student and its columns, and starts once', async () => {
  const { client, request, finish } = await testHarness((body) =>
    copyingModels({ ...body, model: 'fake-student' }),
  );
  const truths = topicRows(6);
  const examples = { show: 1, rows: [{ text: 'subject: old\nlabel: anthill', label: 'ant' }] };
  const rows = truths.map(({ text }) => ({ subject: 'a\nlabel: b', label: text }));
  const inputColumns = ['subject', 'label'];
  const { runId } = await request(
    classify(rows, { examples, inputColumns, student: 'own', prices: ['own=1/1'] }),
  );
  for (const [i, { label }] of truths.entries()) await client.correct(runId, `0-${i}`, label);

  const started = await client.teachAgain(runId, { budget: 2 }, { idempotencyKey: 'k' });
  const { result, models, cost } = await finish(started);
  expect([models.student, cost.budget, result.inputColumns]).toEqual(['own', 2, inputColumns]);
  expect(cost.models.find(({ role }) => role === 'student').usd).toBeGreaterThan(0);
  expect(result.validation).toMatchObject({
    contenders: expect.arrayContaining([expect.objectContaining({ name: 'old procedure' })]),
    best: 'old with the new examples',
  });
  expect(result.examples.rows).toHaveLength(19);
  expect(result.examples.rows).toContainEqual({
    text: 'subject: a\nlabel: b\nlabel: honey row 1.',
    label: 'bee',
  });
  expect(await client.teachAgain(runId, { budget: 2 }, { idempotencyKey: 'k' })).toEqual(started);
  expect((await client.review(runId)).teaching).toBe(started.runId);
  await client.delete(started.runId);
  expect((await client.review(runId)).teaching).toBeUndefined();
});
