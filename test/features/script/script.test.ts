import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planScript, planScriptRows } from '../../../lib/features/script/plan.ts';
import { runInOrder } from '../../lwt/in-order.ts';
import { fingerprint, TOY_SCRIPT, toyStep } from '../../support/fake-models.ts';
import { promptOf } from '../../support/fake-provider.ts';
import { arithmeticTree, carryChain, fanOut, randomDag, twoChains } from '../../support/graphs.ts';
import { nodesOfRun, rowsOf, testHarness, writeJsonl } from '../../support/harness.ts';
import { size } from '../../support/size.ts';

const THREE = '(0)=LLM("Words: {(input)}")\n(1)=LLM("Echo: {(0)}[0] {(0)}[1] {(0)}[2]")';

test('on random graphs, every node is what running the steps in order gives', async () => {
  const model = (prompt) => JSON.stringify([fingerprint(prompt), fingerprint(`${prompt}!`)]);
  const { run, store } = await testHarness((body) => model(promptOf(body)));
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 40 }), fc.nat(1e6), async (steps, seed) => {
      const script = randomDag(steps, seed, { eachShare: 0.15 });
      const inputs = { input: `["x", "y${seed}"]` };
      const { runId, result } = await run(planScript(script, inputs));
      const expected = runInOrder(script, inputs, model);
      expect(result.answer).toBe(expected.answer);
      expect((await nodesOfRun(store, runId, result)).map((node) => node.output)).toEqual([
        ...expected.scope.outputs.values(),
      ]);
    }),
    { seed: 3, numRuns: size({ small: 8, full: 30 }) },
  );
});

test.each([
  ['fan-out', fanOut(28)],
  ['tree', arithmeticTree(32)],
  ['carry chain', carryChain(10)],
  ['two chains', twoChains(8, 20)],
])('a whole run of a %s of about 30 steps takes at most 1.5 transitions a step', async (_name, script) => {
  const { run } = await testHarness();
  const { outcome, result } = await run(planScript(script, { input: 'x' }));
  expect(result.answer).toBe(runInOrder(script, { input: 'x' }, toyStep).answer);
  expect(outcome.transitions / script.trim().split('\n').length).toBeLessThanOrEqual(1.5);
});

const STEPS = size({ small: 200, full: 2000 });

test(`a script of ${STEPS} steps runs within AWS's limits`, { tags: 'slow' }, async () => {
  const { run } = await testHarness();
  const script = randomDag(STEPS, 1);
  const { result } = await run(planScript(script, { input: 'x' }), { concurrency: 64 });
  expect(result.answer).toBe(runInOrder(script, { input: 'x' }, toyStep).answer);
});

test('the data decides how wide an EACH is', { tags: 'slow' }, async () => {
  const slices = [];
  const lambda = (call, role, payload) => {
    if (role === 'run-slice') slices.push(payload.slice);
    return call(Infinity);
  };
  const { run } = await testHarness(undefined, { lambda });
  for (const [width, iterations] of [
    [0, 0],
    [3, 1],
    [40, 3],
    [300, 8],
  ]) {
    const items = Array.from({ length: width }, (_, i) => `w${i}`);
    const { result } = await run(
      planScript('(0)=EACH({(input)}, "Shout: {(item)}")', { input: JSON.stringify(items) }),
    );
    expect(JSON.parse(result.answer)).toEqual(items.map((item) => item.toUpperCase()));
    expect(slices.splice(0)).toHaveLength(iterations);
  }
});

test('with no planner, a missing item fails the run and an unread one warns', async () => {
  const { run } = await testHarness();
  expect(await run(planScript(THREE, { input: 'a b' }))).toMatchObject({
    status: 'failed',
    error: { code: 'missing_item' },
  });
  expect(await run(planScript(THREE, { input: 'a b c d' }))).toMatchObject({
    status: 'succeeded',
    result: { answer: 'a b c', fault: { code: 'unread_items' } },
  });
});

test('a reply that was cut off is not passed on as if it were whole', async () => {
  const { run, meter } = await testHarness(() => ({ text: 'a, b, c', finish: 'length' }));
  expect((await run(planScript(THREE, { input: 'a b c' }))).error.code).toBe('cut_off');
  expect(meter.requests).toHaveLength(1);
});

test('an input that is not given is refused before the run', async () => {
  const script = '(0)=LLM("{(first)} {(second)}")';
  expect(() => planScript(script, { first: 'a' })).toThrow(/--set "second=VALUE"/);
  await expect(planScriptRows(script, writeJsonl([{ first: 'a' }]))).rejects.toThrow(/no such column/);
});

test('over a file, columns are the inputs, and a row with a fault does not sink the rest', async () => {
  const { run, store, meter } = await testHarness();
  const path = writeJsonl([{ Words: 'a b c' }, { Words: 'a b' }, { Words: 'a b c d' }]);
  const script = `${THREE.replace('input', 'words')}\n(2)=LLM("Echo: {(1)}{(mark)}")`;
  const { runId, status } = await run(planScriptRows(script, path, { constants: { mark: '!' } }));

  expect(status).toBe('succeeded');
  expect(await rowsOf(store, runId)).toEqual([
    { Words: 'a b c', output: 'a b c!' },
    { Words: 'a b', output: null, error: expect.stringMatching(/Step \(1\)/) },
    { Words: 'a b c d', output: 'a b c!', warning: expect.stringMatching(/no step reads \[3\]/) },
  ]);
  expect(meter.requests.every((body) => body.model === 'fake-student')).toBe(true);
});

test('transitions grow by the chunk, not by the row', { tags: 'slow' }, async () => {
  const { run, store } = await testHarness();
  const over = (count) =>
    run(
      planScriptRows(TOY_SCRIPT, writeJsonl(Array.from({ length: count }, (_, i) => ({ text: `a${i} b` })))),
    );
  const [some, chunk, two] = [await over(70), await over(250), await over(500)];

  expect(chunk.outcome.transitions).toBe(some.outcome.transitions);
  expect(two.outcome.transitions).toBeLessThan(2 * chunk.outcome.transitions);
  expect((await rowsOf(store, two.runId)).map((row) => row.output)).toEqual(
    Array.from({ length: 500 }, (_, i) => `A${i} A${i}-B`),
  );
});
