import { expect, test } from 'vitest';
import { itemsOf } from '../../../lib/engine/items.ts';
import { planSolve } from '../../../lib/features/solve/plan.ts';
import { loadTask } from '../../../lib/features/solve/task-file.ts';
import { kindOf, toyModels } from '../../support/fake-models.ts';
import { promptOf } from '../../support/fake-provider.ts';
import { nodesOfRun, testHarness } from '../../support/harness.ts';

const solve = async (query, method = 'default') =>
  planSolve({ query, method, task: await loadTask('general') });
const ofKind = (meter, kind) => meter.requests.filter((body) => kindOf(body) === kind).map(promptOf);

/** Shouts the first `count` words one by one. */
const shouting = (count) => {
  const places = [...Array(count).keys()];
  return [
    '(0)=LLM("Words: {(input)}")',
    ...places.map((i) => `(${i + 1})=LLM("Shout: {(0)}[${i}]")`),
    `(${count + 1})=LLM("Echo: ${places.map((i) => `{(${i + 1})}`).join(' ')}")`,
  ].join('\n');
};

/** A planner that writes these scripts in turn, and then the last again. */
const planner =
  (...scripts) =>
  (body) =>
    ['script', 'repair'].includes(kindOf(body))
      ? (scripts[(body.messages.length - 1) / 2] ?? scripts.at(-1))
      : toyModels(body);

test('the planner is called twice, the script runs, and each node is stored', async () => {
  const { run, meter, store } = await testHarness();
  const { status, result, runId } = await run(solve('a b c'));

  expect([status, result.answer]).toEqual(['succeeded', 'A A-B-C']);
  expect(meter.requests.filter((body) => body.model === 'fake-teacher').map(kindOf)).toEqual([
    'plan',
    'script',
  ]);
  expect((await nodesOfRun(store, runId, result)).map((node) => node.output).slice(1)).toEqual([
    '["A","B","C"]',
    'A',
    'A-B-C',
    'A A-B-C',
  ]);
});

test("the result has the script without the planner's words around it", async () => {
  const { run } = await testHarness(planner(`Here it is:\n<script>\n${shouting(2)}\n</script>`));
  expect((await run(solve('a b'))).result).toMatchObject({ answer: 'A B', script: shouting(2) });
});

test('a query that looks like JSONata or LWT comes through untouched', async () => {
  const { run } = await testHarness(planner('(0)=LLM("Echo: {(input)}")\n(1)=LLM("Echo: {(0)}")'));
  for (const query of ['{% $states.input %}', '{(0)}', '{(input)}[0] {(1)}']) {
    expect((await run(solve(query))).result.answer).toBe(query);
  }
});

test.each([
  ['does not parse', '(0)=LLM("Echo: {(7)}")', /Line 1.*\^/s],
  ['indexes past a list', shouting(5), /Step \(5\).*4 items, so \[4\]/],
  ['reads only part of a list', shouting(3), /4 items, but no step reads \[3\]/],
  ['names the teacher', '(0)=LLM("Echo: a", model="teacher")', /on the student/],
  ['asks for what the student cannot give', '(0)=LLM("Echo: a", as="number")', /asked twice/],
  ['was cut off', { text: shouting(4).replace(/\n.*$/, ''), finish: 'length' }, /cut off/],
])('a script that %s is repaired, and no finished step is paid for again', async (_name, faulty, fault) => {
  const { run, meter } = await testHarness(planner(faulty, shouting(4)));
  const { status, result } = await run(solve('a b c d'));

  expect([status, result.answer, result.revision, result.fault]).toEqual([
    'succeeded',
    'A B C D',
    1,
    undefined,
  ]);
  expect(ofKind(meter, 'repair')).toEqual([expect.stringMatching(fault)]);
  expect(new Set(ofKind(meter, 'step')).size).toBe(ofKind(meter, 'step').length);
});

test('the planner gets two repairs, and then the run fails with the fault', async () => {
  const { run, meter } = await testHarness(planner(shouting(5)));
  const { status, error, result } = await run(solve('a b c d'));

  expect([status, error.code, result.answer]).toEqual(['failed', 'missing_item', null]);
  expect(ofKind(meter, 'repair')).toHaveLength(2);
});

test('repairs that make things worse leave the earlier answer, with its fault', async () => {
  const { run } = await testHarness(planner(shouting(3), 'I give up.'));
  const { status, result } = await run(solve('a b c d'));
  expect([status, result.answer, result.fault.code]).toEqual(['succeeded', 'A B C', 'unread_items']);
});

test("a fault that is not the script's is not sent to the planner", async () => {
  const { run, meter } = await testHarness((body) =>
    promptOf(body) === 'Shout: b' ? { refusal: 'No.' } : toyModels(body),
  );
  const { status, error } = await run(solve('a b'));

  expect([status, error.code]).toEqual(['failed', 'refused']);
  expect(ofKind(meter, 'repair')).toEqual([]);
});

test('knot is the paper: no EACH, no exact steps and no repair', async () => {
  const { run, meter } = await testHarness();
  const { status, error } = await run(solve('a b', 'knot'));

  expect([status, error.code]).toEqual(['failed', 'invalid_script']);
  expect(meter.requests.map(kindOf)).toEqual(['plan', 'script']);
  expect(meter.requests.map(promptOf).join()).not.toMatch(/EACH|CALC|SPLIT/);

  const paper = await testHarness(planner(shouting(2)));
  expect((await paper.run(solve('a b', 'knot'))).result.answer).toBe('A B');
});

test('a resumed run keeps its plan and script, though the request for them is now worded otherwise', async () => {
  let down = true;
  const { run, resume, meter, store } = await testHarness((body) =>
    down && kindOf(body) === 'step' ? { status: 401 } : toyModels(body),
  );
  const { runId, status } = await run(solve('a b'));
  const job = itemsOf(store, runId).job('main');
  const saved = await job.need();
  await job.put({ ...saved, task: { ...saved.task, context: 'Other words.' } });
  down = false;

  expect([status, (await resume(runId)).result.answer]).toEqual(['failed', 'A A-B']);
  expect(meter.requests.filter((body) => body.model === 'fake-teacher')).toHaveLength(2);
});
