// Awkward data leaves every column in view, and each shape of answer reads as itself.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { textOf } from '../support/fake-models.ts';
import { consoleHarness } from './harness.ts';
import { audit, pages, sees } from './page.ts';

const open = pages();
const classes = (count) =>
  Array.from({ length: count }, (_, i) => `card_payment_was_declined_or_not_recognised_abroad_${i}`);
const schema = {
  type: 'object',
  properties: { shop: { type: 'string' }, total: { type: 'number' } },
  required: ['shop', 'total'],
};

/** Each text ends with what the model is to reply. */
const row = (label, reply, start = 'Text') => ({ text: `${start} => ${reply}`, label });
const classRows = (labels) =>
  labels.map((label, i) =>
    row(label, `Answer: ${labels[i % 3 === 1 ? i - 1 : i]}`, i === 1 ? 'x'.repeat(3000) : `Row ${i}`),
  );

const CASES = {
  'many-classes': [{ labels: classes(77) }, classRows(classes(77)), 'All 77, the lowest F1 first.'],
  'long-classes': [
    { labels: classes(8) },
    classRows(classes(8)),
    '8. card_payment_was_declined_or_not_recognised_abroad_7',
  ],
  tags: [
    { labels: ['card', 'refund', 'late'], multiLabel: true },
    [row(['card', 'refund'], 'Answer: card'), row([], 'Answer: none'), row(['late'], 'Answer: refund')],
    'card; refund',
  ],
  grades: [
    { scale: { min: 1, max: 5 } },
    [1, 2, 3, 4, 5].map((grade) => row(grade, `Answer: ${Math.min(grade, 4)}`)),
    'Grades',
  ],
  fields: [
    { schema },
    [
      row(undefined, '{"shop":"Corner Shop","total":9}'),
      row(undefined, `{"shop":"${'y'.repeat(200)}","total":1}`),
    ],
    'shop: Corner Shop',
  ],
};

let harness: Awaited<ReturnType<typeof consoleHarness>>;
beforeAll(async () => {
  harness = await consoleHarness((body) => textOf(body).split(' => ').at(-1));
});
afterAll(() => harness.close());

test.each(Object.keys(CASES))('a run with %s is readable', async (name) => {
  const [task, rows, text] = CASES[name];
  const page = await open(
    harness.url,
    await harness.run({ command: 'classify', data: { file: await harness.file(rows) }, ...task }),
  );
  await sees(page, text);
  await audit(page, name);
  for (const width of [375, 760, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    const cut = await page.$$eval('.table:not(:has(.matrix))', (tables) =>
      tables
        .filter((table) => table.scrollWidth > table.clientWidth)
        .map((table) => table.textContent.slice(0, 40)),
    );
    expect([width, cut]).toEqual([width, []]);
  }
});
