import { describe, expect, test } from 'vitest';
import { classesOf, textOf, toyModels, toyRows } from '../../support/fake-models.ts';
import {
  copyingModels,
  isStudent,
  ANIMALS as LABELS,
  topicRows,
  withProbability,
} from '../../support/fake-student.ts';
import { testHarness } from '../../support/harness.ts';
import { byName, file, teach } from './requests.ts';

describe('a target', () => {
  /** Wrong, and unsure, on a fifth of the rows. */
  const doubting = (body) => {
    if (!isStudent(body)) return toyModels(body);
    const [label, , , id] = textOf(body).split(' ');
    return id % 5 === 0
      ? withProbability(label === 'ant' ? 'bee' : 'ant', 0.4)
      : withProbability(label, 0.9 + id / 1e5);
  };
  const quick = { passes: 0, examples: 0, reasoning: false, validationRows: 10 };

  test('gives a threshold with its share and cost, which then sends on just the unsure rows', {
    tags: 'slow',
  }, async () => {
    const { request } = await testHarness(doubting);
    const { result } = await request(teach(toyRows(LABELS, 300), { target: 0.95, ...quick }));
    expect(result.threshold).toMatchObject({ from: 'logprobs', student: 'fake-student', target: 0.95 });
    expect(result.threshold.confidence).toBeGreaterThan(0.4);
    const { target } = result.validation;
    expect(target).toMatchObject({ met: true, rows: 200, message: expect.stringContaining('90% certainty') });
    expect([target.unsure < 0.35, target.usdPerThousandRows > 0]).toEqual([true, true]);
    const chosen = target.curve.find(({ confidence }) => confidence === result.threshold.confidence);
    expect(chosen.unsure).toBe(target.unsure);
    expect(chosen.accuracy).toBeGreaterThan(0.95);

    const { labels, steps, threshold } = result;
    const sent = await request({
      command: 'classify',
      data: file(toyRows(LABELS, 10, 'new')),
      labels,
      steps,
      threshold: { ...threshold, confidence: 0.5 },
      unsure: 'teacher',
    });
    expect(sent.result.answeredBy).toMatchObject({ student: { rows: 24, right: 24 }, teacher: { rows: 6 } });
  });

  test('that a sure and wrong student cannot meet gives no threshold, and says so', async () => {
    const { request } = await testHarness((body) =>
      isStudent(body) ? withProbability(classesOf(body)[0], 0.99) : toyModels(body),
    );
    const { result } = await request(teach(toyRows(LABELS, 150), { target: 0.9, ...quick }));
    expect(result.threshold).toBeUndefined();
    expect(result.validation.target).toMatchObject({
      met: false,
      message: expect.stringContaining('cannot be met'),
      curve: [{ unsure: 0 }],
    });
  });

  test('that the rows are too few to show is said in the dry run', async () => {
    const { warnings } = await (await testHarness()).client.estimate(
      teach(toyRows(LABELS, 20), { target: 0.95 }),
    );
    expect(warnings.join()).toMatch(/No threshold will be set.*a file of about 236 labelled rows/);
  });

  /** Sure of everything, and right on all but the texts that start with "hard". */
  const overconfident = (body) =>
    withProbability(textOf(body).startsWith('hard') ? 'ant' : textOf(body).split(' ')[0], 0.99);
  const easy = toyRows(['ant', 'bee'], 1500);

  test.each([
    [
      'a tail of rare classes',
      Array.from({ length: 400 }, (_, i) => ({ text: `hard ${i}`, label: `rare${i % 80}` })),
    ],
    ['one text that is repeated', Array(400).fill({ text: 'hard', label: 'bee' })],
  ])('is not claimed when the errors are %s', { tags: 'slow' }, async (_, hard) => {
    const { request } = await testHarness(overconfident);
    const { result } = await request(
      teach([...easy, ...hard], {
        target: 0.95,
        steps: false,
        examples: 1,
        reasoning: false,
        validationRows: 100,
      }),
    );
    expect(result.validation.target.met).toBe(false);
    if (hard[0].label !== 'bee') expect(byName(result)['plain prompt'].accuracy).toBeLessThan(0.97);
  });

  test("is not set on an old procedure's own examples, which all stay", async () => {
    const rows = topicRows(100);
    const from = {
      steps: '',
      examples: { show: 1, choose: 'likeliest', rows },
      threshold: { confidence: 0.5 },
    };
    const { result } = await (await testHarness(copyingModels)).request(
      teach(rows, { from, target: 0.9, steps: false }),
    );
    expect(result.validation.target).toMatchObject({ met: false, rows: 0 });
    expect(result.examples.rows).toHaveLength(rows.length);
  });

  test('that was set on log probabilities stops a run whose student gives none', async () => {
    const { request } = await testHarness();
    const threshold = { confidence: 0.9, from: 'logprobs' };
    const { error } = await request({
      command: 'classify',
      data: file(toyRows(LABELS, 2)),
      labels: LABELS,
      threshold,
      unsure: 'blank',
    });
    expect(error.code).toBe('no_logprobs');
  });
});
