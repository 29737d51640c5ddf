import { describe, expect, test } from 'vitest';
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
import { testHarness } from '../../support/harness.ts';
import { byName, file, teach } from './requests.ts';

describe('the contest', () => {
  test('examples win where they help, beside both yardsticks, and each contender has a score and a cost', async () => {
    const { request } = await testHarness(copyingModels);
    const { result } = await request(teach(topicRows(100), { test: file(topicRows(10, 'new')) }));

    expect(result).toMatchObject({ steps: '', examples: { show: 6, choose: 'nearest' } });
    expect(result.validation).toMatchObject({ rows: 90, best: 'examples', verdict: 'helped' });
    const contenders = byName(result);
    expect(Object.keys(contenders)).toEqual([
      'plain prompt',
      'examples',
      'likeliest examples',
      'steps',
      'steps and examples',
      'steps and examples, reasoning',
      'teacher alone',
      'linear model',
    ]);
    for (const { score, interval } of Object.values(contenders))
      expect(interval[0] <= score && score <= interval[1]).toBe(true);
    expect(contenders['linear model']).toMatchObject({ accuracy: 1, usdPerThousandRows: 0, yardstick: true });
    expect(contenders['teacher alone']).toMatchObject({ accuracy: 1, rows: 50, yardstick: true });
    // The steps add nothing to the examples, and cost more.
    expect(contenders['steps and examples'].accuracy).toBe(1);
    expect(contenders['steps and examples'].usdPerThousandRows).toBeGreaterThan(
      contenders.examples.usdPerThousandRows,
    );
    expect([contenders.steps.rows, contenders['plain prompt'].rows]).toEqual([25, 25]);
    expect(result.test.change).toMatchObject({ fixed: 20, broken: 0 });
  });

  test('steps win where examples do not help, and are followed at once', { tags: 'slow' }, async () => {
    const { request } = await testHarness();
    const { result } = await request(teach(toyRows(LABELS, 100)));
    for (const label of LABELS.slice(1)) expect(result.steps).toContain(`Mind ${label}.`);
    expect(result).toMatchObject({
      atOnce: true,
      validation: { verdict: 'helped', best: expect.stringMatching(/^pass \d steps$/) },
    });
    expect(result.examples).toBeUndefined();
    expect(byName(result)[result.validation.best].accuracy).toBe(1);
  });

  test('reasoning wins only if the student needs it, and can be ruled out', { tags: 'slow' }, async () => {
    const needsReasoning = (body) =>
      isAnswering(body)
        ? `Answer: ${promptOf(body).includes('Give your reasoning') ? textOf(body).split(' ')[0] : 'ant'}`
        : toyModels(body);
    const { request } = await testHarness(needsReasoning);
    const { result } = await request(teach(toyRows(LABELS, 60)));
    expect([result.validation.best, result.atOnce]).toEqual(['steps, reasoning', undefined]);
    expect((await request(teach(toyRows(LABELS, 60), { reasoning: false }))).result.validation.best).toBe(
      'plain prompt',
    );
  });

  test('a harmful teacher leaves the plain prompt, and says so', { tags: 'slow' }, async () => {
    const { request } = await testHarness((body) =>
      kindOf(body) === 'guided' ? 'Answer: ant' : toyModels(body),
    );
    const { result } = await request(teach(toyRows(LABELS, 200), { test: file(toyRows(LABELS, 3, 'new')) }));
    expect([result.steps, result.examples]).toEqual(['', undefined]);
    expect(result.validation).toMatchObject({ best: 'plain prompt', verdict: 'did-not-help' });
    expect(byName(result).steps.rows).toBeLessThanOrEqual(50);
    expect(result.test.after.accuracy).toBe(result.test.before.accuracy);
  });

  test('steps that only turn wrong answers into unreadable ones are no gain', { tags: 'slow' }, async () => {
    const { request } = await testHarness((body) => {
      const stumped =
        textOf(body).includes('tricky') && body.messages[0].content.includes('Follow these steps');
      return stumped ? 'Hard to say.' : kindOf(body) === 'follow-up' ? 'No idea.' : toyModels(body);
    });
    const { result } = await request(teach(toyRows(LABELS, 200), { passes: 0 }));
    expect(result.validation).toMatchObject({ best: 'plain prompt', verdict: 'did-not-help' });
  });

  test('steps with fewer rows right but a higher macro-F1 are not dropped', { tags: 'slow' }, async () => {
    const rows = Array.from({ length: 700 }, (_, i) => ({
      text: `${i % 10 ? 'ant' : 'bee'} ${i}`,
      label: i % 10 ? 'ant' : 'bee',
    }));
    const { request } = await testHarness((body) => {
      if (!isStudent(body)) return toyModels(body);
      const [label, number] = textOf(body).split(' ');
      return `Answer: ${kindOf(body) === 'guided' && (label === 'bee' || number % 10 > 7) ? 'bee' : 'ant'}`;
    });
    const { result } = await request(teach(rows, { passes: 0, examples: 0 }));
    expect(result.validation.best).toBe('steps');
  });

  test('a gain on a handful of rows is too few to tell, and with none the fullest procedure is returned', {
    tags: 'slow',
  }, async () => {
    const { request } = await testHarness(copyingModels);
    expect((await request(teach(topicRows(7)))).result.validation).toMatchObject({ verdict: 'too-few-rows' });
    const { result } = await request(teach(topicRows(1)));
    expect(result).toMatchObject({ steps: expect.stringContaining('Read the text'), examples: { show: 2 } });
    expect(result.validation).toMatchObject({ rows: 0, verdict: 'too-few-rows' });
  });

  test("the user's own validation rows are used, and left out of the training rows", {
    tags: 'slow',
  }, async () => {
    const { request } = await testHarness(copyingModels);
    const rows = topicRows(20);
    const { result } = await request(
      teach(rows, { validation: file([...topicRows(10, 'own'), ...rows.slice(0, 3)]) }),
    );
    expect([result.validation.rows, result.examples.rows.length]).toEqual([33, 57]);
  });

  test('with no examples wanted, no training text is in the result or in a prompt of the student', {
    tags: 'slow',
  }, async () => {
    const { request, meter } = await testHarness(copyingModels);
    const { result } = await request(teach(topicRows(20), { examples: 0 }));
    expect(result.examples).toBeUndefined();
    expect(meter.requests.filter(isStudent).flatMap(examplesIn)).toEqual([]);
  });

  test('with no steps wanted, no teacher is chosen or called', async () => {
    const { request, client, meter } = await testHarness(copyingModels);
    const given = teach(topicRows(20), { steps: false });
    const { models, result, cost } = await request(given);
    expect([models, result.validation.best]).toEqual([{ student: 'fake-student' }, 'examples']);
    expect(meter.requests.every(isStudent)).toBe(true);
    expect((await client.estimate(given)).estimate.worst.usd).toBeGreaterThan(cost.usd);
  });

  test.each([
    [{ method: 'prts', target: 0.9 }, /prts.*--target/],
    [{ steps: false, examples: 0 }, /nothing to teach/],
  ])('%o is refused before any call', async (options, message) => {
    const { request, meter } = await testHarness();
    await expect(request(teach(topicRows(5), options))).rejects.toThrow(message);
    expect(meter.requests).toEqual([]);
  });
});
