import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Arrangement, arrange, type Grouping, type Waves } from '../../lib/lwt/arrangement.ts';
import { dependenciesOf, depthOf } from '../../lib/lwt/graph.ts';
import { parseScript } from '../../lib/lwt/parse.ts';
import { chain, fanOut, randomDag, randomSeriesParallel, twoChains } from '../support/graphs.ts';
import { size } from '../support/size.ts';

const defaults: Grouping = { grain: 1, width: 40, nesting: 64, sliced: new Set() };
const plan = (text: string, options: Partial<Grouping> = {}) =>
  arrange(dependenciesOf(parseScript(text)), { ...defaults, ...options });
const task = (...waves: Waves): Arrangement => ({ kind: 'task', waves });
const runs = { seed: 1, numRuns: size({ small: 60, full: 300 }) };

/** For each position, every position that the plan makes it wait for. */
function waitsIn(root: Arrangement): Set<number>[] {
  const waits: Set<number>[] = [];
  const visit = (part: Arrangement, done: number[]): number[] => {
    if (part.kind === 'slices') return [];
    if (part.kind === 'parallel') return part.parts.flatMap((branch) => visit(branch, done));
    if (part.kind === 'map') return part.tasks.flatMap((waves) => visit(task(...waves), done));
    const ran: number[] = [];
    if (part.kind === 'series') for (const next of part.parts) ran.push(...visit(next, [...done, ...ran]));
    else {
      for (const wave of part.waves) {
        for (const position of wave) waits[position] = new Set([...done, ...ran]);
        ran.push(...wave);
      }
    }
    return ran;
  };
  visit(root, []);
  return waits;
}

/** For each position, every position that it needs, directly or not. */
function needsIn(text: string): Set<number>[] {
  const all: Set<number>[] = [];
  for (const needs of dependenciesOf(parseScript(text))) {
    all.push(new Set(needs.flatMap((need) => [need, ...(all[need] ?? [])])));
  }
  return all;
}

const listed = (sets: Set<number>[]) => sets.map((set) => [...set].sort((a, b) => a - b));
const [sizes, grains] = [fc.integer({ min: 1, max: 80 }), fc.integer({ min: 1, max: 8 })];

test('like steps go in a map and independent chains in a parallel', () => {
  expect(plan(fanOut(2))).toEqual({
    kind: 'series',
    parts: [task([0]), { kind: 'map', tasks: [[[1]], [[2]]] }, task([3])],
  });
  expect(plan(twoChains(2, 3), { grain: 3 })).toEqual({
    kind: 'series',
    parts: [task([0]), { kind: 'parallel', parts: [task([1], [2]), task([3], [4], [5])] }, task([6])],
  });
});

test('steps share a task up to the grain', () => {
  expect(plan(fanOut(2), { grain: 4 })).toEqual(task([0], [1, 2], [3]));
  expect(plan(chain(3), { grain: 2 })).toEqual({ kind: 'series', parts: [task([0], [1]), task([2])] });
});

test('the step that gathers an EACH shares a task with what follows', () => {
  expect(plan(chain(3), { grain: 8, sliced: new Set([1]) })).toEqual({
    kind: 'series',
    parts: [task([0]), { kind: 'slices', position: 1 }, task([1], [2])],
  });
});

test('no map is wider than the limit', () => {
  const widths = (part: Arrangement): number[] =>
    part.kind === 'map' ? [part.tasks.length] : 'parts' in part ? part.parts.flatMap(widths) : [];
  expect(widths(plan(fanOut(1000), { grain: 8 }))).toEqual([40]);
  expect(widths(plan(fanOut(90, 2), { grain: 8 }))).toEqual([30, 30, 30]);
});

test('in a series-parallel graph a step waits for exactly what it needs', () => {
  const property = fc.property(sizes, fc.nat(), grains, (steps, seed, grain) => {
    const text = randomSeriesParallel(steps, seed);
    expect(listed(waitsIn(plan(text, { grain })))).toEqual(listed(needsIn(text)));
  });
  fc.assert(property, runs);
});

test('in any graph, at any nesting, needs are met and the longest path grows no longer', () => {
  const property = fc.property(
    sizes,
    fc.nat(),
    sizes,
    grains,
    fc.nat(8),
    (steps, seed, reach, grain, nesting) => {
      const text = randomDag(steps, seed, { reach });
      const waits = waitsIn(plan(text, { grain, nesting }));
      const unmet = needsIn(text).flatMap((needs, step) =>
        [...needs].filter((need) => !waits[step]?.has(need)),
      );
      expect(unmet).toEqual([]);

      const finish: number[] = [];
      for (const [step, before] of [...waits.entries()].sort(([, a], [, b]) => a.size - b.size)) {
        finish[step] = 1 + Math.max(0, ...[...before].map((earlier) => finish[earlier] ?? Number.NaN));
      }
      expect(Math.max(...finish)).toBe(depthOf(parseScript(text)));
    },
  );
  fc.assert(property, runs);
});

test('a dependency that others imply changes nothing', () => {
  const property = fc.property(sizes, fc.nat(), (steps, seed) => {
    const text = randomDag(steps, seed);
    expect(arrange(listed(needsIn(text)), defaults)).toEqual(plan(text));
  });
  fc.assert(property, runs);
});
