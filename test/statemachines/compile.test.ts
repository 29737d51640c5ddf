import validate from 'asl-validator';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { Runner } from '../../lib/hosts/local/asl/runner.ts';
import { dependenciesOf } from '../../lib/lwt/graph.ts';
import { parseScript } from '../../lib/lwt/parse.ts';
import { LIMITS } from '../../statemachines/asl/limits.ts';
import type { State, Workflow } from '../../statemachines/asl/schema.ts';
import { compileScript, MAX_SLICES } from '../../statemachines/compile.ts';
import * as graphs from '../support/graphs.ts';
import { size } from '../support/size.ts';

const ARN = 'arn:aws:states:us-east-1:123456789012:stateMachine:script';
const resources = {
  handler: (role: string) => `arn:aws:lambda:us-east-1:123456789012:function:${role}`,
  machine: () => ARN,
};
const compile = (text: string) => compileScript(parseScript(text), resources);

/** Executes a script with handlers that note every breach of order, and expects none. */
async function execute(text: string, { slices = MAX_SLICES, latencies = [] as number[] } = {}) {
  const script = parseScript(text);
  const dependencies = dependenciesOf(script);
  const input = { runId: 'run-1', chunk: 3 };
  const [started, done, faults] = [[] as number[], new Set<number>(), [] as string[]];
  const opened = new Map<number, Set<number>>();

  const requireInputs = (position: number) => {
    if (!dependencies[position].every((need) => done.has(need))) faults.push(`${position} began early`);
  };
  const runStep = async (position: number) => {
    requireInputs(position);
    if (opened.get(position)?.size) faults.push(`${position} gathered early`);
    started.push(position);
    await (latencies[position] && new Promise((resolve) => setTimeout(resolve, latencies[position])));
    done.add(position);
  };
  const invoke = async (arn, { at, waves, position, slice }) => {
    if (JSON.stringify(at) !== JSON.stringify(input)) faults.push(`at is ${JSON.stringify(at)}`);
    if (arn === resources.handler('open-each')) {
      requireInputs(position);
      opened.set(position, new Set(Array(slices).keys()));
      return [...Array(slices).keys()];
    }
    if (arn === resources.handler('run-slice')) {
      if (!opened.get(position)?.delete(slice)) faults.push(`${position} has no slice ${slice}`);
    } else for (const wave of waves) await Promise.all(wave.map(runStep));
    return null;
  };

  const definition = compileScript(script, resources);
  const runner = new Runner({ invoke });
  runner.define(ARN, definition);
  const result = await runner.execute(ARN, input);
  expect(result).toMatchObject({ status: 'SUCCEEDED' });
  expect(faults).toEqual([]);
  expect(started.sort((a, b) => a - b)).toEqual([...script.steps.keys()]);
  return { ...result, definition, steps: script.steps.length, opened: [...opened.keys()] };
}

function statesIn(graph: Workflow): [string, State][] {
  return Object.entries(graph.States).flatMap(([name, state]) => {
    const inner =
      state.Type === 'Parallel' ? state.Branches : state.Type === 'Map' ? [state.ItemProcessor] : [];
    return [[name, state], ...inner.flatMap(statesIn)];
  });
}

function expectGoodNames(definition: Workflow) {
  const names = statesIn(definition).map(([name]) => name);
  expect(new Set(names).size).toBe(names.length);
  expect(names.filter((name) => name.length > 80)).toEqual([]);
}

const dags = (min: number, eachShare = 0) =>
  fc
    .tuple(
      fc.integer({ min, max: 120 }),
      fc.nat(),
      fc.integer({ min: 1, max: 40 }),
      fc.integer({ min: 1, max: 4 }),
    )
    .map(([steps, seed, reach, reads]) => graphs.randomDag(steps, seed, { reach, reads, eachShare }));
const seriesParallel = (min: number) =>
  fc.tuple(fc.integer({ min, max: 120 }), fc.nat()).map((args) => graphs.randomSeriesParallel(...args));
const runs = { seed: 1, numRuns: size({ small: 10, full: 40 }) };

describe('the definition', () => {
  const outline = (text: string) => statesIn(compile(text)).map(([name, { Type }]) => `${Type}: ${name}`);

  test('draws a short script literally', () => {
    expect(outline(graphs.fanOut(2))).toEqual([
      'Task: Run step 0',
      'Map: Fan out steps 1-2',
      'Task: Run a share of steps 1-2',
      'Task: Run step 3',
    ]);
    expect(outline(graphs.scriptOf([[], [0], [0], [1, 2]], (position) => position === 2))).toEqual([
      'Task: Run step 0',
      'Parallel: Branch into steps 1-2',
      'Task: Run step 1',
      'Task: Open EACH 2',
      'Map: Fan out EACH 2',
      'Task: Run a slice of EACH 2',
      'Task: Run step 2',
      'Task: Run step 3',
    ]);
  });

  test('holds the shape only', () => {
    const one =
      '(0)=LLM("a {(input)}")\n(1)=LLM("b {(0)}[0]")\n(2)=LLM("c {(0)}[1]")\n(3)=LLM("{(1)} {(2)}")';
    const other = '(5)=LLM("{% 1 %}")\n(7)=COUNT({(5)})\n(8)=LLM("{(5)}")\n(9)=LLM("{(8)} {(7)} {(5)}")';
    expect(JSON.stringify(compile(other))).toBe(JSON.stringify(compile(one)));
    expect(compile(graphs.chain(4))).not.toEqual(compile(one));
  });

  test('is valid ASL with unique, short names', () => {
    const property = fc.property(fc.oneof(dags(1, 0.1), seriesParallel(1)), (text) => {
      const definition = compile(text);
      expect(validate(definition).errors).toEqual([]);
      expectGoodNames(definition);
    });
    fc.assert(property, {
      ...runs,
      numRuns: size({ small: 2, full: 12 }),
      examples: [[graphs.carryChain(32)], [graphs.fanOut(64, 2)]],
    });
  });

  test('is refused for no steps', () => {
    expect(() => compileScript({ steps: [] }, resources)).toThrow('no steps');
  });
});

describe('an execution', () => {
  afterEach(() => vi.useRealTimers());

  test('runs every step once, after its inputs and its slices', { tags: 'slow' }, async () => {
    const property = fc.asyncProperty(dags(1, 0.15), fc.nat(MAX_SLICES), async (text, slices) => {
      const { opened } = await execute(text, { slices });
      const each = parseScript(text).steps.filter(({ kind }) => kind === 'each');
      expect(opened.sort((a, b) => a - b)).toEqual(each.map(({ number }) => number));
    });
    const one = graphs.scriptOf([[], [0]], (position) => position === 1);
    await fc.assert(property, { ...runs, examples: [0, 1].map((slices) => [one, slices]) });
  });

  test('of a series-parallel script takes its critical path, on a simulated clock', {
    tags: 'slow',
  }, async () => {
    vi.useFakeTimers();
    const property = fc.asyncProperty(seriesParallel(1), fc.nat(), async (text, seed) => {
      const random = graphs.seededRandom(seed);
      const dependencies = dependenciesOf(parseScript(text));
      const latencies = dependencies.map(() => 500 + Math.floor(random() * 3000));
      const finish: number[] = [];
      for (const [position, needs] of dependencies.entries()) {
        finish[position] = latencies[position] + Math.max(0, ...needs.map((need) => finish[need]));
      }

      const start = Date.now();
      const elapsed = execute(text, { latencies }).then(() => Date.now() - start);
      const [taken] = await Promise.all([elapsed, vi.runAllTimersAsync()]);
      expect(taken).toBe(Math.max(...finish));
    });
    const shapes = [
      graphs.fanOut(128),
      graphs.fanOut(size({ small: 120, full: 1200 }), 2),
      graphs.arithmeticTree(32),
      graphs.carryChain(64),
    ];
    await fc.assert(property, {
      ...runs,
      examples: [...shapes, graphs.twoChains(8, 20)].map((text) => [text, 1]),
    });
  });

  test('of 30 steps or more costs at most 1.5 transitions a step', async () => {
    const property = fc.asyncProperty(fc.oneof(dags(30), seriesParallel(30)), async (text) => {
      const { transitions, steps } = await execute(text);
      expect(transitions).toBeLessThanOrEqual(1.5 * steps);
    });
    await fc.assert(property, { ...runs, examples: [[graphs.caterpillar(15)], [graphs.caterpillar(64)]] });
  });

  test.each([
    ['fan-out', [28, 128].map((width) => graphs.fanOut(width))],
    ['tree', [30, 31, 32, 48, 128].map(graphs.arithmeticTree)],
    ['carry chain', [10, 32].map(graphs.carryChain)],
    ['pair of chains', [graphs.twoChains(8, 20), graphs.twoChains(1, 27)]],
  ])('of a %s stays within that with 12 transitions around it', async (_shape, texts) => {
    for (const text of texts) {
      const { transitions, steps } = await execute(text);
      expect(transitions + 12).toBeLessThanOrEqual(1.5 * steps);
    }
  });
});

const MOST = size({ small: 300, full: 2500 });

test.each([
  ['chain', graphs.chain(MOST)],
  ['fan-out', graphs.fanOut(MOST - 2)],
  ['tree', graphs.arithmeticTree(MOST)],
  ['caterpillar', graphs.caterpillar(MOST / 2 - 1)],
  ['random graph', graphs.randomDag(MOST, 1)],
  ['long random graph', graphs.randomDag(MOST, 1, { reach: 6 })],
  ['random forest', graphs.randomDag(MOST, 1, { reads: 1 })],
  ['series-parallel graph', graphs.randomSeriesParallel(MOST, 1)],
  ['graph of EACH steps', graphs.randomDag(MOST, 1, { eachShare: 1 })],
])('the largest %s runs within the limits, with room for retries', async (_shape, text) => {
  const { definition, events } = await execute(text);
  expect(JSON.stringify({ definition: JSON.stringify(definition) }).length).toBeLessThan(
    LIMITS.definitionBytes,
  );
  expect(events).toBeLessThanOrEqual(LIMITS.historyEvents / 2);
  expectGoodNames(definition);
});

test('EACH steps keep their slices for as long as the history has room', async () => {
  const looping = (steps: number) =>
    graphs.scriptOf(dependenciesOf(parseScript(graphs.chain(steps))), () => true);
  const { opened, events } = await execute(looping(178));
  expect([opened.length, events]).toEqual([178, 178 * 70 + 2]);
  expect((await execute(looping(179))).opened).toEqual([]);
});

test('nesting is bounded', { tags: 'slow' }, () => {
  const depthOf = (value: unknown): number =>
    value instanceof Object ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;
  expect(depthOf(compile(graphs.caterpillar(1249)))).toBeLessThan(300);
});
