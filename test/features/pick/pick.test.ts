import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { encodeRows } from '../../../lib/files/write/rows.ts';
import { textOf, toyModels, toyRows } from '../../support/fake-models.ts';
import { rowsOf, tempFolder, testHarness, writeJsonl } from '../../support/harness.ts';

const LABELS = ['ant', 'bee', 'cow'];
const ROWS = toyRows(LABELS, 12).map(({ id, text }) => ({ id, text }));
const pick = (more) => ({
  command: 'pick',
  data: { file: writeJsonl([...ROWS, ROWS[6], ROWS[6]]) },
  labels: LABELS,
  count: 6,
  ...more,
});

/** On a tricky row the student wavers once in its five samples, and twice if the row is an ant's. */
function wavering() {
  const asked = new Map();
  return (body) => {
    const [label, difficulty] = textOf(body).split(' ');
    if (body.model === 'fake-teacher' || body.temperature === 0)
      return body.model === 'fake-teacher' &&
        body.messages.length === 2 &&
        !body.messages[0].content.startsWith('You are')
        ? `Answer: ${label}`
        : toyModels(body);
    const turn = asked.get(textOf(body)) ?? 0;
    asked.set(textOf(body), turn + 1);
    return `Answer: ${difficulty === 'tricky' && turn < (label === 'ant' ? 2 : 1) ? LABELS.find((other) => other !== label) : label}`;
  };
}

test('the least sure rows are picked, spread over the classes, and left for a person to label', {
  tags: 'slow',
}, async () => {
  const { request, meter, store } = await testHarness(wavering());
  const { runId, result } = await request(pick());

  expect(meter.requests).toHaveLength(ROWS.length * 5);
  expect(result).toMatchObject({ picked: 6, modelLabelled: 0, guesses: { ant: 2, bee: 2, cow: 2 } });
  const rows = await rowsOf(store, runId);
  expect(rows[0]).toEqual({
    id: 6,
    text: 'ant tricky row 6',
    label: null,
    labelled_by: null,
    student_guess: 'ant',
    agreement: 0.6,
  });
  for (const { text } of rows) expect(text).toContain('tricky');
});

test("the teacher's labels are marked model-labelled, and teach takes the file", {
  tags: 'slow',
}, async () => {
  const { request, client, store } = await testHarness(wavering());
  const picked = await request(pick({ teacherLabels: true }));
  for (const row of await rowsOf(store, picked.runId)) {
    expect(row).toMatchObject({ label: row.text.split(' ')[0], labelled_by: 'model-labelled' });
  }

  const file = join(tempFolder(), 'to-label.csv');
  await writeFile(file, encodeRows('.csv', await client.rows(picked.runId)));
  expect((await request({ command: 'teach', train: { file }, method: 'prts' })).result.steps).toContain(
    'Mind',
  );
});
