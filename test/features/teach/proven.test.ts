import { describe, expect, test } from 'vitest';
import { Narrator } from '../../../lib/cli/views/events.ts';
import { itemsOf } from '../../../lib/engine/items.ts';
import { teachItems } from '../../../lib/features/teach/loop/job.ts';
import {
  classesOf,
  currentStepsOf,
  kindOf,
  rightClassOf,
  textOf,
  toyModels,
  toyRows,
} from '../../support/fake-models.ts';
import { apiError, promptOf } from '../../support/fake-provider.ts';
import {
  copyingModels,
  examplesIn,
  isAnswering,
  isStudent,
  isStudy,
  ANIMALS as LABELS,
  topicRows,
  withProbability,
} from '../../support/fake-student.ts';
import { eventsOfRun, testHarness, writeJsonl } from '../../support/harness.ts';
import { size } from '../../support/size.ts';

const file = (rows) => ({ file: writeJsonl(rows) });
const teach = (rows, more = {}) => ({ command: 'teach', train: file(rows), ...more });
const byName = ({ validation }) => Object.fromEntries(validation.contenders.map((one) => [one.name, one]));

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

  test('steps win where examples do not help, and are followed at once', async () => {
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

  test('reasoning wins only if the student needs it, and can be ruled out', async () => {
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

  test('a harmful teacher leaves the plain prompt, and says so', async () => {
    const { request } = await testHarness((body) =>
      kindOf(body) === 'guided' ? 'Answer: ant' : toyModels(body),
    );
    const { result } = await request(teach(toyRows(LABELS, 200), { test: file(toyRows(LABELS, 3, 'new')) }));
    expect([result.steps, result.examples]).toEqual(['', undefined]);
    expect(result.validation).toMatchObject({ best: 'plain prompt', verdict: 'did-not-help' });
    expect(byName(result).steps.rows).toBeLessThanOrEqual(50);
    expect(result.test.after.accuracy).toBe(result.test.before.accuracy);
  });

  test('steps that only turn wrong answers into unreadable ones are no gain', async () => {
    const { request } = await testHarness((body) => {
      const stumped =
        textOf(body).includes('tricky') && body.messages[0].content.includes('Follow these steps');
      return stumped ? 'Hard to say.' : kindOf(body) === 'follow-up' ? 'No idea.' : toyModels(body);
    });
    const { result } = await request(teach(toyRows(LABELS, 200), { passes: 0 }));
    expect(result.validation).toMatchObject({ best: 'plain prompt', verdict: 'did-not-help' });
  });

  test('steps with fewer rows right but a higher macro-F1 are not dropped', async () => {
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

  test('a gain on a handful of rows is too few to tell, and with none the fullest procedure is returned', async () => {
    const { request } = await testHarness(copyingModels);
    expect((await request(teach(topicRows(7)))).result.validation).toMatchObject({ verdict: 'too-few-rows' });
    const { result } = await request(teach(topicRows(1)));
    expect(result).toMatchObject({ steps: expect.stringContaining('Read the text'), examples: { show: 2 } });
    expect(result.validation).toMatchObject({ rows: 0, verdict: 'too-few-rows' });
  });

  test("the user's own validation rows are used, and left out of the training rows", async () => {
    const { request } = await testHarness(copyingModels);
    const rows = topicRows(20);
    const { result } = await request(
      teach(rows, { validation: file([...topicRows(10, 'own'), ...rows.slice(0, 3)]) }),
    );
    expect([result.validation.rows, result.examples.rows.length]).toEqual([33, 57]);
  });

  test('with no examples wanted, no training text is in the result or in a prompt of the student', async () => {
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

test('no validation, threshold or test row is among any examples, or in any request for steps', async () => {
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

describe('the teacher', () => {
  test("reads every row that fits, by class, with the student's confusions", async () => {
    const { request, meter } = await testHarness(copyingModels);
    const { result } = await request(teach(topicRows(50)));
    const study = promptOf(meter.requests.find(isStudy));
    for (const { text, label } of result.examples.rows)
      expect(study.split(`Class ${label}:`)[1].split('\n\n')[0]).toContain(text);
    expect(study).toMatch(/- bee taken for ant: \d+/);
  });

  test('reads less under a small budget, and half as much after a prompt that was too long', async () => {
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

  test('studies many classes in groups of like ones, and the run ends with a verdict in few lines', async () => {
    const labels = Array.from({ length: size({ small: 26, full: 78 }) }, (_, i) => `c${i}`);
    const family = (label) =>
      `${labels.indexOf(label) % 13}`.repeat(2).replace(/\d/g, (digit) => `${'bcdfghjklm'[digit]}uo`);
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

  test('revises for a group of like errors beside right rows, by edits, and hears how its last ones did', async () => {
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

  test('that writes no steps leaves the examples, and ends only a teaching that has none', async () => {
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

  test('gives a threshold with its share and cost, which then sends on just the unsure rows', async () => {
    const { request } = await testHarness(doubting);
    const { result } = await request(teach(toyRows(LABELS, 300), { target: 0.95, ...quick }));
    expect(result.threshold).toMatchObject({ from: 'logprobs', student: 'fake-student', target: 0.95 });
    expect(result.threshold.confidence).toBeGreaterThan(0.4);
    const { target } = result.validation;
    expect(target).toMatchObject({ met: true, rows: 200, message: expect.stringContaining('90% certainty') });
    expect([target.unsure < 0.35, target.usdPerThousandRows > 0]).toEqual([true, true]);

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
    });
  });

  test('that the rows are too few to show is said in the dry run', async () => {
    const { warnings } = await (await testHarness()).client.estimate(
      teach(toyRows(LABELS, 20), { target: 0.95 }),
    );
    expect(warnings.join()).toMatch(/at least 59 rows.*only 15/);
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
  ])('is not claimed when the errors are %s', async (_, hard) => {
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

describe('corrections', () => {
  const old = { steps: '1. Read the text.', atOnce: true, examples: { show: 3, rows: topicRows(40) } };
  const corrections = Array.from({ length: 30 }, (_, i) => ({
    text: `anthill buzzing swarm ${i}.`,
    label: 'bee',
  }));
  const correct = (rows, more) => teach(rows, { labels: LABELS, ...more });

  test('become examples, beside all the old ones, and are compared on rows that were right too', async () => {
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
  ])('do not bring in steps that mend them and break the rest, %s', async (_, from) => {
    const { request } = await testHarness(overcorrecting);
    const many = Array.from({ length: 120 }, (_, i) => ({ text: `anthill swarm ${i}.`, label: 'bee' }));
    const { result } = await request(correct(many, { from }));
    expect(result.hardExamples[0].right).toBe(true);
    expect(result.steps).toBe(old.steps);
  });

  test('revise the steps for what examples do not mend', async () => {
    const { request, meter } = await testHarness();
    const { result } = await request(teach(toyRows(LABELS, 60), { from: '1. Mind ant. Mind bee.' }));
    expect(result.hardExamples.map(({ label }) => label)).toEqual(['cow']);
    expect(result.steps).toMatch(/^1\. Mind ant\. Mind bee\.\n2\. Mind cow\./);
    expect(meter.requests.map(kindOf)).not.toContain('initial');
  });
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
])("the dry run's worst case bounds each model's calls and cost for %s", async (_, options) => {
  const { request, client } = await testHarness();
  const given = teach(toyRows(LABELS, 50), options);
  const { worst } = (await client.estimate(given)).estimate;
  for (const { role, calls, usd } of (await request(given)).cost.models) {
    const bound = worst.models.find((model) => model.role === role);
    expect([calls <= bound.calls, usd <= bound.usd]).toEqual([true, true]);
  }
});
