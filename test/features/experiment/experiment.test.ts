import { expect, test } from 'vitest';
import { kindOf, textOf, toyModels, toyRows } from '../../support/fake-models.ts';
import { promptOf } from '../../support/fake-provider.ts';
import { solverReply } from '../../support/fake-solver.ts';
import { testHarness, writeJsonl } from '../../support/harness.ts';

const LABELS = ['ant', 'bee', 'cow'];
const animals = (more = {}) => ({
  train: writeJsonl(toyRows(LABELS, 12)),
  test: writeJsonl(toyRows(LABELS, 12, 'held-out')),
  ...more,
});
const experiment = (spec, settings = {}) => ({
  command: 'experiment',
  experiment: { datasets: [animals()], ...spec },
  ...settings,
});
const ofKind = (meter, kind) => meter.requests.filter((body) => kindOf(body) === kind);
const onTestRows = (meter) => meter.requests.filter((body) => textOf(body).includes('held-out'));
const shownIn = (body) =>
  body.messages
    .slice(1, -1)
    .filter(({ role }) => role === 'user')
    .map(({ content }) => content.slice(6));
const table = ({ cells }) =>
  cells.map(({ method, setting, score }) => [method, setting, Math.round(100 * score)]);

test('the 11 prompt cells share one teaching a repeat, and test rows never reach the teacher', {
  tags: 'slow',
}, async () => {
  const { request, meter, client } = await testHarness();
  const grid = experiment({
    methods: ['default', 'auto', 'its', 'prts'],
    settings: ['zero-shot', 'few-shot', 'few-shot-cot'],
    repeats: 2,
  });
  const { estimate } = await client.estimate(grid);
  expect(meter.requests).toEqual([]);
  const { status, result, cost } = await request(grid);

  expect(status).toBe('succeeded');
  expect(result.cells).toHaveLength(11);
  for (const { method, score, interval } of result.cells) {
    expect(score === 1).toBe(method === 'prts');
    expect(interval[0] < score && score <= interval[1]).toBe(true);
  }
  expect([ofKind(meter, 'initial').length, ofKind(meter, 'analysis').length]).toEqual([2, 6]);
  expect(onTestRows(meter)).toHaveLength(11 * 2 * 36);
  expect(
    meter.requests
      .filter((body) => body.model === 'fake-teacher')
      .map(promptOf)
      .join(),
  ).not.toContain('held-out');
  expect(
    result.comparisons.find(({ from, to }) => from.method === 'its' && to.method === 'prts').pCorrected,
  ).toBeLessThan(0.05);
  const teachingOf = (name) => result.cells.find(({ method }) => method === name).teaching.calls;
  expect(teachingOf('its')).toBe(
    meter.requests.filter(
      (body) =>
        kindOf(body) === 'initial' || (kindOf(body) === 'plain' && !textOf(body).includes('held-out')),
    ).length,
  );
  expect(teachingOf('prts')).toBeGreaterThan(teachingOf('its'));
  expect(estimate.worst.usd).toBeGreaterThan(cost.usd);
  expect(estimate.likely.calls / cost.calls).toBeCloseTo(1, 0);

  const explained = onTestRows(meter).filter((body) => promptOf(body).includes('first word'));
  expect(explained).toHaveLength(3 * 2 * 36);
  expect(explained[0].messages[2].content).toMatch(/^It says so in its first word\.\nAnswer: (ant|bee|cow)$/);
});

test("the same experiment again costs nothing, and each cell still shows its method's cost", {
  tags: 'slow',
}, async () => {
  const { request, meter } = await testHarness();
  const grid = experiment({ methods: ['default', 'prts'] });
  const [first, again] = [await request(grid), await request(grid)];

  expect(again.cost).toMatchObject({ usd: 0, calls: 0 });
  expect(again.result).toEqual(first.result);
  const parts = first.result.cells.flatMap(({ cost, teaching }) => [cost.usd, teaching?.usd ?? 0]);
  expect(parts.reduce((sum, usd) => sum + usd)).toBeCloseTo(meter.usd, 9);
});

test('cells share one budget, and a resume ends where an unbroken run does', { tags: 'slow' }, async () => {
  const grid = { methods: ['default', 'auto', 'prts'], repeats: 2 };
  const whole = await (await testHarness()).request(experiment(grid));
  const { request, resume, meter } = await testHarness();
  const stopped = await request(experiment(grid, { budget: whole.cost.usd * 0.7 }));

  expect(stopped.status).toBe('stopped');
  expect(meter.usd).toBeLessThanOrEqual(whole.cost.usd * 0.7);
  expect(stopped.result.cells.some(({ pending }) => pending > 0)).toBe(true);
  const resumed = await resume(stopped.runId, { budget: 5 });
  expect([table(resumed.result), resumed.cost.calls]).toEqual([table(whole.result), whole.cost.calls]);
});

test.each([
  [
    'hard',
    (shown) =>
      shown
        .map((text) => text.split(' ', 2).join(' '))
        .sort()
        .join() === 'ant tricky,bee tricky,cow tricky',
  ],
  [
    'easy',
    (shown) =>
      shown
        .map((text) => text.split(' ', 2).join(' '))
        .sort()
        .join() === 'ant easy,bee easy,cow easy',
  ],
  [
    'unbalanced',
    (shown) => shown.length === 3 && new Set(shown.map((text) => text.split(' ')[0])).size === 1,
  ],
  ['similar', (shown, text) => shown.length === 3 && shown.at(-1) === text.replace('held-out', 'row')],
])('the %s sampler shows its kind of demonstrations, with no teacher', async (sampler, fits) => {
  const { request, meter } = await testHarness();
  await request(
    experiment({ methods: [{ method: 'default', sampler }], settings: ['zero-shot', 'few-shot'] }),
  );

  expect(onTestRows(meter).filter((body) => fits(shownIn(body), textOf(body)))).toHaveLength(36);
  expect(meter.requests.every((body) => body.model === 'fake-student')).toBe(true);
});

test('with an embedder, its vectors decide what is similar', async () => {
  const seen = [];
  const send = async (model, { messages }) => {
    const usage = { input: 1, cachedInput: 0, cacheWrite: 0, output: 0, reasoning: 0 };
    // These vectors put a test row next to the training rows of the following class, as words never would.
    const vector = ({ content }) =>
      LABELS.map((_, i) =>
        Number((LABELS.indexOf(content.slice(0, 3)) + Number(content.includes('held-out'))) % 3 === i),
      );
    if (model.id === 'fake-embedder')
      return { text: JSON.stringify(messages.map(vector)), cutOff: false, usage };
    seen.push({ messages });
    return { text: 'Answer: ant', cutOff: false, usage };
  };
  const { request } = await testHarness(undefined, { connection: { send } });
  await request(
    experiment({
      methods: [{ method: 'default', sampler: 'similar' }],
      settings: ['few-shot'],
      embedder: 'fake-embedder',
    }),
  );

  expect(seen).toHaveLength(36);
  for (const body of seen) {
    const next = LABELS[(LABELS.indexOf(textOf(body).slice(0, 3)) + 1) % 3];
    expect(shownIn(body).map((text) => text.slice(0, 3))).toEqual([next, next, next]);
  }
});

test('each round is credited with the test rows that it put right', { tags: 'slow' }, async () => {
  const { request } = await testHarness();
  const { result } = await request(experiment({ methods: [{ method: 'prts', rounds: true }] }));
  const { rounds } = result.cells[0].teaching;

  expect(rounds.map(({ label }) => label).sort()).toEqual(LABELS);
  for (const { label, corrected } of rounds)
    expect(corrected).toEqual({ ant: 0, bee: 0, cow: 0, [label]: 4 });
});

test('steps move to another student, and class names are plain or described', { tags: 'slow' }, async () => {
  const { request, meter } = await testHarness();
  const methods = [
    { method: 'prts', taughtFor: 'fake-student', classNames: 'plain' },
    { method: 'default', classNames: 'described' },
  ];
  const datasets = [animals({ classes: { ant: 'small', bee: 'busy', cow: 'large' } })];
  const { result } = await request(experiment({ datasets, methods, students: ['fake-other'] }));

  expect(result.cells.map(({ method, student }) => [method, student])).toEqual([
    ['prts (plain class names, taught for fake-student)', 'fake-other'],
    ['default (described class names)', 'fake-other'],
  ]);
  for (const body of meter.requests) {
    expect(body.model === 'fake-other').toBe(textOf(body).includes('held-out'));
    expect(promptOf(body).includes('bee: busy')).toBe(
      body.model === 'fake-other' && kindOf(body) === 'plain',
    );
  }
});

test('baselines, knot, our default and a saved script run on generated problems', {
  tags: 'slow',
}, async () => {
  const calc = '(0)=CALC({(input)})';
  const { request, meter } = await testHarness((body) => {
    if (kindOf(body) === 'script') return promptOf(body).includes('CALC') ? calc : 'No script from me.';
    return solverReply(body.messages) ?? toyModels(body);
  });
  const methods = ['zero-shot', 'cot-sc', 'got', 'knot', 'default', { script: calc }];
  const datasets = [{ problem: 'arithmetic', size: 4, operators: '+*', rows: 22 }];
  const { status, result } = await request(experiment({ datasets, methods }));

  expect(status).toBe('succeeded');
  expect(result.cells.map(({ method, score, failed }) => [method, score, failed])).toEqual([
    ['zero-shot', 1, 0],
    ['cot-sc', 1, 0],
    ['got', 1, 0],
    ['knot', 0, 22],
    ['default', 1, 0],
    ['script', 1, 0],
  ]);
  expect(result.cells.map(({ cost }) => cost.calls / 22).filter((_, i) => i !== 2)).toEqual([1, 5, 2, 2, 0]);
  expect(result.cells.every(({ promptTokens }) => promptTokens > 0)).toBe(true);
  expect(ofKind(meter, 'plan')).toHaveLength(2 * 22);
});

test("a saved script's step that names the teacher is run and counted on the teacher", {
  tags: 'slow',
}, async () => {
  const { request, meter } = await testHarness(() => '7');
  const methods = [{ script: '(0)=LLM("{(input)}", model="teacher")' }];
  const { result } = await request(experiment({ datasets: [{ problem: 'arithmetic', rows: 2 }], methods }));
  expect(meter.requests.map(({ model }) => model)).toEqual(['fake-teacher', 'fake-teacher']);
  expect(result.cells[0].cost.calls).toBe(2);
});

test('a gate asks afresh, calls no teacher for saved steps, and fails on a drop, naming the class', {
  tags: 'slow',
}, async () => {
  let broken = false;
  const { request, meter } = await testHarness((body) =>
    broken && textOf(body).startsWith('cow') ? 'Answer: ant' : toyModels(body),
  );
  const steps = { task: 'Which?', labels: LABELS, steps: '1. Mind ant. Mind bee. Mind cow.' };
  const night = (gate) =>
    request(
      experiment({ datasets: [{ test: writeJsonl(toyRows(LABELS, 20)) }], methods: [{ steps }], gate }),
    );

  const { runId: baseline } = await night({ floor: 0.9 });
  expect((await night({ baseline })).result.gate.passed).toBe(true);
  broken = true;
  const { gate } = (await night({ baseline })).result;
  expect([gate.passed, gate.message]).toEqual([false, expect.stringContaining('cow')]);
  expect(meter.requests.map(({ model }) => model)).toEqual(Array(3 * 60).fill('fake-student'));
  await expect(night({ baseline: 'nothing' })).rejects.toMatchObject({ code: 'run_not_found' });
});

test.each([
  [{ methods: ['tot'] }, /tot has nothing to run on/],
  [{ methods: ['prts', 'prts'] }, /both called "prts"/],
  [{ methods: [{ method: 'auto', checking: false }] }, /does not take "checking"/],
  [{ methods: ['default'], settings: ['few-shot-cot'] }, /nothing to run on/],
  [{ methods: ['prts'], against: 'auto' }, /must be one of: prts/],
  [{ methods: [{ method: 'auto', classNames: 'described' }] }, /needs descriptions/],
  [
    { methods: ['knot'], datasets: [{ problem: 'sorting' }, { problem: 'sorting' }] },
    /both called "sorting"/,
  ],
])('%j is refused before anything is spent', async (spec, message) => {
  const { request, client } = await testHarness();
  await expect(request(experiment(spec))).rejects.toThrow(message);
  expect((await client.list()).runs).toEqual([]);
});
