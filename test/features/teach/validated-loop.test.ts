// The loop that teaches scripts, and on which the first release's stopped `proven` runs and schedules go on.

import { expect, test } from 'vitest';
import { planLoop, saveTeaching } from '../../../lib/features/teach/loop/plan.ts';
import { planTeach } from '../../../lib/features/teach/plan.ts';
import { openDataset } from '../../../lib/files/dataset.ts';
import {
  currentStepsOf,
  kindOf,
  rightClassOf,
  textOf,
  toyModels,
  toyRows,
} from '../../support/fake-models.ts';
import { promptOf } from '../../support/fake-provider.ts';
import { datasetOf, eventsOfRun, testHarness, writeJsonl } from '../../support/harness.ts';

const LABELS = ['ant', 'bee', 'cow'];
const teach = (rows, options = {}) => ({ rows, ...options });

/** Its `request` saves a job as the first release did for `proven`: with validation rows, and no study. */
async function loopHarness(respond?) {
  const harness = await testHarness(respond);
  async function request({ rows, test, budget = 5, ...options }) {
    const plan = await planTeach(await datasetOf(rows), {
      method: 'prts',
      test: test && (await openDataset(test.file)),
    });
    async function save(items) {
      await plan.save(items);
      const { task, labels, tests } = await items.job('main').need();
      const teaching = await planLoop({ subject: 'steps', task, labels }, () => rows, options);
      await saveTeaching(items, 'main', { ...teaching, job: { ...teaching.job, tests } });
    }
    return harness.run({ ...plan, save }, { budget });
  }
  return { ...harness, request };
}
const isStudent = (body) => body.model === 'fake-student';
const scoresOf = ({ validation }) =>
  Object.fromEntries(validation.contenders.map(({ name, score }) => [name, score]));

test("a helpful teacher's steps are returned, with their score, interval and cost", {
  tags: 'slow',
}, async () => {
  const { request } = await loopHarness();
  const { status, result } = await request(teach(toyRows(LABELS, 100)));

  expect(status).toBe('succeeded');
  for (const label of LABELS) expect(result.steps).toContain(`Mind ${label}.`);
  expect(result.validation).toMatchObject({ rows: 90, best: 'pass 1', verdict: 'helped' });
  const [plain, , taught] = result.validation.contenders;
  expect(taught).toMatchObject({ score: 1, interval: [expect.any(Number), 1] });
  expect(plain.score).toBeLessThan(0.8);
  expect(taught.usdPerThousandRows).toBeGreaterThan(plain.usdPerThousandRows);
});

test('a harmful teacher leaves the plain prompt and says so, and its steps are dropped early', {
  tags: 'slow',
}, async () => {
  const { request } = await loopHarness((body) =>
    kindOf(body) === 'guided' ? 'Answer: ant' : toyModels(body),
  );
  const test = { file: writeJsonl(toyRows(LABELS, 3, 'held-out')) };
  const { result } = await request(teach(toyRows(LABELS, 200), { test }));

  expect(result.steps).toBe('');
  expect(result.validation).toMatchObject({ best: 'plain prompt', verdict: 'did-not-help' });
  expect(result.validation.message).toMatch(/did not help.*plain prompt/);
  for (const { score, rows } of result.validation.contenders.slice(1))
    expect([score, rows < 180]).toEqual([null, true]);
  expect(result.test.after.accuracy).toBe(result.test.before.accuracy);
});

test('a gain on a handful of rows is called too few to tell', async () => {
  const { request } = await loopHarness();
  const { result } = await request(teach(toyRows(LABELS, 12)));
  expect(result.validation).toMatchObject({ best: 'pass 1', verdict: 'too-few-rows' });

  const single = await request(teach(toyRows(LABELS, 3).slice(-3)));
  expect(single.result.validation).toMatchObject({ rows: 0, verdict: 'too-few-rows' });
  expect(single.result.steps).toContain('Mind');
});

/** Each class has tricky rows of two sorts, and a step mends one sort. `cow` has the most of both. */
function twoSorts(body) {
  const sortOf = (text) => text.split(' ').slice(0, 2).join(' ');
  if (kindOf(body) === 'revision')
    return `${currentStepsOf(body)}\n1. Mind ${sortOf(/Text: (.*)/.exec(promptOf(body))[1])}.`;
  if (!isStudent(body)) return toyModels(body);
  const [label, sort] = textOf(body).split(' ');
  return `Answer: ${sort === 'easy' || promptOf(body).includes(`Mind ${label} ${sort}.`) ? label : label === 'ant' ? 'bee' : 'ant'}`;
}
const sortedRows = () =>
  toyRows(LABELS, 120).map(({ id, label }) => {
    const turn = Math.floor(id / 3) % (label === 'cow' ? 2 : 10);
    return { label, text: `${label} ${['odd', 'rare'][turn] ?? 'easy'} ${id}` };
  });

test('further passes work on fresh errors, the most confused pair first, until nothing is left to gain', {
  tags: 'slow',
}, async () => {
  const { request, store } = await loopHarness(twoSorts);
  const { runId, result } = await request(teach(sortedRows()));

  const scores = scoresOf(result);
  expect(scores['pass 2']).toBeGreaterThan(scores['pass 1']);
  expect(scores[result.validation.best]).toBe(1);
  expect(result.validation.contenders.at(-1).name).toBe(result.validation.best);
  expect(result.hardExamples[3].label).toBe('cow');
  expect(
    (await eventsOfRun(store, runId)).filter(({ type }) => type === 'fresh-errors').length,
  ).toBeGreaterThan(0);
});

test('a pass that the budget would not cover is not begun', { tags: 'slow' }, async () => {
  const onePass = await (await loopHarness(twoSorts)).request(teach(sortedRows(), { passes: 1 }));
  const { status, result } = await (await loopHarness(twoSorts)).request(
    teach(sortedRows(), { budget: onePass.cost.usd * 1.3 + 0.002 }),
  );
  expect([status, result.validation.best]).toEqual(['succeeded', 'pass 1']);
});

test('a planted wrong label is listed, and what was revised towards it is undone', async () => {
  const rows = [...toyRows(['ant', 'bee'], 9), { text: 'ant easy but mislabelled', label: 'cow' }];
  const { request } = await loopHarness();
  const { result } = await request(teach(rows));

  expect(result.possibleLabelErrors).toEqual([
    { text: 'ant easy but mislabelled', label: 'cow', teacher: 'ant' },
  ]);
  expect(result.steps).not.toContain('Mind cow');
});

test('candidates that quote a training row or outgrow the cap are rejected, but not by prts', async () => {
  const memorising = (body) => {
    if (kindOf(body) !== 'revision') return toyModels(body);
    const mind = `1. Mind ${rightClassOf(body)}.`;
    if (promptOf(body).includes('Change only'))
      return `${mind} ${/Text: (.*)/.exec(promptOf(body))[1].toUpperCase()}`;
    return `${mind} ${'Be careful. '.repeat(400)}`;
  };
  const rows = toyRows(LABELS, 9, 'with a few more words');
  const { request, store } = await loopHarness(memorising);
  const { runId, result } = await request(teach(rows, { attempts: 1 }));

  expect(result.steps).not.toContain('Mind');
  const { rejected, candidates } = (await eventsOfRun(store, runId)).find(({ type }) => type === 'attempt');
  expect([candidates, rejected[0], rejected[1]]).toEqual([
    [],
    'It quoted a training row.',
    expect.stringMatching(/longer than/),
  ]);
  expect((await request(teach(rows, { attempts: 1, method: 'prts' }))).result.steps).toContain(
    'A FEW MORE WORDS',
  );
});

test('--from continues from given steps, and the teacher writes no initial ones', async () => {
  const { request, meter } = await loopHarness();
  const { result } = await request(teach(toyRows(LABELS, 30), { from: '1. Mind ant. Mind bee.' }));

  expect(result.hardExamples.map(({ label }) => label)).toEqual(['cow']);
  expect(result.steps).toMatch(/^1\. Mind ant\. Mind bee\.\n2\. Mind cow\./);
  expect(meter.requests.map(kindOf)).not.toContain('initial');
});

test('steps with fewer rows right but a higher macro-F1 are not dropped', { tags: 'slow' }, async () => {
  const rows = Array.from({ length: 700 }, (_, i) => ({
    text: `${i % 10 ? 'ant' : 'bee'} ${i}`,
    label: i % 10 ? 'ant' : 'bee',
  }));
  const { request } = await loopHarness((body) => {
    if (!isStudent(body)) return toyModels(body);
    const [label, number] = textOf(body).split(' ');
    return `Answer: ${kindOf(body) === 'guided' && (label === 'bee' || number % 10 > 6) ? 'bee' : 'ant'}`;
  });
  const { result } = await request(teach(rows, { attempts: 1 }));
  expect(result.validation.best).toBe('initial steps');
});

test('a teaching that has ended is not replayed, so its test scores stay those of its steps', async () => {
  let refusing = true;
  const { request, resume } = await loopHarness((body) =>
    refusing && kindOf(body) === 'analysis' ? { refusal: 'No.' } : toyModels(body),
  );
  const first = await request(
    teach(toyRows(LABELS, 9), { method: 'prts', test: { file: writeJsonl(toyRows(LABELS, 3, 'held-out')) } }),
  );
  refusing = false;
  expect((await resume(first.runId, { failed: true })).result).toEqual(first.result);
});
