import { describe, expect, test } from 'vitest';
import { currentStepsOf, kindOf, textOf, toyModels, toyRows } from '../../support/fake-models.ts';
import { promptOf } from '../../support/fake-provider.ts';
import {
  copyingModels,
  isAnswering,
  isStudent,
  ANIMALS as LABELS,
  topicRows,
} from '../../support/fake-student.ts';
import { testHarness } from '../../support/harness.ts';
import { file, teach } from './requests.ts';

describe('corrections', () => {
  const old = { steps: '1. Read the text.', atOnce: true, examples: { show: 3, rows: topicRows(40) } };
  const corrections = Array.from({ length: 30 }, (_, i) => ({
    text: `anthill buzzing swarm ${i}.`,
    label: 'bee',
  }));
  const correct = (rows, more) => teach(rows, { labels: LABELS, ...more });

  test('become examples, beside all the old ones, and are compared on rows that were right too', {
    tags: 'slow',
  }, async () => {
    const { request, meter } = await testHarness(copyingModels);
    const { result } = await request(
      correct(corrections, { from: { ...old, threshold: { confidence: 0.9 } } }),
    );
    expect(result.validation).toMatchObject({
      best: 'old with the new examples',
      verdict: 'helped',
      rows: 15 + 36,
    });
    expect(result.validation.message).toMatch(/fixed 15 and broke 0.*old threshold no longer holds/);
    expect([result.steps, result.examples.rows.length, result.threshold]).toEqual([
      old.steps,
      150,
      undefined,
    ]);
    // Nothing is still wrong, so nothing is revised.
    expect(meter.requests.filter((body) => !isAnswering(body))).toEqual([]);
  });

  test('join the examples even when they are too few to show a gain, but a validation file never does', async () => {
    const { request } = await testHarness(copyingModels);
    const { result } = await request(
      correct(corrections.slice(0, 2), { from: old, validation: file(topicRows(10, 'own')) }),
    );
    expect(result.examples.rows.slice(0, -2)).toEqual(old.examples.rows);
    expect(result.examples.rows.slice(-2)).toEqual(expect.arrayContaining(corrections.slice(0, 2)));
  });

  test('cannot drop the old examples uncompared', async () => {
    await expect(
      (await testHarness()).request(correct(corrections, { from: old, examples: 0 })),
    ).rejects.toThrow(/--no-examples/);
  });

  test('that gain nothing leave old steps whole, threshold and all, and the test compares old with new', async () => {
    const { request } = await testHarness();
    const from = { steps: '1. Mind ant. Mind bee. Mind cow.', threshold: { confidence: 0.9 } };
    const { result } = await request(
      correct(toyRows(LABELS, 10), { from, target: 0.9, test: file(toyRows(LABELS, 5, 'new')) }),
    );
    expect(result).toMatchObject({
      ...from,
      validation: { best: 'old procedure', message: expect.stringContaining('were not added') },
    });
    expect(result.examples).toBeUndefined();
    expect(result.test).toMatchObject({ from: 'old', before: { accuracy: 1 }, after: { accuracy: 1 } });
  });

  const overcorrecting = (body) => {
    if (kindOf(body) === 'revision') return `${currentStepsOf(body)}\n2. Always say bee.`;
    return isStudent(body) && promptOf(body).includes('Always say bee')
      ? 'Answer: bee'
      : isAnswering(body)
        ? `Answer: ${textOf(body).includes('swarm') ? 'ant' : copyingModels({ ...body, model: 'teacher' }).slice(8)}`
        : toyModels(body);
  };

  test.each([
    ['with old examples to compare on', old],
    ['with nothing to compare on', old.steps],
  ])('do not bring in steps that mend them and break the rest, %s', { tags: 'slow' }, async (_, from) => {
    const { request } = await testHarness(overcorrecting);
    const many = Array.from({ length: 120 }, (_, i) => ({ text: `anthill swarm ${i}.`, label: 'bee' }));
    const { result } = await request(correct(many, { from }));
    expect(result.hardExamples[0].right).toBe(true);
    expect(result.steps).toBe(old.steps);
  });

  test('revise the steps for what examples do not mend', { tags: 'slow' }, async () => {
    const { request, meter } = await testHarness();
    const { result } = await request(teach(toyRows(LABELS, 60), { from: '1. Mind ant. Mind bee.' }));
    expect(result.hardExamples.map(({ label }) => label)).toEqual(['cow']);
    expect(result.steps).toMatch(/^1\. Mind ant\. Mind bee\.\n2\. Mind cow\./);
    expect(meter.requests.map(kindOf)).not.toContain('initial');
  });
});
