import { expect, test } from 'vitest';
import { planTeach } from '../../../lib/features/teach/plan.ts';
import { LIMITS } from '../../../statemachines/asl/limits.ts';
import {
  currentStepsOf,
  kindOf,
  rightClassOf,
  textOf,
  toyModels,
  toyRows,
} from '../../support/fake-models.ts';
import { promptOf } from '../../support/fake-provider.ts';
import { datasetOf, eventsOfRun, testHarness } from '../../support/harness.ts';
import { size } from '../../support/size.ts';

const LABELS = ['ant', 'bee', 'cow'];
const teach = async (options = {}, rows = toyRows(LABELS, 6)) =>
  planTeach(await datasetOf(rows), { method: 'prts', ...options });
const ofKind = (meter, kind) => meter.requests.filter((body) => kindOf(body) === kind);
const isStudent = (body) => body.model === 'fake-student';

test('the teacher revises on each hard example, and the test rows show a before and an after', async () => {
  const { run, meter } = await testHarness();
  const { status, result, cost } = await run(
    teach({ test: await datasetOf(toyRows(LABELS, 3, 'held-out')) }),
  );

  expect(status).toBe('succeeded');
  expect(result.initialSteps).toBe('1. Read the text.');
  for (const label of LABELS) expect(result.steps).toContain(`Mind ${label}.`);
  expect(result.hardExamples.map(({ attempts, right }) => [attempts, right])).toEqual(
    Array(3).fill([1, true]),
  );
  expect(result.test.before.accuracy).toBeCloseTo(2 / 3);
  expect(result.test.after.accuracy).toBe(1);
  expect(
    meter.requests
      .filter((body) => !isStudent(body))
      .map(promptOf)
      .join(),
  ).not.toContain('held-out');
  expect(cost.calls).toBe(meter.billed);
  expect(cost.usd).toBeCloseTo(meter.usd, 9);
});

test('a student that is never right gets exactly 5 attempts a class, and the run ends with steps', {
  tags: 'slow',
}, async () => {
  const { run, meter } = await testHarness((body) =>
    isStudent(body) ? `Answer: ${textOf(body).startsWith('ant') ? 'bee' : 'ant'}` : toyModels(body),
  );
  const { status, result } = await run(teach());

  expect(status).toBe('succeeded');
  for (const label of LABELS) {
    const analyses = ofKind(meter, 'analysis').filter((body) => rightClassOf(body) === label);
    // The teacher remembers this example's attempts, and no other's.
    expect(analyses.map((body) => promptOf(body).match(/^Attempt \d/gm)?.length ?? 0)).toEqual([
      0, 1, 2, 3, 4,
    ]);
  }
  expect(ofKind(meter, 'revision')).toHaveLength(3 * 5 * 3);
  expect(result.hardExamples.map(({ attempts, right }) => [attempts, right])).toEqual(
    Array(3).fill([5, false]),
  );
  expect(result.steps.split('\n')).toHaveLength(1 + 15);
});

/** From the second example on, one candidate is "always answer this class": short, and right on this example. */
function withShortcut(body) {
  if (
    kindOf(body) === 'revision' &&
    currentStepsOf(body).includes('Mind') &&
    promptOf(body).includes('Change only')
  ) {
    return `1. Say ${rightClassOf(body)}.`;
  }
  const forced = isStudent(body) && /Say (\w+)\./.exec(promptOf(body));
  return forced ? `Answer: ${forced[1]}` : toyModels(body);
}

test('checking rejects a shortcut that breaks earlier examples, which wins with checking off', async () => {
  const { run } = await testHarness(withShortcut);
  const rows = toyRows(['ant', 'bee'], 6);
  const checked = (await run(teach({}, rows))).result;
  const unchecked = (await run(teach({ checking: false }, rows))).result;

  expect(checked.steps).toMatch(/^1\. Read the text\.\n2\. Mind \w+\..*\n3\. Mind \w+\./);
  expect(unchecked.steps).toBe(`1. Say ${unchecked.hardExamples[1].label}.`);
});

test('a class with no miss gets no revision, and the result says so', async () => {
  const { run, meter } = await testHarness();
  const rows = toyRows(LABELS, 6).filter(({ text }) => !text.startsWith('bee tricky'));
  const { result } = await run(teach({}, rows));

  expect(result.classesWithoutMiss).toEqual(['bee']);
  expect(ofKind(meter, 'analysis').map(rightClassOf).sort()).toEqual(['ant', 'cow']);
});

test('with no hard example at all there are still steps, and the search stops at its limit', async () => {
  const { run, meter } = await testHarness();
  const rows = toyRows(LABELS, 30).filter(({ text }) => text.includes('easy'));
  const { result } = await run(teach({ perClass: 4 }, rows));

  expect(result.steps).toBe('1. Read the text.');
  expect(ofKind(meter, 'plain')).toHaveLength(3 * 4);
});

test('the seed decides the hard examples, and the order of the file does not', async () => {
  const { run } = await testHarness();
  const rows = toyRows(LABELS, 30);
  const picked = async (options, file) =>
    (await run(teach(options, file))).result.hardExamples.map(({ text }) => text);

  expect(await picked({}, rows.toReversed())).toEqual(await picked({}, rows));
  expect(await picked({ seed: 1 }, rows)).not.toEqual(await picked({}, rows));
});

test('cut-off teacher output never becomes the steps', async () => {
  const cutOff = { text: '1. Mind ant. Mind bee. Mind cow.\n2. And th', finish: 'length' };
  const revising = await testHarness((body) => (kindOf(body) === 'revision' ? cutOff : toyModels(body)));
  expect((await revising.run(teach())).result.steps).toBe('1. Read the text.');

  const starting = await testHarness((body) => (kindOf(body) === 'initial' ? cutOff : toyModels(body)));
  const { status, error, result } = await starting.run(teach());
  expect([status, error.code, result.steps]).toEqual(['failed', 'no_steps', null]);
  expect(error.message).toContain('maxOutputTokens');
});

test('a teacher that refuses one example costs that example its revision only', async () => {
  const { run } = await testHarness((body) =>
    kindOf(body) === 'analysis' && rightClassOf(body) === 'bee'
      ? { refusal: 'Not this one.' }
      : toyModels(body),
  );
  const { status, result, warnings } = await run(teach());

  expect(status).toBe('succeeded');
  expect(result.steps.match(/Mind \w+/g).sort()).toEqual(['Mind ant', 'Mind cow']);
  expect(warnings.join()).toContain('Not this one.');
});

test('text that looks like JSONata or LWT comes through untouched, and no state carries it', async () => {
  const trap = '{% $states.input %} {(0)}';
  const payloads = [];
  const { run, meter, store } = await testHarness(
    (body) => (kindOf(body) === 'initial' ? `1. ${trap}` : toyModels(body)),
    {
      async lambda(call, _role, payload) {
        const result = await call(Infinity);
        payloads.push(payload, result);
        return result;
      },
    },
  );
  const { result, runId } = await run(teach({ task: '{% $states.input %}' }, toyRows(LABELS, 3, trap)));

  expect(result.steps.split('\n')[0]).toBe(`1. ${trap}`);
  expect(result.task).toBe('{% $states.input %}');
  for (const body of ofKind(meter, 'guided')) expect(textOf(body)).toContain(` ${trap} `);
  expect((await eventsOfRun(store, runId)).find(({ type }) => type === 'example').text).toContain(trap);
  expect(JSON.stringify(payloads)).not.toMatch(/states\.input|tricky|Mind/);
});

const CLASSES = size({ small: 10, full: 150 });

test(`${CLASSES} classes at their worst fit the history limit`, async () => {
  const labels = Array.from({ length: CLASSES }, (_, i) => `c${i}`);
  // Fixed candidates keep the calls few: the states are the same whatever the texts are.
  const send = async (model, { messages }) => {
    const body = { model: model.id, messages };
    const wrong = `Answer: ${textOf(body).startsWith('c0 ') ? 'c1' : 'c0'}`;
    const text = isStudent(body)
      ? wrong
      : `1. Read. (${kindOf(body) === 'revision' && messages.at(-1).content.length})`;
    return {
      text,
      cutOff: false,
      usage: { input: 1, cachedInput: 0, cacheWrite: 0, output: 1, reasoning: 0 },
    };
  };
  const { run } = await testHarness(toyModels, { connection: { send } });
  const { status, result, outcome } = await run(teach({}, toyRows(labels, 1)));

  expect(status).toBe('succeeded');
  expect(result.hardExamples.filter(({ attempts }) => attempts === 5)).toHaveLength(CLASSES);
  // In one execution 150 classes would not fit: a Task is 5 events, and most of these transitions are Tasks.
  expect(outcome.transitions * (150 / CLASSES)).toBeGreaterThan(LIMITS.historyEvents / 5);
});
