import { describe, expect, test } from 'vitest';
import { Narrator } from '../../../lib/cli/views/events.ts';
import { kindOf, rightClassOf, textOf, toyModels, toyRows } from '../../support/fake-models.ts';
import { apiError, promptOf } from '../../support/fake-provider.ts';
import {
  copyingModels,
  examplesIn,
  isAnswering,
  isStudy,
  ANIMALS as LABELS,
  topicRows,
} from '../../support/fake-student.ts';
import { eventsOfRun, testHarness } from '../../support/harness.ts';
import { size } from '../../support/size.ts';
import { teach } from './requests.ts';

describe('the teacher', () => {
  test("reads every row that fits, by class, with the student's confusions", { tags: 'slow' }, async () => {
    const { request, meter } = await testHarness(copyingModels);
    const { result } = await request(teach(topicRows(50)));
    const study = promptOf(meter.requests.find(isStudy));
    for (const { text, label } of result.examples.rows)
      expect(study.split(`Class ${label}:`)[1].split('\n\n')[0]).toContain(text);
    expect(study).toMatch(/- bee taken for ant: \d+/);
  });

  test('reads less under a small budget, and half as much after a prompt that was too long', {
    tags: 'slow',
  }, async () => {
    const rows = topicRows(400, 'a row of some length');
    const sizes = async (options, respond = copyingModels) => {
      const { request, meter } = await testHarness(respond);
      await request(teach(rows, { examples: 0, passes: 0, reasoning: false, validationRows: 5, ...options }));
      return meter.requests.filter(isStudy).map((body) => promptOf(body).length);
    };
    const [[whole], [small]] = [await sizes({}), await sizes({ budget: 0.05 })];
    expect(small).toBeLessThan(whole / 2);
    const tooLong = apiError.bind(null, 400, { code: 'context_length_exceeded' });
    const tries = await sizes({}, (body) =>
      promptOf(body).length > 20_000 ? tooLong() : copyingModels(body),
    );
    expect([tries[0], tries.at(-1) < 20_000]).toEqual([whole, true]);
  });

  test('studies many classes in groups of like ones, and the run ends with a verdict in few lines', {
    tags: 'slow',
  }, async () => {
    const labels = Array.from({ length: size({ small: 26, full: 78 }) }, (_, i) => `c${i}`);
    // Classes 13 apart share a word, which is like no other family's.
    const family = (label) => 'bdfghjklmnprs'[labels.indexOf(label) % 13].repeat(8);
    const rows = toyRows(labels, 30).map(({ id, label }) => ({
      text: `${family(label)} ${label} ${id}`,
      label,
    }));
    const { request, meter, store } = await testHarness((body) => {
      if (!isAnswering(body)) return toyModels(body);
      const [, label, id] = textOf(body).split(' ');
      return `Answer: ${Math.floor(id / labels.length) % 9 > 0 || examplesIn(body).length > 0 ? label : labels.at(labels.indexOf(label) - 13)}`;
    });
    const { runId, result } = await request(teach(rows));

    const groups = meter.requests
      .filter(isStudy)
      .map((body) => [...promptOf(body).matchAll(/^Class (\w+):/gm)].map(([, label]) => label));
    expect(groups.flat().sort()).toEqual(labels.toSorted());
    for (const group of groups) {
      expect(group.length).toBeLessThanOrEqual(12);
      for (const label of group) expect(group).toContain(labels.at(labels.indexOf(label) - 13));
    }
    expect(result.validation).toMatchObject({ rows: 8 * labels.length, verdict: 'helped' });
    const narrator = new Narrator();
    expect(
      (await eventsOfRun(store, runId)).flatMap((event) => narrator.describe(event)?.split('\n') ?? [])
        .length,
    ).toBeLessThan(60);
  });

  test('revises for a group of like errors beside right rows, by edits, and hears how its last ones did', {
    tags: 'slow',
  }, async () => {
    const { request, meter } = await testHarness((body) => {
      if (kindOf(body) !== 'revision') return toyModels(body);
      return promptOf(body).includes('Attempt 1')
        ? `ADD AFTER 0: Mind ${rightClassOf(body)}.`
        : 'REPLACE 1: Guess.';
    });
    const { result } = await request(teach(toyRows(LABELS, 100)));
    const [first, second] = meter.requests.filter((body) => kindOf(body) === 'analysis').map(promptOf);
    expect(first.match(/The student answered/g).length).toBeGreaterThan(1);
    expect(first).toMatch(/must stay right:\n\nText: \w+ easy/);
    expect(second).toMatch(/Attempt 1: .* no more rows right, so they were undone/);
    expect(result.steps).toMatch(/^1\. Mind \w+\.\n.*\d\. Read the text\.$/s);
    expect(result.steps).not.toContain('Guess');
  });

  test('loses a step that quotes a row, and keeps the others', async () => {
    const { request } = await testHarness((body) =>
      isStudy(body)
        ? `1. Read it.\n2. If it says "${/Class ant:\n- (.*)/.exec(promptOf(body))[1]}", choose ant.`
        : toyModels(body),
    );
    const { result } = await request(teach(toyRows(LABELS, 9, 'with a few more words'), { passes: 0 }));
    expect(result.initialSteps).toBe('1. Read it.');
  });

  test('that writes no steps leaves the examples, and ends only a teaching that has none', {
    tags: 'slow',
  }, async () => {
    const { request } = await testHarness((body) =>
      isAnswering(body) ? copyingModels(body) : 'I would rather not.',
    );
    const { result, warnings } = await request(teach(topicRows(30)));
    expect([result.validation.best, warnings.join()]).toEqual([
      'examples',
      expect.stringContaining('no usable steps'),
    ]);
    expect((await request(teach(topicRows(30), { examples: 0 }))).error.code).toBe('no_steps');
  });

  test('lists a label that it disputes', async () => {
    const rows = [...toyRows(['ant', 'bee'], 9), { text: 'ant easy but mislabelled', label: 'cow' }];
    const { result } = await (await testHarness()).request(teach(rows));
    expect(result.possibleLabelErrors).toEqual([
      { text: 'ant easy but mislabelled', label: 'cow', teacher: 'ant' },
    ]);
  });
});
